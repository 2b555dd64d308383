package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/internal/run"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
	"github.com/wend-robotics/wend/worlds"
)

// tower has three floors, and two lifts of which west is the nearer.
const tower = `version: 1
floors:
- {name: 1, plan: grand_hotel, dock: [7.5, 5.55, 1.5708], room_prefix: 1, rooms: &r [{name: a, at: [3.5, 5.5, 1.57]}, {name: b, at: [15.5, 4.5, -1.57]}]}
- {name: 2, plan: grand_hotel, room_prefix: 2, rooms: *r}
- {name: 3, plan: grand_hotel, room_prefix: 3, rooms: *r}
lifts:
- {name: west, floors: [1, 2, 3], door: [2, 4.9, 3.14159], door_width: 1.1, cabin: [1.8, 1.7]}
`

const east = "- {name: east, floors: [1, 2, 3], door: [42, 4.9, 0], door_width: 1.1, cabin: [1.8, 1.7]}\n"

// courier is a run in a building, and what its delivery node says.
type courier struct {
	*run.Run
	t      *testing.T
	folder string
	status wend_msgs.DeliveryStatus
}

// startCourier takes a building's name or text, and the parameters of all nodes.
func startCourier(t *testing.T, building, parameters string, seed uint64) *courier {
	t.Helper()
	c, config := &courier{t: t, folder: t.TempDir()}, stack.Config{World: building, Deliver: true}
	if strings.Contains(building, "\n") {
		config.World = write(t, "building.yaml", building)
	}
	config.Options.Parameters = &ros.Overrides{}
	err := config.Options.Parameters.Parse("p.yaml", fmt.Appendf(nil, "/**: {ros__parameters: {sensors: realistic, state_folder: %q, %s}}", c.folder, parameters))
	if err == nil {
		c.Run, err = run.New(config, seed)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Graph.Close)
	ros.Subscribe(c.Operator, "delivery_status", ros.LatchedQoS(), func(m *wend_msgs.DeliveryStatus) { c.status = *m })
	return c
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// when calls act once the node has been in a state for a time.
func (c *courier) when(state string, after time.Duration, act func(*ros.Task)) {
	c.Operator.Spawn(func(task *ros.Task) {
		if task.Until(time.Hour, func() bool { return c.status.State == state }) != nil || task.Sleep(after) != nil {
			c.t.Errorf("the robot was never %s", state)
			return
		}
		act(task)
	})
}

// deliver runs a round, and holds it to the rules that no fault excuses.
func (c *courier) deliver(rooms string) *run.Result {
	c.t.Helper()
	c.Order(c.Operator, strings.Fields(rooms))
	r := c.Execute(c.t.Context(), run.Deliver, nil)
	if r.PeopleHit+r.BoardedUnasked+r.SessionsHeld+r.Contacts > 0 || r.LongestInDoorway > 20 || r.LowestBattery <= 0 {
		c.t.Errorf("%+v, %d sessions held\n%s", r.Conduct, r.SessionsHeld, r.Summary())
	}
	return r
}

func (c *courier) expect(r *run.Result, outcome, delivered, message string) {
	c.t.Helper()
	if r.Outcome != outcome || !slices.Equal(slices.Sorted(slices.Values(r.Delivered)), slices.Sorted(strings.FieldsSeq(delivered))) ||
		!strings.Contains(r.Message, message) || r.Docked != (outcome == "done" || outcome == "incomplete") {
		c.t.Errorf("want %s, with %q delivered and %q; got\n%s", outcome, delivered, message, r.Summary())
	}
}

func TestARoundAmongPeople(t *testing.T) {
	t.Parallel()
	var traces []string
	for range 2 {
		c := startCourier(t, "hotel", "", 1)
		var promised time.Duration
		c.when("driving", time.Second, func(*ros.Task) { promised = c.Graph.Now() + ros.Seconds(float64(c.status.Orders[0].EtaS)) })
		c.when("at_door", 0, func(*ros.Task) {
			if ratio := promised.Seconds() / c.Graph.Now().Seconds(); ratio < 0.5 || ratio > 1.5 {
				t.Errorf("at the door at %v, and promised %v", c.Graph.Now(), promised)
			}
		})
		r := c.deliver("201 103 204 103")
		if c.expect(r, "done", "201 103 204 103", ""); r.LiftRides != 2 || r.PoseError > 0.05 {
			t.Error(r.Summary())
		}
		traces = append(traces, string(r.Trace()))
	}
	if traces[0] != traces[1] {
		t.Error("one seed gave two traces")
	}
}

func TestLiftFaults(t *testing.T) {
	for kind, cause := range map[string]string{"dead": "lift west does not come", "full": "lift west is full", "fire": "lift west is in fire mode"} {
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
		if c.expect(r, "done", "2a", ""); r.LiftRides != 3 {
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
	c.Order(c.Operator, []string{"3a"})
	if c.Graph.Run(12 * time.Minute); c.status.Outcome != "done" || !c.Truth.State().Docked {
		t.Errorf("got %+v", c.status)
	}
}

func TestCancellingAtAnyStage(t *testing.T) {
	for _, state := range []string{"driving", "calling_lift", "boarding", "riding", "leaving_lift", "at_door"} {
		for _, after := range []time.Duration{0, 3 * time.Second, 7 * time.Second} {
			if state == "at_door" && after > 3*time.Second || state == "leaving_lift" && after > 0 {
				continue // it has been picked up by then
			}
			t.Run(fmt.Sprint(state, after), func(t *testing.T) {
				t.Parallel()
				c := startCourier(t, tower, "order: given", 1)
				c.when(state, after, func(task *ros.Task) {
					answer, err := ros.Await(task, ros.NewClient(c.Operator, "delivery/cancel", wend_msgs.CloseOrder).Call(&wend_msgs.CloseOrderRequest{ID: "1"}))
					if err != nil || !answer.Success {
						t.Errorf("got %+v, %v", answer, err)
					}
				})
				c.expect(c.deliver("2a 1b"), "done", "1b", "")
			})
		}
	}
}

func TestOrdersThatCannotBeServed(t *testing.T) {
	plan, _ := worlds.Files.ReadFile("grand_hotel.yaml")
	const trolley = "events: [{time: 0, place: {name: t, at: [10, 5], size: [0.5, 2]}}"
	for name, c := range map[string]struct{ events, more, parameters, outcome, delivered, message string }{
		"a blocked corridor": {trolley + "]", "", "", "incomplete", "1a 2a", "not delivered to 2b: the way is blocked"},
		"that is cleared":    {trolley + ", {time: 130, remove: t}]", "", "", "done", "1a 2a 2b", ""},
		"nobody in":          {"", "absent: [2A]", "pick_up_timeout: 30", "incomplete", "1a 2b", "2a: nobody picked it up within 30 s"},
		"too far":            {"", "", "battery.capacity: 2.8", "incomplete", "1a 2a", "2b: a full battery does not last"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			building := strings.Replace(tower, "name: 2, plan: grand_hotel", "name: 2, plan: "+write(t, "floor.yaml", string(plan)+c.events), 1)
			r := startCourier(t, building+c.more, "order: given, "+c.parameters, 1)
			r.expect(r.deliver("2b 2a 1a"), c.outcome, c.delivered, c.message)
		})
	}
}

func TestChargingStopsAndNewOrders(t *testing.T) {
	t.Parallel()
	c := startCourier(t, tower, "battery.capacity: 4, battery.level: 0.3", 1)
	c.when("at_door", 0, func(*ros.Task) {
		for _, room := range []string{"3b", "nowhere"} {
			ros.NewClient(c.Operator, "delivery/add", wend_msgs.AddOrder).Call(&wend_msgs.AddOrderRequest{Room: room}).Then(func(r *wend_msgs.AddOrderResponse, err error) {
				if err != nil || r.Success != (room == "3b") {
					t.Errorf("%s: got %+v, %v", room, r, err)
				}
			})
		}
	})
	r := c.deliver("2a 2b 3a 1b")
	if c.expect(r, "done", "2a 2b 3a 1b 3b", ""); r.Recharges < 2 || r.LowestBattery < 0.15 {
		t.Error(r.Summary(), r.LowestBattery)
	}
}

// restart ends the delivery node, takes back what it has stored while ending, and starts another.
func (c *courier) restart(pause time.Duration) {
	path, last := filepath.Join(c.folder, "delivery.json"), &c.Nodes[len(c.Nodes)-1]
	stored, _ := os.ReadFile(path)
	(*last).Close()
	config := c.Config
	config.Without = slices.DeleteFunc(stack.Names(), func(name string) bool { return name == stack.Delivery })
	c.Graph.Run(pause)
	err := os.WriteFile(path, stored, 0o600)
	var s *stack.Stack
	if err == nil {
		s, err = stack.Start(c.Graph, config)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	*last = s.Nodes[0]
}

func deliverDespiteRestarts(t *testing.T, seed uint64) {
	c := startCourier(t, "hotel", "", seed)
	c.Order(c.Operator, []string{"201", "103", "206"})
	for random := c.Operator.Rand(); c.Graph.Now() < 15*time.Minute; {
		if c.Graph.Run(ros.Seconds(3 + 25*random.Float64())); c.status.Outcome == "done" {
			break
		}
		c.restart(ros.Seconds(3 * random.Float64()))
	}
	c.Graph.Run(3 * time.Minute)
	h := c.Truth.House()
	if slices.Sort(h.Delivered); !slices.Equal(h.Delivered, []string{"103", "201", "206"}) || !c.Truth.State().Docked || h.BoardedUnasked+h.PeopleHit > 0 || h.Lifts[0].Session != "" {
		t.Errorf("%+v\n%+v", h.Conduct, c.status)
	}
}

func TestRestartsAtAnyMoment(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			deliverDespiteRestarts(t, seed)
		})
	}
}

