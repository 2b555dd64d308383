package run_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// dumbbell is two halls with a dock in each, and a corridor between them that is too narrow for two robots.
const (
	dumbbell = `version: 1
floors:
- {name: 1, plan: %s, dock: [0.45, 3.5, 3.1416], other_docks: [[11.55, 3.5, 0]],
   rooms: [{name: west, at: [2, 0.6, -1.57]}, {name: east, at: [10, 0.6, -1.57]}]}
`
	dumbbellPlan = `version: 1
size: [12, 4.2]
furniture: [{at: [6, 0.8], size: [3.6, 1.6]}, {at: [6, 3.4], size: [3.6, 1.6]}, {at: [0.3, 0.3], size: [0.4, 0.4]}]
`
)

type fleet struct {
	*run.Run
	t *testing.T
	// orders is as the dispatcher lists them, by id.
	orders map[string]wend_msgs.Assignment
}

func startFleet(t *testing.T, building, plan, day string, rosArgs ...string) *fleet {
	t.Helper()
	world := write(t, "building.yaml", fmt.Sprintf(building, write(t, "floor.yaml", plan)))
	c := stack.Config{World: world, Nodes: stack.DeliveryNodes(stack.Simulator), Robots: 2, State: t.TempDir()}
	options, err := ros.ParseArgs(rosArgs)
	if err != nil {
		t.Fatal(err)
	}
	c.Options.Parameters = options.Parameters
	r, err := run.New(c, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Graph.Close)
	orders, _, err := run.ReadDay(write(t, "day.csv", "id,time,from,to\n"+day), r.Stack)
	if err != nil {
		t.Fatal(err)
	}
	r.Place(r.Operator, orders)
	f := &fleet{Run: r, t: t, orders: map[string]wend_msgs.Assignment{}}
	ros.Subscribe(r.Operator, "/dispatcher/orders", ros.LatchedQoS(), func(m *wend_msgs.Assignments) {
		for _, a := range m.Assignments {
			f.orders[a.Order.ID] = a
		}
	})
	return f
}

func (f *fleet) runUntil(what string, condition func() bool) {
	f.t.Helper()
	for end := f.Graph.Now() + 5*time.Minute; !condition(); f.Graph.Run(deskTick) {
		if f.Graph.Now() > end {
			f.t.Fatalf("waited in vain for %s: %+v", what, f.orders)
		}
	}
}

func (f *fleet) await(id, state string) {
	f.t.Helper()
	f.runUntil(id+" to be "+state, func() bool { return f.orders[id].Order.State == state })
}

// kill closes a robot's delivery node or the dispatcher, and returns a function that starts it again.
func (f *fleet) kill(robot string) (restart func()) {
	node, config := f.Fleet.Dispatcher, f.Fleet.Config
	config.Nodes = stack.DeliveryNodes(stack.Dispatcher)
	for _, s := range f.Fleet.Robots {
		if s.Config.Options.Namespace == robot {
			node, config = s.Nodes[len(s.Nodes)-1], s.Config
		}
	}
	node.Close()
	config.Without = slices.DeleteFunc(stack.Names(), func(name string) bool { return name == path.Base(node.FullName()) })
	return func() {
		if _, err := stack.Start(f.Graph, config); err != nil {
			f.t.Fatal(err)
		}
	}
}

// finish requires that each order is delivered once, without a contact, and that nothing stays held.
func (f *fleet) finish(orders int) *run.Result {
	f.t.Helper()
	r := f.Execute(f.t.Context(), run.Deliver, nil)
	if !r.Done() || !r.Docked || len(r.Delivered) != orders || r.DeliveredTwice+r.Overfilled+r.Contacts+r.SessionsHeld+r.BoardedUnasked > 0 {
		f.t.Errorf("%s%+v", r.Summary(), *r.Delivery)
	}
	return r
}

func TestTwoRobotsTakeTurns(t *testing.T) {
	for name, c := range map[string]struct {
		building, plan, day string
	}{
		"in a narrow corridor": {dumbbell, dumbbellPlan, "a,0,west,east\nb,0,east,west\n"},
		"at one lift":          {inn, innPlan, "a,0,1a,2b\nb,0,3a,2a\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startFleet(t, c.building, c.plan, c.day).finish(2)
			longest := max(r.Robots[0].LongestGaveWay, r.Robots[1].LongestGaveWay)
			t.Logf("%+v", r.Robots)
			if r.Robots[0].Delivered != 1 || longest == 0 || longest > 30 {
				t.Errorf("each should deliver one, and one should give way for up to 30 s: %+v", r.Robots)
			}
		})
	}
}

