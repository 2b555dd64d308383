//go:build accept && (dds || rclgo)

package live

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const (
	twoDocks   = "testdata/two_docks.yaml"
	fleetSpeed = 3
)

// networkedFleet has a host for each robot, one for their simulated hardware, and the office with the dispatcher and the lift's adapter.
type networkedFleet struct {
	operator
	office  host
	robots  map[string]host
	running map[string]*process // by namespace, which is "" for the dispatcher
	state   string

	status map[string]func() *wend_msgs.DeliveryStatus
	orders func() *wend_msgs.Assignments
	lift   func() *rmf_lift_msgs.LiftState
	clock  func() *rosgraph_msgs.Clock
	placed []string // rooms
}

// relay keeps the lift out of reach of a robot that hears only its own hardware.
func relay[M msgs.Message](o operator, from, to string) {
	o.do(func(*ros.Task) {
		ros.Subscribe(o.node, from, ros.DefaultQoS(), ros.Advertise[M](o.node, to, ros.DefaultQoS()).Publish)
	})
}

func (f *networkedFleet) start(name string) {
	common := []string{"--world", twoDocks, "--state", f.state + name, "--ros-args", "-p", "use_sim_time:=true"}
	if name == "" {
		f.running[name] = f.office.wend(append([]string{"node", "dispatcher"}, common...)...)
		return
	}
	own := []string{"up", "--robot", "external", "--namespace", name, "--without", "dashboard,markers"}
	f.running[name] = f.robots[name].wend(slices.Concat(own, common, []string{"-p", "fleet:=true"})...)
}

func (f *networkedFleet) pass(simulated time.Duration) {
	end := ros.StampTime(f.clock().Clock) + simulated
	f.within(missionTimeout, "time passing", func() bool { return ros.StampTime(f.clock().Clock) > end })
}

func (f *networkedFleet) setSpeed(factor float64) {
	value := rcl_interfaces.ParameterValue{Type: rcl_interfaces.ParameterTypeParameterDouble, DoubleValue: factor}
	request := &rcl_interfaces.SetParametersRequest{Parameters: []rcl_interfaces.Parameter{{Name: "real_time_factor", Value: value}}}
	f.do(func(t *ros.Task) {
		answer, err := ros.Await(t, ros.NewClient(f.node, "/robot1/simulator/set_parameters", rcl_interfaces.SetParameters).Call(request))
		if err != nil || !answer.Results[0].Successful {
			f.Errorf("got %+v, %v", answer, err)
		}
	})
}

// order places an order that goes up, and one that comes down.
func (f *networkedFleet) order() {
	for _, way := range [][2]string{{"101", "204"}, {"201", "104"}} {
		request := &wend_msgs.PlaceOrderRequest{ID: fmt.Sprint(len(f.placed)), PickUp: way[0], Room: way[1]}
		f.placed = append(f.placed, request.Room)
		f.await("the dispatcher's answer", func() (taken bool) {
			f.do(func(t *ros.Task) {
				answer, err := ros.Await(t, ros.NewClient(f.node, "/dispatcher/place", wend_msgs.PlaceOrder).Call(request))
				taken = err == nil && answer.Success
			})
			return taken
		})
	}
}

// awaitRobot returns the first that is in a state.
func (f *networkedFleet) awaitRobot(state string) (name string) {
	f.within(missionTimeout, state, func() bool {
		for name = range f.robots {
			if f.status[name]().State == state {
				return true
			}
		}
		return false
	})
	f.Log(name, "is", state, "at", ros.StampTime(f.clock().Clock))
	return name
}

func (f *networkedFleet) expectLiftFreeOf(name string) {
	f.Helper()
	if session := f.lift().SessionID; strings.HasPrefix(session, name) {
		f.Error("the lift is still held by", session)
	}
}

