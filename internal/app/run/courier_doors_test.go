package run_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
)

// wing is one floor whose two halves are joined by an automatic door, and further away by a fire door.
const wing = `version: 1
floors:
- name: 1
  plan: %s
  dock: [0.45, 1.2, 3.1416]
  rooms: [{name: a, at: [5.8, 1, 0]}]
  doors: [{name: Near, from: [3, 0.7], to: [3, 1.7]}, {name: far, from: [3, 5.3], to: [3, 4.3], kind: Fire}]
`

const wingPlan = `version: 1
size: [6.5, 6]
walls: [{from: [3, 0], to: [3, 6]}]
doors: [{at: [3, 1.2], size: [0.2, 1]}, {at: [3, 4.8], size: [0.2, 1]}]
furniture: [{at: [0.4, 4.5], size: [0.6, 1.5]}]
`

func startInWing(t *testing.T, faults, parameters string) *courier {
	t.Helper()
	return startCourier(t, fmt.Sprintf(wing, write(t, "floor.yaml", wingPlan))+"faults: ["+faults+"]", parameters, 1)
}

func (c *courier) expectDoors(r *run.Result, passed int) {
	c.t.Helper()
	if r.DoorsPassed != passed || r.DoorsHeld > 0 || r.LongestInDoor > 4 {
		c.t.Errorf("want %d doors passed without a stop, and none held; got %+v, and %d held", passed, r.Conduct, r.DoorsHeld)
	}
}

func TestDoors(t *testing.T) {
	for name, c := range map[string]struct {
		faults, outcome, delivered, message string
		passed                              int
	}{
		"sound":       {"", "done", "a", "", 2},
		"one is dead": {"{time: 0, door: near, kind: dead}", "done", "a", "", 2},
		"fire alarm": {
			"{time: 0, door: near, kind: offline}, {time: 0, kind: fire}", "incomplete", "", "the way is blocked (door Near is offline)", 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			courier := startInWing(t, c.faults, "door_timeout: 10")
			r := courier.deliver("a")
			courier.expect(r, c.outcome, c.delivered, c.message)
			courier.expectDoors(r, c.passed)
		})
	}
}

func TestADoorStaysOpenForARobotThatIsHeldInIt(t *testing.T) {
	t.Parallel()
	c := startInWing(t, "", "")
	c.awaitState("idle")
	c.order("a")
	c.await("the doorway", time.Minute, func() bool { return c.Truth.State().Pose.X > 2.85 })
	c.setStop(true)
	c.expectStill(10 * time.Second)
	door := c.Truth.House().Doors[0]
	if !door.Requested {
		t.Errorf("the robot stands at %v, and has given up its door", c.Truth.State().Pose)
	}
	c.setStop(false)
	c.resume()
	c.awaitState("at_door")
	if door.Requested {
		t.Error("the robot has not shut the door behind it")
	}
}

func TestAnAlarmKeepsTheRobotFromAFireDoorThatItWaitsFor(t *testing.T) {
	t.Parallel()
	c := startInWing(t, "{time: 0, door: near, kind: offline}", "")
	far := c.Truth.House().Doors[1]
	c.Operator.Spawn(func(task *ros.Task) {
		if task.Until(time.Minute, func() bool { return far.Requested }) == nil {
			far.Fault = "fire"
		}
	})
	r := c.deliver("a")
	c.expect(r, "incomplete", "", "the way is blocked")
	c.expectDoors(r, 0)
	if far.Fault != "fire" || r.SimTime > 40 {
		t.Errorf("the robot should have called the fire door, and given up at once:\n%s", r.Summary())
	}
}