// switchMaps rides up and down past a box that only the lower floor has.
func switchMaps(t *testing.T, times int) {
	plan, _ := worlds.Files.ReadFile("hotel.yaml")
	building, _ := worlds.Files.ReadFile("buildings/hotel.yaml")
	ground := write(t, "ground.yaml", string(plan)+"events: [{time: 0, place: {at: [11.6, 5.7], size: [0.3, 0.3]}}]")
	c := startCourier(t, strings.Replace(string(building), "plan: hotel\n", "plan: "+ground+"\n", 1), "order: given, people: false, obstacle_memory: 10", 1)
	ros.Subscribe(c.Operator, "costmap", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) {
		costs, _ := convert.Grid(m)
		if c.status.Floor == "2" && c.status.State == "at_door" && costs.At(geom.Point{X: 11.5, Y: 5.45}, 100) == 100 {
			t.Errorf("at %v the box is upstairs", c.Graph.Now())
		}
	})
	c.Operator.Every(100*time.Millisecond, func() {
		if off, sure := c.PoseError(); sure && off.Len() > 0.08 {
			t.Errorf("at %v the pose is off by %v", c.Graph.Now(), off)
		}
	})
	rooms := strings.Repeat("205 106 ", times/2)
	r := c.deliver(rooms)
	if c.expect(r, "done", rooms, ""); r.LiftRides != times {
		t.Error(r.Summary())
	}
}

func TestMapSwitches(t *testing.T) {
	t.Parallel()
	switchMaps(t, 6)
}

func TestAQueueThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{`{"version": 2}`: "from a later Wend", `{"version": 1, "open": [`: "damaged"} {
		path, parameters := write(t, "delivery.json", text), &ros.Overrides{}
		parameters.Set("/delivery", "state_folder", filepath.Dir(path))
		_, err := run.New(stack.Config{World: "hotel", Deliver: true, Options: ros.NodeOptions{Parameters: parameters}}, 1)
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(kept) != text {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAQueueOfVersionOne(t *testing.T) {
	t.Parallel()
	c := startCourier(t, "hotel", "", 1)
	const stored = `{"version": 1, "serial": 2, "floor": "1", "open": [{"id": "2", "room": "102"}, {"id": "x", "room": "gone"}],
		"ended": [{"id": "1", "room": "101", "state": "delivered"}]}`
	if err := os.WriteFile(filepath.Join(c.folder, "delivery.json"), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	if c.expect(c.deliver("104"), "incomplete", "102 104", "gone: hotel has no room"); len(c.status.Orders) != 4 {
		t.Error(c.status.Orders)
	}
}
