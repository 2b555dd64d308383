package run_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/stack"
)

const (
	room     = "size: [4.2, 3.2]\ndock: [0.35, 1.6, 3.1416]\n"
	twoRooms = `size: [6.2, 3.2]
dock: [0.35, 1.6, 3.1416]
walls: [{from: [3.15, 0], to: [3.15, 3.2]}]
doors: [{at: [3.15, 2.4], size: [0.1, 0.8]}]
`
	box  = "{name: box, at: [2.2, 1.6], size: [0.5, 0.5]}"
	door = "{name: door, at: [3.15, 2.4], size: [0.1, 0.8]}"

	// impatient is a parameter file that spares a test the wait for what will never go away.
	impatient = "/**: {ros__parameters: {patience: 0}}"
)

// start builds a run from the body of a world file and the simulator's parameters.
func start(t *testing.T, world, simulator string, seed uint64) *run.Run {
	t.Helper()
	return startWith(t, world, impatient+"\nsimulator: {ros__parameters: {"+simulator+"}}", stack.Config{}, seed)
}

// startWith takes a whole parameter file.
func startWith(t *testing.T, world, parameters string, c stack.Config, seed uint64) *run.Run {
	t.Helper()
	c.World = write(t, "world.yaml", "version: 1\n"+world)
	return startConfigured(t, c, parameters, seed)
}

// startConfigured is [startWith] for a configuration that names its world.
func startConfigured(t *testing.T, c stack.Config, parameters string, seed uint64) *run.Run {
	t.Helper()
	c.Options.Parameters = &ros.Overrides{}
	if err := c.Options.Parameters.Parse("p.yaml", []byte(parameters)); err != nil {
		t.Fatal(err)
	}
	r, err := run.New(c, seed)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Graph.Close)
	return r
}

func clean(t *testing.T, r *run.Run) *run.Result {
	t.Helper()
	return r.Execute(t.Context(), "clean", nil)
}

func expect(t *testing.T, r *run.Result, outcome string, docked bool, coverage float64) {
	t.Helper()
	if r.Outcome != outcome || r.Docked != docked || r.Coverage < coverage || r.DeepestContact > 0.015 || r.LowestBattery <= 0 {
		t.Errorf("want %s, docked %v, coverage ≥ %g; got\n%s", outcome, docked, coverage, r.Summary())
	}
}

func TestFlat(t *testing.T) {
	t.Parallel()
	r, err := run.New(stack.Config{World: "flat"}, 1)
	if err != nil {
		t.Fatal(err)
	}
	result := clean(t, r)
	expect(t, result, "done", true, 0.98)
	if result.CoverageTight < 0.95 || result.Contacts > 0 {
		t.Errorf("tight coverage %g, %d contacts", result.CoverageTight, result.Contacts)
	}
	// Only emergency braking exceeds the acceleration limit, and none should be needed.
	trace := r.Truth.Trace()
	body := drive.Vacuum()
	for i := 1; i < len(trace); i++ {
		before, now := trace[i-1].Velocity, trace[i].Velocity
		if body.Approach(before, now, 0.1*body.Acceleration+0.025) != now {
			t.Fatalf("at %.1f s the robot went from %v to %v", trace[i].Time, before, now)
		}
	}
}

func TestOneSeedGivesOneTrace(t *testing.T) {
	t.Parallel()
	trace := func(seed uint64) []byte { return clean(t, start(t, twoRooms, "", seed)).Trace() }
	first := trace(1)
	if !bytes.Equal(first, trace(1)) || bytes.Equal(first, trace(2)) {
		t.Error("traces must be equal exactly if their seeds are")
	}
}

func TestExplorationEnds(t *testing.T) {
	var fence strings.Builder
	for y := 0.3; y < 4; y += 0.3 {
		fmt.Fprintf(&fence, "- {at: [3, %g], radius: 0.03}\n", y)
	}
	for name, world := range map[string]string{
		"behind a fence":    "size: [12, 4]\ndock: [0.35, 2, 3.1416]\nfurniture:\n" + fence.String(),
		"behind a slit":     strings.Replace(twoRooms, "[0.1, 0.8]", "[0.1, 0.3]", 1),
		"through a squeeze": strings.Replace(twoRooms, "[0.1, 0.8]", "[0.1, 0.5]", 1),
		"in a wide hall":    "size: [28, 16]\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, world, "", 1).Execute(t.Context(), "explore", nil)
			if !r.Done() || !r.Docked || r.Mapped < 0.98 {
				t.Error(r.Summary())
			}
		})
	}
}

func TestThingsThatComeAndGo(t *testing.T) {
	for name, c := range map[string]struct {
		world, events, outcome string
		uncleaned              [2]float64 // m², least and most
	}{
		"a box stays":     {room, "{time: 10, place: " + box + "}", "incomplete", [2]float64{0.25, 0.4}},
		"a box was there": {room, "{time: 0, place: " + box + "}", "incomplete", [2]float64{0.25, 0.4}},
		"a box goes":      {room, "{time: 10, place: " + box + "}, {time: 140, remove: box}", "done", [2]float64{0, 0.1}},
		"a door opens":    {twoRooms, "{time: 0, place: " + door + "}, {time: 60, remove: door}", "done", [2]float64{0, 0.16}},
		"a door is shut":  {twoRooms, "{time: 0, place: " + door + "}", "incomplete", [2]float64{7, 9}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := clean(t, start(t, c.world+"events: ["+c.events+"]", "", 1))
			expect(t, r, c.outcome, true, 0)
			if r.Uncleaned < c.uncleaned[0] || r.Uncleaned > c.uncleaned[1] || r.Contacts > 0 {
				t.Error(r.Summary())
			}
		})
	}
}

