//go:build accept

package run_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// docs/cleaning.md gives the definitions that these limits belong to.
const (
	monthDays     = 30
	dailyCoverage = 0.98
	missedPatch   = 0.2  // m²
	missedRoom    = 1.5  // m²
	ghostArea     = 0.07 // m² of cells, which is the outline of one person
)

// TestAcceptMonth cleans a home that is lived in on 30 days, with one state folder. With -artifacts, it keeps each day's files.
func TestAcceptMonth(t *testing.T) {
	number := func(variable string) int {
		n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), "0"))
		if err != nil || n < 0 {
			t.Fatalf("%s: want a whole number", variable)
		}
		return max(n, 1)
	}
	for i := range number("SEEDS") {
		seed := number("FIRST_SEED") + i
		t.Run(fmt.Sprint("flat-", seed), func(t *testing.T) {
			t.Parallel()
			liveAMonth(t, "../../../examples/family.yaml", seed)
		})
		t.Run(fmt.Sprint("generated-", seed), func(t *testing.T) {
			t.Parallel()
			liveAMonth(t, generatedHousehold(t, seed), seed)
		})
	}
}

// generatedHousehold moves the example's people and cat into a generated home, and returns its file.
func generatedHousehold(t *testing.T, seed int) string {
	t.Helper()
	files, err := generate.Files(generate.Options{Kind: generate.Home, Seed: uint64(seed), Area: 32})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(files["world.yaml"]), "doors:\n  - {", "doors:\n  - {name: first, ", 1)
	text = regexp.MustCompile(`(name: first, .*\n  - \{)`).ReplaceAllString(text, "${1}name: second, ")
	text += `walkers:
  - {count: 2, gives_way: true, walks: [10, 60], rests: [10, 300]}
  - {kind: pet, walks: [10, 60], rests: [60, 900], lies_flat: 0.5}
changes:
  - {drop: {at: [2, 2], size: [0.28, 0.1], height: 0.06}, within: 3, turn: 3.14, count: 2}
  - {drop: {at: [2.5, 2.5], size: [0.4, 0.3]}, within: 3, turn: 3.14, every: 2}
  - {door: first, open_for: [300, 1800], shut_for: [30, 300]}
`
	for _, change := range [][3]string{
		{"door", "second", "shut_days: 0.25"},
		{"move", "chair", "within: 0.3, turn: 0.6"},
		{"move", "sofa", "within: 1.5, every: 7"},
		{"move", "desk", "within: 1, every: 7"},
		{"move", "plant", "within: 0.6, every: 3"},
	} {
		if strings.Contains(text, "name: "+change[1]) {
			text += fmt.Sprintf("  - {%s: %s, %s}\n", change[0], change[1], change[2])
		}
	}
	path := filepath.Join(t.ArtifactDir(), "world.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// oneDay is what the robot said of a run, beside the ground truth.
type oneDay struct {
	*run.Result
	world     *world.World
	said      wend_msgs.MissionStatus
	uncleaned grid.Mask
	robotMap  grid.Occupancy
	rooms     rooms.Plan
	there     grid.Mask // all that the lidar could see at the end, and the doors
}

func liveAMonth(t *testing.T, home string, seed int) {
	t.Helper()
	folder := t.TempDir()
	var sizes []int64
	var everSwept grid.Mask
	var earlierRooms rooms.Plan
	for n := 1; n <= monthDays; n++ {
		day := monthDays*(seed-1) + n
		out := filepath.Join(t.ArtifactDir(), fmt.Sprint(day))
		if err := os.CopyFS(filepath.Join(out, "state-before"), os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
		d := cleanOnDay(t, stack.Config{World: home, State: folder, Day: day})
		if err := d.Write(out); err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, folderSize(t, folder))
		everSwept = everSwept.Resample(d.Score.Swept.Layout, false)
		t.Logf("day %d: %s; %.4f of %.1f m², largest miss %.2f m², ghosts %.3f m², %d rooms, %.0f min, %d kB", day, d.said.Outcome,
			d.Coverage, d.Coverable, d.Score.LargestMiss, d.ghosts(), len(d.rooms.Rooms), d.SimTime/60, sizes[n-1]/1000)
		for _, fault := range slices.Concat(d.faults(), d.falseVerdict(everSwept), changedRooms(earlierRooms, d.rooms)) {
			t.Errorf("day %d: %s", day, fault)
		}
		earlierRooms = d.rooms
		for i, swept := range d.Score.Swept.Cells {
			everSwept.Cells[i] = everSwept.Cells[i] || swept
		}
	}
	if sizes[monthDays-1] >= 2*sizes[1] {
		t.Errorf("the state folder has grown from %d bytes on day 2 to %d", sizes[1], sizes[monthDays-1])
	}
}

func cleanOnDay(t *testing.T, c stack.Config) *oneDay {
	t.Helper()
	c.Options.Parameters = &ros.Overrides{}
	c.Options.Parameters.Set("/**/simulator", "sensors", "realistic")
	c.Options.LogLevels = map[string]slog.Level{"": slog.LevelDebug}
	r, err := run.New(c, uint64(c.Day))
	if err != nil {
		t.Fatal(err)
	}
	d := &oneDay{world: r.World}
	ros.Subscribe(r.Operator, "rooms", ros.LatchedQoS(), func(m *wend_msgs.Rooms) { d.rooms = convert.Rooms(m) })
	ros.Subscribe(r.Operator, "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { d.robotMap, _ = convert.Grid(m) })
	ros.Subscribe(r.Operator, "uncleaned", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) {
		left, _ := convert.Grid(m)
		d.uncleaned = grid.Convert(left, func(value int8) bool { return value == grid.Occupied })
	})
	// The report's outcome is no use here, since the ground truth has already corrected it.
	d.Result = r.Execute(t.Context(), "clean", func(s wend_msgs.MissionStatus) { d.said = s })
	d.there = r.Truth.Solid().Clone()
	for _, door := range r.World.Doors {
		for _, leaf := range append(door.Leaf(false), door.Shut) {
			d.there.Fill(leaf.Cells(d.there.Layout), true)
		}
	}
	for i, at := range r.Truth.Walkers(0) {
		d.there.FillDisc(at, r.World.Walkers[i].Radius(), true)
	}
	return d
}

func (d *oneDay) faults() (faults []string) {
	if d.Coverage < dailyCoverage {
		faults = append(faults, fmt.Sprintf("only %.4f of the reachable floor was cleaned", d.Coverage))
	}
	if !d.Docked || d.said.Outcome != "done" && d.said.Outcome != "incomplete" {
		faults = append(faults, fmt.Sprintf("the run ended as %s: %s", d.said.Outcome, d.said.Message))
	}
	if d.ghosts() > ghostArea {
		faults = append(faults, fmt.Sprintf("the map has %.2f m² of wall where there is none", d.ghosts()))
	}
	return faults
}

// ghosts returns the m² of reachable floor that the map shows as occupied, although nothing is near.
func (d *oneDay) ghosts() float64 {
	ghosts := grid.Convert(d.robotMap, func(value int8) bool { return value == grid.Occupied })
	grid.Keep(ghosts, d.Score.Coverable, true)
	grid.Keep(ghosts, grid.Grow(d.there, 0.1), false)
	return ghosts.Area(ghosts.Count(true))
}

func (d *oneDay) falseVerdict(everSwept grid.Mask) []string {
	left := d.floorWithDoorsOpen()
	grid.Keep(left, d.Score.Swept, false)
	switch d.said.Outcome {
	case "done":
		grid.Keep(left, everSwept, true)
		known := left.Area(len(grid.LargestPatch(left)))
		if d.Coverage < dailyCoverage || d.Score.LargestMiss >= missedPatch || known >= missedRoom {
			return []string{fmt.Sprintf("done is false: %.2f m² in one piece was within reach, %.2f m² known", d.Score.LargestMiss, known)}
		}
	case "incomplete":
		grid.Keep(left, d.uncleaned, true)
		named, truly := d.uncleaned.Area(d.uncleaned.Count(true)), left.Area(left.Count(true))
		if truly == 0 || truly < named/2 {
			return []string{fmt.Sprintf("incomplete is false: %.2f m² was truly left of %q", truly, d.said.Message)}
		}
	}
	return nil
}

// floorWithDoorsOpen returns all that the reference vacuum could have cleaned if no door, person or pet had been in its way.
func (d *oneDay) floorWithDoorsOpen() grid.Mask {
	const radius, width = 0.165, 0.3
	solid := d.world.Solid.Resample(d.Score.Swept.Layout, true)
	for _, low := range d.world.Barriers() {
		solid.Fill(low.Cells(solid.Layout), true)
	}
	room := grid.Convert(grid.Grow(solid, radius+solid.Resolution), func(tooClose bool) bool { return !tooClose })
	return grid.Grow(grid.Flood(room, room.Index(room.CellAt(d.world.Dock.Point))), width/2)
}

// changedRooms requires that each room keeps its id, its name and the most of its floor.
func changedRooms(before, after rooms.Plan) (faults []string) {
	for _, room := range before.Rooms {
		floor := before.Floor(room.ID)
		area := floor.Count(true)
		grid.Keep(floor, after.Floor(room.ID), true)
		if !slices.Contains(after.Rooms, room) || 2*floor.Count(true) < area {
			faults = append(faults, room.Name+" has lost its name or its floor")
		}
	}
	return faults
}

func folderSize(t *testing.T, folder string) (bytes int64) {
	t.Helper()
	err := filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return bytes
}
