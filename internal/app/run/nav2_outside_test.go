package run_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

func (c nav2Client) dock(id string, useID bool) (*nav2_msgs.DockRobotResult, error) {
	goal := nav2_msgs.NewDockRobotGoal()
	goal.DockID, goal.UseDockID = id, useID
	return callAction(c, "dock_robot", nav2_msgs.DockRobot, goal, nil)
}

func TestAGoalFromOutsidePausesTheMissionAndRuns(t *testing.T) {
	t.Parallel()
	r := start(t, room, "", 1)
	var state string
	ros.Subscribe(r.Operator, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { state = m.State })
	ended := false
	r.Operator.Spawn(func(task *ros.Task) {
		c := nav2Client{t, r, task}
		spin := func() { c.expectCode("spin", c.spin(1).ErrorCode, "", 0, "") }
		drive := func() { c.goTo(3.5, 0.6) }
		dock := func() {
			if _, err := c.dock("", true); err != nil || !r.Truth.State().Docked {
				t.Errorf("the robot has not docked: %v", err)
			}
		}
		for _, step := range []struct {
			state string
			after float64 // s
			act   func()
		}{{"cleaning", 20, drive}, {"cleaning", 9, spin}, {"cleaning", 30, dock}, {"returning", 1, drive}} {
			_ = task.Until(time.Hour, func() bool { return state == step.state })
			c.sleep(step.after)
			_, dockErr := c.dock("nowhere", true)
			if c.spin(1e6).ErrorCode == 0 || dockErr == nil || state != step.state {
				t.Errorf("after invalid goals, the mission is %s", state)
			}
			step.act()
			if state != "paused" || !standsStill(r, task) || !trigger(r, task, "resume") {
				t.Errorf("from %s, the mission should have paused; it is %s", step.state, state)
			}
		}
		ended = true
	})
	expect(t, clean(t, r), "done", true, 0.98)
	if !ended {
		t.Error("the mission has ended before the script")
	}
}

func TestAGoalFromOutsidePausesTheDelivery(t *testing.T) {
	t.Parallel()
	inn := startCourier(t, "hotel", "people: false", 1)
	inn.when("driving", 3*time.Second, func(task *ros.Task) {
		c := nav2Client{t, inn.Run, task}
		back := c.pose()
		c.sleep(5)
		c.goTo(back.X, back.Y)
		if inn.status.State != "paused" || !standsStill(inn.Run, task) || c.pose().Dist(back.Point) > 0.1 {
			t.Errorf("the courier is %s at %v", inn.status.State, c.pose())
		}
		c.trigger("delivery/resume")
	})
	inn.expect(inn.deliver("106"), "done", "106", "")
}

func TestAnUnknownDockIsAnError(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		for _, useID := range []bool{true, false} {
			result, err := c.dock("nowhere", useID)
			c.expectCode("an unknown id", result.ErrorCode, result.ErrorMsg, nav2_msgs.DockRobotResultDockNotInDB, "nowhere")
			if result.Success || !errors.Is(err, ros.ErrAborted) {
				t.Errorf("got %+v, %v", result, err)
			}
		}
	})
}

func TestAssistedTeleop(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		c.undock()
		n := c.r.Operator
		commands := ros.Advertise[*geometry_msgs.Twist](n, "cmd_vel_teleop", ros.DefaultQoS())
		driving := n.Every(100*time.Millisecond, func() { commands.Publish(&geometry_msgs.Twist{Linear: geometry_msgs.Vector3{X: 0.3}}) })
		goal := &nav2_msgs.AssistedTeleopGoal{TimeAllowance: convert.DurationMsg(5 * time.Second)}
		result, _ := callAction(c, "assisted_teleop", nav2_msgs.AssistedTeleop, goal, nil)
		c.expectCode("out of time", result.ErrorCode, result.ErrorMsg, nav2_msgs.AssistedTeleopResultTimeout, "time allowance")
		driving.Stop()
		if c.pose().X < 2 {
			t.Errorf("the robot is still at %v", c.pose())
		}
		n.After(time.Second, func() {
			ros.Advertise[*std_msgs.Empty](n, "preempt_teleop", ros.DefaultQoS()).Publish(&std_msgs.Empty{})
		})
		if _, err := callAction(c, "assisted_teleop", nav2_msgs.AssistedTeleop, goal, nil); err != nil {
			t.Error(err)
		}
	})
}

func TestSmoothPath(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		c.undock()
		smooth := func(id string, points ...geom.Point) *nav2_msgs.SmoothPathResult {
			goal := &nav2_msgs.SmoothPathGoal{Path: *convert.PathMsg(c.r.Operator, points), SmootherID: id, CheckForCollisions: true}
			result, _ := callAction(c, "smooth_path", nav2_msgs.SmoothPath, goal, nil)
			return result
		}
		a, b := geom.Point{X: 1, Y: 1.6}, geom.Point{X: 2, Y: 1.6}
		rounded := smooth("simple_smoother", a, b, geom.Point{X: 2, Y: 0.6})
		expectDense(t, "smooth_path", rounded.Path)
		if length := convert.Path(rounded.Path).Length(); length < 1.8 || length > 1.95 || !rounded.WasCompleted {
			t.Errorf("got %.2f m: %s", length, rounded.ErrorMsg)
		}
		if _, err := callAction(c, "follow_path", nav2_msgs.FollowPath, &nav2_msgs.FollowPathGoal{Path: rounded.Path}, nil); err != nil {
			t.Error(err)
		}
		for want, result := range map[uint16]*nav2_msgs.SmoothPathResult{
			nav2_msgs.SmoothPathResultInvalidSmoother:         smooth("iron", a, b),
			nav2_msgs.SmoothPathResultInvalidPath:             smooth("", a, geom.Point{X: 1e9}),
			nav2_msgs.SmoothPathResultSmoothedPathInCollision: smooth("", a, geom.Point{X: 1, Y: -1}),
		} {
			c.expectCode("a bad goal", result.ErrorCode, result.ErrorMsg, want, "")
		}
	})
}

func TestNav2sPanelsFindPluginsAndCosts(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		c.undock()
		request := &rcl_interfaces.GetParametersRequest{Names: []string{"planner_plugins"}}
		planners := callService(c, "planner_server/get_parameters", rcl_interfaces.GetParameters, request).Values[0].StringArrayValue
		if !slices.Equal(planners, []string{"grid", "hybrid"}) {
			t.Errorf("the planners are %q", planners)
		}
		// Only the predictive controller is given new plans on a free way.
		plans := 0
		ros.Subscribe(c.r.Operator, "plan", ros.DefaultQoS(), func(*nav_msgs.Path) { plans++ })
		selector := ros.Advertise[*std_msgs.String](c.r.Operator, "controller_selector", ros.LatchedQoS())
		for i, id := range []string{"mppi", "unheard_of", ""} {
			selector.Publish(&std_msgs.String{Data: id})
			plans = 0
			c.goTo(3-2*float64(i%2), 1.6)
			if isPredictive := plans > 3; isPredictive != (id != "") {
				t.Errorf("after %q, a trip has %d plans", id, plans)
			}
		}
		for want, at := range map[float32]nav2_msgs.GetCostRequest{
			0: {X: 2, Y: 1.6}, 253: {X: 2, Y: 0.2}, 254: {X: 2, Y: 0.2, UseFootprint: true}, -1: {X: 1e6},
		} {
			if got := callService(c, "global_costmap/get_cost_global_costmap", nav2_msgs.GetCost, &at).Cost; got != want {
				t.Errorf("%+v costs %g, want %g", at, got, want)
			}
		}
	})
}
