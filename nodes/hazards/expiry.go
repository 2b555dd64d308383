package hazards

import (
	"cmp"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

const (
	// Obstacles within sameThing metres of each other are parts of one thing. One that is paneLength metres long may be glass.
	sameThing  = 0.5
	paneLength = 1.2
)

// followMission forgets old obstacles when a cleaning run begins, so that it looks at their places again, and counts each run
// that finishes. It never forgets a cliff or a cable, since the robot would have to risk a fall or a tangle to find them again.
func (h *hazards) followMission(m *wend_msgs.MissionStatus) {
	wasCleaning := h.cleaning
	h.cleaning = m.Job == wend_msgs.RunMissionGoalClean && m.Outcome == ""
	ranToItsEnd := m.Outcome == wend_msgs.RunMissionResultDone || m.Outcome == wend_msgs.RunMissionResultIncomplete
	switch {
	case len(h.known) == 0:
	case h.cleaning && !wasCleaning:
		h.forgetExpired()
	case wasCleaning && !h.cleaning:
		for i, e := range h.known {
			if ranToItsEnd || isObstacle(e.Kind) {
				h.known[i].Runs++
			}
		}
		h.publishAndSave()
	}
}

func (h *hazards) forgetExpired() {
	if kept := h.known.withoutExpired(h.ObstacleRuns); len(kept) < len(h.known) {
		h.known = kept
		h.publishAndSave()
	}
}

// withoutExpired drops the obstacles that are older than some runs. A pane takes long to feel out, so it stays for one run more.
func (all entries) withoutExpired(runs int) (kept entries) {
	for i, e := range all {
		if !isObstacle(e.Kind) || e.Runs <= runs || e.Runs == runs+1 && all.isPane(all.thingAt(i)) {
			kept = append(kept, e)
		}
	}
	return kept
}

// confirm makes the whole of a known obstacle new again, when a sensor has found a part of it.
func (all entries) confirm(found hazard.Hazard) {
	const samePart = 0.15 // m
	i := slices.IndexFunc(all, func(e entry) bool { return isObstacle(e.Kind) && e.Runs > 0 && e.point().Dist(found.Point) < samePart })
	if i < 0 || !isObstacle(found.Kind) {
		return
	}
	for _, part := range all.thingAt(i) {
		all[part].Runs = 0
	}
}

// thingAt returns the indices of the obstacles that are joined to the one at an index.
func (all entries) thingAt(index int) []int {
	parts := []int{index}
	joined := make([]bool, len(all))
	joined[index] = true
	for k := 0; k < len(parts); k++ {
		for i, e := range all {
			if !joined[i] && isObstacle(e.Kind) && e.point().Dist(all[parts[k]].point()) <= sameThing {
				joined[i] = true
				parts = append(parts, i)
			}
		}
	}
	return parts
}

// isPane reports whether some obstacles lie along one long, straight line. Shoes that lie about do not.
func (all entries) isPane(parts []int) bool {
	const thickness = 0.15 // m to either side
	furthestFrom := func(from int) int {
		distance := func(i int) float64 { return all[i].point().Dist(all[from].point()) }
		return slices.MaxFunc(parts, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	}
	end := furthestFrom(parts[0])
	line := geom.Polygon{all[end].point(), all[furthestFrom(end)].point()}
	isAside := func(i int) bool { return line.Distance(all[i].point()) > thickness }
	return line[0].Dist(line[1]) >= paneLength && !slices.ContainsFunc(parts, isAside)
}