// The robot is granted the short way out of the west hall, finds it blocked, and takes the other.
func TestARobotThatWaitsGivesUpWhatItHasDrivenRound(t *testing.T) {
	t.Parallel()
	const (
		halls = `version: 1
floors:
- {name: 1, plan: %s, dock: [0.45, 1, 3.1416], other_docks: [[17.55, 4.5, 0]], rooms: [{name: east, at: [16, 1, 0]}]}
`
		plan = `version: 1
size: [18, 5]
furniture: [{at: [5, 0.25], size: [2, 0.5]}, {at: [5, 2.3], size: [2, 1.6]}, {at: [5, 4.7], size: [2, 0.6]},
            {at: [13, 0.25], size: [2, 0.5]}, {at: [13, 3.25], size: [2, 3.5]}]
`
	)
	f := startFleet(t, halls, plan, "a,0,,east\n")
	f.kill("/robot2")
	f.Truth.AddEvent(world.Event{Place: &world.Shape{At: [2]float64{4.1, 1}, Size: [2]float64{0.2, 1}}})
	east := wend_msgs.Claim{ID: "east", Floor: "1", Area: []geometry_msgs.Point{{X: 13, Y: 1}}, Held: true}
	reports := ros.Advertise[*wend_msgs.Courier](f.Operator, "/fleet/couriers", ros.DefaultQoS())
	f.Operator.Every(time.Second, func() { reports.Publish(&wend_msgs.Courier{Name: "/other", Claims: []wend_msgs.Claim{east}}) })

	var robot wend_msgs.Courier
	wasGranted := false
	isHeld := func(c wend_msgs.Claim) bool { return c.Held }
	ros.Subscribe(f.Operator, "/fleet/couriers", ros.SensorQoS(), func(m *wend_msgs.Courier) {
		if m.Name == "/robot1" {
			robot, wasGranted = *m, wasGranted || slices.ContainsFunc(m.Claims, isHeld)
		}
	})
	f.runUntil("the robot to give way", func() bool { return robot.State == wend_msgs.DeliveryStatusGivingWay })
	if !wasGranted || robot.Pose.Position.X < 6 || slices.ContainsFunc(robot.Claims, isHeld) {
		t.Errorf("it should wait in the middle hall, and hold nothing any more: %+v", robot)
	}
}

// The robot backs up when it is nearly there. The way round a person can do the same.
func TestARobotKeepsARoomThatItIsStillDrivingTo(t *testing.T) {
	t.Parallel()
	const hall = `version: 1
floors:
- {name: 1, plan: %s, dock: [0.45, 3.5, 3.1416], other_docks: [[7.55, 3.5, 0]], rooms: [{name: desk, at: [4, 2, 0]}]}
`
	f := startFleet(t, hall, "version: 1\nsize: [8, 5]\nfurniture: [{at: [0.3, 0.3], size: [0.4, 0.4]}]\n", "a,0,,desk\n")
	f.kill("/robot2")
	var robot wend_msgs.Courier
	ros.Subscribe(f.Operator, "/fleet/couriers", ros.SensorQoS(), func(m *wend_msgs.Courier) { robot = *m })
	toSpot := func() float64 { return f.Truth.State().Pose.Dist(geom.Point{X: 4, Y: 2}) }
	f.runUntil("the robot to come near", func() bool { return toSpot() < 0.55 })
	commands := ros.Advertise[*geometry_msgs.Twist](f.Operator, "/robot1/cmd_vel_behavior", ros.DefaultQoS())
	backUp := f.Operator.Every(50*time.Millisecond, func() { commands.Publish(&geometry_msgs.Twist{Linear: geometry_msgs.Vector3{X: -0.3}}) })
	f.runUntil("the robot to back up", func() bool { return toSpot() > 1.2 })
	backUp.Stop()
	f.runUntil("the robot to arrive", func() bool { return robot.State == wend_msgs.DeliveryStatusAtDoor })
	if len(robot.Claims) != 1 {
		t.Errorf("it holds %+v", robot.Claims)
	}
}

// People stand along both walls of a corridor that is wide enough on the map, and a robot enters it from each end.
func TestOneOfTwoRobotsThatBlockEachOtherBacksOff(t *testing.T) {
	t.Parallel()
	const plan = `version: 1
size: [12, 4.2]
furniture: [{at: [6, 0.55], size: [5, 1.1]}, {at: [6, 3.65], size: [5, 1.1]}, {at: [0.3, 0.3], size: [0.4, 0.4]}]
`
	f := startFleet(t, dumbbell, plan, "a,0,west,east\nb,0,east,west\n")
	for x := 4.0; x <= 8; x += 0.8 {
		for _, y := range []float64{1.45, 2.75} {
			f.Truth.AddEvent(world.Event{Place: &world.Shape{At: [2]float64{x, y}, Radius: 0.15}})
		}
	}
	r := f.finish(2)
	if r.Robots[0].GaveWay+r.Robots[1].GaveWay == 0 {
		t.Errorf("one should have given way: %+v", r.Robots)
	}
}