func TestDocking(t *testing.T) {
	for event, outcome := range map[string]string{
		"move_dock: [0, 0.07]": "done", "move_dock: [0, -0.07]": "done", "move_dock: [0.07, 0]": "done",
		"move_dock: [-0.07, 0]": "done", "move_dock: [0.05, 0.05]": "done",
		"dock_power: false": "dock_no_charge", "move_dock: [3, 0]": "dock_not_found",
		"place: {at: [0.6, 1.6], size: [1, 1]}": "dock_unreachable",
	} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			r := start(t, twoRooms+"events: [{time: 12, "+event+"}]", "", 1).Execute(t.Context(), "explore", nil)
			if r.Outcome != outcome || r.Docked != (outcome == "done") || r.SimTime > 200 {
				t.Errorf("want %s; got\n%s", outcome, r.Summary())
			}
		})
	}
}

func TestAWornBattery(t *testing.T) {
	t.Parallel()
	r := start(t, twoRooms, "battery.health: 0.018", 1)
	var stops, departures []sim.State
	last := wend_msgs.MissionStatus{}
	ros.Subscribe(r.Operator, "mission_status", ros.DefaultQoS(), func(m *wend_msgs.MissionStatus) {
		if m.State == "returning" && last.State == "cleaning" {
			stops = append(stops, r.Truth.State())
		}
		if m.State == "undocking" && last.State == "charging" {
			departures = append(departures, r.Truth.State())
		}
		last = *m
	})
	result := clean(t, r)
	expect(t, result, "done", true, 0.98)
	if result.Recharges < 2 || len(stops) != result.Recharges {
		t.Fatalf("%d recharges, %d stops", result.Recharges, len(stops))
	}
	for i, departure := range departures {
		soonAfter := r.Truth.Trace()[int(10*departure.Time):][:250]
		if d := distanceTo(soonAfter, stops[i].Pose.Point); d > 0.3 {
			t.Errorf("stopped at %v, and came no nearer than %.2f m when resuming", stops[i].Pose, d)
		}
		if i < len(departures)-1 && departure.Battery < 0.99 {
			t.Errorf("left the dock at %.2f and had to come back", departure.Battery)
		}
	}
}

func TestChargesOnlyForTheWorkLeft(t *testing.T) {
	t.Parallel()
	r := clean(t, start(t, room, "battery.level: 0.21", 1))
	expect(t, r, "done", true, 0.98)
	if r.Recharges != 1 || r.DockedTime > 0.3*75/40*3600 {
		t.Errorf("%d recharges took %.0f s", r.Recharges, r.DockedTime)
	}
}

func TestGoesHomeEarlyFromFarAway(t *testing.T) {
	t.Parallel()
	const corridor = "size: [40, 1.2]\ndock: [0.35, 0.6, 3.1416]\n"
	// The way back from the far end takes more than a fifth of these batteries.
	expect(t, clean(t, start(t, corridor, "battery.health: 0.015", 1)), "done", true, 0.98)
	r := clean(t, start(t, corridor, "battery.health: 0.004", 1))
	if r.Outcome != "battery_too_weak" || !r.Docked || r.LowestBattery <= 0 {
		t.Error(r.Summary())
	}
}

func TestADockThatDiesWhileCharging(t *testing.T) {
	t.Parallel()
	expect(t, clean(t, start(t, room+"events: [{time: 30, dock_power: false}]", "battery.level: 0.1", 1)), "dock_no_charge", false, 0)
}

func TestWallsThatDoNotLineUpWithTheMap(t *testing.T) {
	t.Parallel()
	r := clean(t, start(t, `size: [4.23, 3.27]
resolution: 0.01
walls: [{from: [2, 0], to: [2.7, 2], thickness: 0.06}]
furniture: [{at: [1.1, 1.9], size: [0.9, 0.62], yaw: 0.3, legs: 0.02}]
`, "", 1))
	expect(t, r, "done", true, 0.98)
}

func TestADoorThatShutsAfterExploring(t *testing.T) {
	t.Parallel()
	world := strings.Replace(twoRooms, "dock: [0.35, 1.6, 3.1416]", "dock: [5.85, 1.6, 0]", 1)
	outcomes := map[string]int{}
	for seconds := 30; seconds <= 330; seconds += 100 {
		r := clean(t, start(t, fmt.Sprintf("%sevents: [{time: %d, place: %s}]", world, seconds, door), "", 1))
		outcomes[r.Outcome]++
		if r.Done() && r.Uncleaned > 0.2 || r.Docked == (r.Outcome == "dock_unreachable") {
			t.Errorf("shut at %d s:\n%s", seconds, r.Summary())
		}
	}
	if outcomes["incomplete"] == 0 || outcomes["dock_unreachable"] == 0 {
		t.Errorf("the robot should be shut both in and out at times: %v", outcomes)
	}
}