func (f *networkedFleet) awaitAllDelivered() {
	f.Helper()
	f.within(missionTimeout, "the last order's end", func() bool {
		ends := []string{wend_msgs.OrderDelivered, wend_msgs.OrderFailed, wend_msgs.OrderReturned}
		isOpen := func(a wend_msgs.Assignment) bool { return !slices.Contains(ends, a.Order.State) }
		orders := f.orders().Assignments
		return len(orders) == len(f.placed) && !slices.ContainsFunc(orders, isOpen)
	})
	if slices.ContainsFunc(f.orders().Assignments, func(a wend_msgs.Assignment) bool { return a.Order.State != wend_msgs.OrderDelivered }) {
		f.Fatalf("%+v", f.orders())
	}
}

func TestAcceptFleetNetwork(t *testing.T) {
	if rerunInOwnNetwork(t) {
		return
	}
	office := newNetwork(t, 4)
	o := joinGraph(t)
	f := &networkedFleet{operator: o, office: office, state: t.TempDir(), running: map[string]*process{}}
	f.robots = map[string]host{"/robot1": office.addHost(2), "/robot2": office.addHost(3)}
	f.status = map[string]func() *wend_msgs.DeliveryStatus{}
	f.orders = watch[wend_msgs.Assignments](o, "/dispatcher/orders", ros.LatchedQoS())
	f.lift = watch[rmf_lift_msgs.LiftState](o, "/shaft/states", ros.DefaultQoS())
	f.clock = watch[rosgraph_msgs.Clock](o, "/clock", ros.SensorQoS())
	relay[*rmf_lift_msgs.LiftState](o, "/shaft/states", "/lift_states")
	relay[*rmf_lift_msgs.LiftRequest](o, "/lift_requests", "/shaft/requests")
	out := t.TempDir()
	others := slices.DeleteFunc(stack.Names(), func(name string) bool { return name == stack.Simulator })
	hardware := office.addHost(4).wend("up", "--world", twoDocks, "--robots", "2", "--sensors", "realistic", "--out", out,
		"--speed", fmt.Sprint(fleetSpeed), "--without", strings.Join(others, ","),
		"--ros-args", "-r", "/lift_states:=/shaft/states", "-r", "/lift_requests:=/shaft/requests")
	f.start("")
	for name := range f.robots {
		f.status[name] = watch[wend_msgs.DeliveryStatus](o, name+"/delivery_status", ros.LatchedQoS())
		f.start(name)
	}

	f.order()
	f.awaitRobot(wend_msgs.DeliveryStatusBoarding)
	f.running[""].kill()
	f.pass(time.Minute)
	f.start("")
	f.awaitAllDelivered()

	for _, state := range []string{wend_msgs.DeliveryStatusAtDoor, wend_msgs.DeliveryStatusCallingLift, wend_msgs.DeliveryStatusRiding} {
		f.order()
		name := f.awaitRobot(state)
		f.running[name].kill()
		f.pass(30 * time.Second)
		f.expectLiftFreeOf(name)
		f.start(name)
		f.awaitAllDelivered()
	}

	for _, state := range []string{wend_msgs.DeliveryStatusCallingLift, wend_msgs.DeliveryStatusRiding} {
		f.order()
		name := f.awaitRobot(state)
		mendOffice, mendRobots := f.robots[name].cutFrom(office), f.robots["/robot1"].cutFrom(f.robots["/robot2"])
		f.setSpeed(1) // The leases of DDS run on the wall clock.
		f.pass(time.Minute)
		f.expectLiftFreeOf(name)
		mendOffice()
		mendRobots()
		f.setSpeed(fleetSpeed)
		f.awaitAllDelivered()
	}

	for _, status := range f.status {
		f.within(missionTimeout, "a robot's return", func() bool { return status().State == wend_msgs.DeliveryStatusIdle })
	}
	f.pass(5 * time.Second)
	hardware.interrupt()
	expectDelivered(t, out, slices.Sorted(slices.Values(f.placed))...)
}