func TestARobotThatDiesKeepsOnlyWhatItMayHaveLoaded(t *testing.T) {
	t.Parallel()
	f := startFleet(t, dumbbell, dumbbellPlan, "a,0,west,east\nb,0,west,east\nc,0,west,east\nd,0,west,east\n")
	var begun, other wend_msgs.Assignment
	f.runUntil("a robot with one order to load now, and one later", func() bool {
		for _, begun = range f.orders {
			for _, other = range f.orders {
				if begun.Committed && !other.Committed && other.Robot == begun.Robot {
					return true
				}
			}
		}
		return false
	})
	restart := f.kill(begun.Robot)
	f.runUntil("another robot", func() bool { return !slices.Contains([]string{"", begun.Robot}, f.orders[other.Order.ID].Robot) })
	if robot := f.orders[begun.Order.ID].Robot; robot != begun.Robot {
		t.Errorf("an order that may have been loaded has gone to %q", robot)
	}
	restart()
	f.finish(4)
}

func TestARobotHasTheDockOnWhichItStarts(t *testing.T) {
	t.Parallel()
	f := startFleet(t, dumbbell, dumbbellPlan, "a,0,west,east\nb,0,east,west\n")
	f.Fleet.Robots[1].Config.Options.Parameters.Set("/**/delivery", "home_dock", 1)
	f.kill("/robot2")()
	f.finish(2)
	if at := f.Fleet.Robots[1].Truth.State().Pose; at.X < 11 {
		t.Error("the second robot has ended at", at)
	}
}

func TestTheDispatcherTellsTheWebhook(t *testing.T) {
	t.Parallel()
	events := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var e struct{ State, Robot string }
		_ = json.NewDecoder(r.Body).Decode(&e) // A bad event is blank.
		events <- e.State + " " + e.Robot
	}))
	defer server.Close()
	startFleet(t, dumbbell, dumbbellPlan, "a,0,west,east\n", "-p", "webhook:="+server.URL).finish(1)
	close(events)
	var got []string
	for e := range events {
		got = append(got, strings.TrimSuffix(e, " /robot1/delivery"))
	}
	if want := []string{"queued ", "fetching", "loading", "on_board", "under_way", "at_door", "delivered"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnIDThatTheDispatcherHasForgottenIsANewOrder(t *testing.T) {
	t.Parallel()
	f := startFleet(t, dumbbell, dumbbellPlan, "a,0,,west\n")
	f.await("a", "delivered")
	f.Fleet.Config.State = t.TempDir()
	f.kill("")()
	clear(f.orders)
	ros.NewClient(f.Operator, "/dispatcher/place", wend_msgs.PlaceOrder).Call(&wend_msgs.PlaceOrderRequest{ID: "a", Room: "west"})
	f.await("a", "delivered")
	if delivered := f.Truth.House().Delivered; len(delivered) != 2 {
		t.Error("guests got", delivered)
	}
}

func TestOrdersOutlastTheDispatcher(t *testing.T) {
	t.Parallel()
	f := startFleet(t, dumbbell, dumbbellPlan, "a,0,west,east\nb,0,east,west\n")
	var status wend_msgs.DeliveryStatus
	ros.Subscribe(f.Operator, "delivery_status", ros.LatchedQoS(), func(m *wend_msgs.DeliveryStatus) { status = *m })
	f.await("a", "fetching")
	restart := f.kill("")
	f.Graph.Run(time.Minute)
	if !strings.Contains(status.Message, "the dispatcher is silent") {
		t.Errorf("%+v", status)
	}
	restart()
	f.finish(2)
}

func TestTheLiftOfARobotThatDiesIsFreed(t *testing.T) {
	t.Parallel()
	f := startFleet(t, inn, innPlan, "a,0,1a,2b\n")
	lift := f.Truth.House().Lifts[0]
	f.runUntil("a session", func() bool { return lift.Session != "" })
	restart := f.kill(path.Dir(lift.Session))
	f.Graph.Run(20 * time.Second)
	if lift.Session != "" {
		t.Error("the lift is still held by", lift.Session)
	}
	restart()
	f.finish(1)
}
