package docking

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
)

// A dock within sameDockRadius metres of a known one is taken to be that one, which has been moved.
const sameDockRadius = 0.5

// entry is one dock, with its pose on the map.
type entry struct {
	geom.Pose
	id string
	// confirmed is true if the dock is configured or has given charge. Otherwise it is only where the robot started.
	confirmed bool
	// putDown is true of a place where the robot was put down, and has seen no sign of a dock.
	putDown bool
	// configured is true if the dock comes from a parameter or a building. Such a dock is never removed.
	configured bool
}

type docks []entry

// parseDocks parses the parameter docks.
func parseDocks(text string) (all docks, err error) {
	for item := range strings.SplitSeq(text, ";") {
		if strings.TrimSpace(item) == "" {
			continue
		}
		id, numbers, _ := strings.Cut(item, ":")
		id = strings.TrimSpace(id)
		pose, ok := parsePose(numbers)
		switch {
		case id == "" || !ok:
			return nil, fmt.Errorf(`docks: cannot read %q; give "NAME: X Y YAW", with a semicolon between docks`, strings.TrimSpace(item))
		case all.index(id) >= 0:
			return nil, fmt.Errorf("docks: %q is given twice; rename one", id)
		}
		all = append(all, entry{Pose: pose, id: id, confirmed: true, configured: true})
	}
	return all, nil
}

func parsePose(text string) (pose geom.Pose, ok bool) {
	var v [3]float64
	fields := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(fields) != len(v) {
		return pose, false
	}
	for i, field := range fields {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return pose, false
		}
		v[i] = number
	}
	return geom.NewPose(v[0], v[1], geom.Wrap(v[2])), true
}

func (all docks) index(id string) int {
	return slices.IndexFunc(all, func(p entry) bool { return strings.EqualFold(p.id, id) })
}

func (all docks) named(id string) (entry, error) {
	i := all.index(id)
	if i >= 0 {
		return all[i], nil
	}
	var ids []string
	for _, p := range all {
		ids = append(ids, p.id)
	}
	return entry{}, fmt.Errorf("%w %q; %s", errNoSuchDock, id, input.Suggest(id, ids))
}

func (all docks) anyConfirmed() bool {
	return slices.ContainsFunc(all, func(p entry) bool { return p.confirmed })
}

// at returns the index of the nearest dock within sameDockRadius of a point, or -1.
func (all docks) at(point geom.Point) int {
	nearest := -1
	least := sameDockRadius
	for i, p := range all {
		distance := p.Dist(point)
		if distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

func (all docks) unusedID() string {
	for n := 1; ; n++ {
		id := "dock" + strconv.Itoa(n)
		if all.index(id) < 0 {
			return id
		}
	}
}

// withChargerAt returns the docks as they are once the robot has drawn charge at a pose, and the id of the dock there.
// It drops the docks that were never confirmed.
func (all docks) withChargerAt(pose geom.Pose) (_ docks, id string) {
	all = slices.DeleteFunc(slices.Clone(all), func(p entry) bool { return !p.confirmed })
	i := all.at(pose.Point)
	if i < 0 {
		i = len(all)
		all = append(all, entry{id: all.unusedID(), confirmed: true})
	}
	all[i].Pose = pose
	return all, all[i].id
}

// merge returns the configured docks, and those of the earlier ones that they do not replace.
func (all docks) merge(earlier docks) docks {
	merged := slices.Clone(all)
	for _, p := range earlier {
		if all.index(p.id) < 0 && all.at(p.Point) < 0 && (p.confirmed || len(all) == 0) {
			merged = append(merged, p)
		}
	}
	return merged
}

// warp moves the docks with the map after a loop closure.
func (all docks) warp(w geom.Warp) {
	for i := range all {
		all[i].Pose = w.Move(all[i].Pose)
	}
}
