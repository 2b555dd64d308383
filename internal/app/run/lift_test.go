package run_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/worlds"
)

func TestLiftFaults(t *testing.T) {
	for kind, cause := range map[string]string{
		"dead": "lift west does not come", "full": "lift west is full", "fire": "lift west is in fire mode",
	} {
		faults := "faults: [{time: 0, lift: west, kind: " + kind + "}]"
		t.Run(kind+" with another", func(t *testing.T) {
			t.Parallel()
			c := startCourier(t, tower+east+faults, "lift_timeout: 40", 1)
			c.expect(c.deliver("2a"), "done", "2a", "")
		})
		t.Run(kind+" alone", func(t *testing.T) {
			t.Parallel()
			c := startCourier(t, tower+faults, "lift_timeout: 40, order: given", 1)
			c.expect(c.deliver("2a 1b"), "incomplete", "1b", "not delivered to 2a: no lift goes to floor 2: "+cause)
		})
	}
	t.Run("wrong floor", func(t *testing.T) {
		t.Parallel()
		c := startCourier(t, tower+"faults: [{time: 0, lift: west, kind: wrong_floor}]", "", 1)
		r := c.deliver("2a")
		c.expect(r, "done", "2a", "")
		if r.LiftRides != 3 {
			t.Error(r.Summary())
		}
	})
	for _, state := range []string{"calling_lift", "boarding", "riding", "leaving_lift"} {
		for seconds := range time.Duration(4) {
			t.Run(fmt.Sprint("fire while ", state, 3*seconds*time.Second), func(t *testing.T) {
				t.Parallel()
				c := startCourier(t, tower+east, "", 1)
				c.when(state, 3*seconds*time.Second, func(*ros.Task) { c.Truth.House().Lifts[0].Fault = "fire" })
				c.expect(c.deliver("3a"), "done", "3a", "")
			})
		}
	}
}

func TestALiftThatDiesWithTheRobotInIt(t *testing.T) {
	t.Parallel()
	c := startCourier(t, tower, "lift_timeout: 30", 1)
	c.when("riding", 4*time.Second, func(*ros.Task) { c.Truth.House().Lifts[0].Fault = "dead" })
	c.Operator.Spawn(func(task *ros.Task) {
		if task.Until(5*time.Minute, func() bool { return c.status.Outcome == "trapped" }) != nil {
			t.Error("the robot should say that it is trapped")
		}
		c.Truth.House().Lifts[0].Fault = "none"
	})
	c.SendOrders(c.Operator, []string{"3a"})
	c.Graph.Run(12 * time.Minute)
	if c.status.Outcome != "done" || !c.Truth.State().Docked {
		t.Errorf("got %+v", c.status)
	}
}

// switchMaps rides up and down past a box that only the lower floor has.
func switchMaps(t *testing.T, times int) {
	plan, _ := worlds.Files.ReadFile("hotel.yaml")
	building, _ := worlds.Files.ReadFile("buildings/hotel.yaml")
	ground := write(t, "ground.yaml", string(plan)+"events: [{time: 0, place: {at: [11.6, 5.7], size: [0.3, 0.3]}}]")
	withBox := strings.Replace(string(building), "plan: hotel\n", "plan: "+ground+"\n", 1)
	c := startCourier(t, withBox, "order: given, people: false, obstacle_memory: 10", 1)
	ros.Subscribe(c.Operator, "costmap", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) {
		costs, _ := convert.Grid(m)
		if c.status.Floor == "2" && c.status.State == "at_door" && costs.At(geom.Point{X: 11.5, Y: 5.45}, 100) >= 99 {
			t.Errorf("at %v the costmap of the upper floor has the box", c.Graph.Now())
		}
	})
	c.Operator.Every(100*time.Millisecond, func() {
		if off, localized := c.PoseError(); localized && off.Len() > 0.08 {
			t.Errorf("at %v the pose is off by %v", c.Graph.Now(), off)
		}
	})
	rooms := strings.Repeat("205 106 ", times/2)
	r := c.deliver(rooms)
	c.expect(r, "done", rooms, "")
	if r.LiftRides != times {
		t.Error(r.Summary())
	}
}

func TestMapSwitches(t *testing.T) {
	t.Parallel()
	switchMaps(t, 6)
}

func TestLiftsBehindTheAdapterTemplate(t *testing.T) {
	withAdapter := func(t *testing.T, adapter, parameters string) *courier {
		t.Helper()
		text := fmt.Sprintf(inn, write(t, "floor.yaml", innPlan))
		text = strings.NewReplacer("{name: 1,", "{name: G,", "floors: [1, 2, 3]", "floors: [G, 2, 3], adapter: "+adapter).Replace(text)
		return startCourier(t, text, parameters, 1)
	}
	t.Run("its own spelling without motion", func(t *testing.T) {
		t.Parallel()
		c := withAdapter(t, `{floors: [g, "2 ", 3], no_motion: true}`, "")
		c.expect(c.deliver("2b"), "done", "2b", "")
	})
	t.Run("other names", func(t *testing.T) {
		t.Parallel()
		c := withAdapter(t, "{floors: [L1, L2, L3]}", "")
		c.expect(c.deliver("2b"), "incomplete", "", `lift main has no floor "G", but only L1, L2, L3`)
	})
	t.Run("a supervisor that does not run", func(t *testing.T) {
		t.Parallel()
		c := withAdapter(t, "{}", "lift_supervisor: true, lift_timeout: 5")
		c.expect(c.deliver("2b"), "incomplete", "", "but no lift supervisor runs")
	})
}
