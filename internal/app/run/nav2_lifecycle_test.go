package run_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/lifecycle_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const (
	navigationManager   = "lifecycle_manager_navigation"
	localizationManager = "lifecycle_manager_localization"
)

func (c nav2Client) manage(manager string, command uint8) bool {
	request := &nav2_msgs.ManageLifecycleNodesRequest{Command: command}
	return callService(c, manager+"/manage_nodes", nav2_msgs.ManageLifecycleNodes, request).Success
}

func (c nav2Client) change(node, transition string) {
	c.Helper()
	request := &lifecycle_msgs.ChangeStateRequest{Transition: lifecycle_msgs.Transition{Label: transition}}
	if !callService(c, node+"/change_state", lifecycle_msgs.ChangeState, request).Success {
		c.Errorf("%s cannot %s", node, transition)
	}
}

func (c nav2Client) state(node string) string {
	return callService(c, node+"/get_state", lifecycle_msgs.GetState, &lifecycle_msgs.GetStateRequest{}).CurrentState.Label
}

func (c nav2Client) trigger(service string) *std_srvs.TriggerResponse {
	return callService(c, service, std_srvs.Trigger, &std_srvs.TriggerRequest{})
}

func TestAnInactiveNavigatorMovesNothing(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		c.undock()
		trip := sendRobotTo(c.r, geom.NewPose(3.5, 1.6, 0))
		c.sleep(2)
		c.change("navigator", "deactivate")
		result, err := trip.Wait(c.task)
		c.expectCode("the running goal", result.ErrorCode, result.ErrorMsg, nav2_msgs.ComputePathToPoseResultUnknown, "deactivated")
		stoppedAt := c.restingPose()
		_, goErr := c.tryGoTo(1, 1.6)
		_, spinErr := callAction(c, "spin", nav2_msgs.Spin, &nav2_msgs.SpinGoal{TargetYaw: 1}, nil)
		if !errors.Is(err, ros.ErrAborted) || !errors.Is(goErr, ros.ErrRejected) || !errors.Is(spinErr, ros.ErrRejected) {
			t.Errorf("got %v, and then %v and %v", err, goErr, spinErr)
		}
		if stoppedAt.X > 2.5 || c.restingPose() != stoppedAt || c.trigger(navigationManager+"/is_active").Success {
			t.Errorf("the robot has gone on to %v, or its manager is active", c.pose())
		}
		c.change("bt_navigator", "activate")
		c.goTo(1, 1.6)
	})
}

func TestTheManagerTakesNavigatorAndDockingThroughEveryState(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		for _, step := range []struct {
			command uint8
			success bool
			state   string
		}{
			{nav2_msgs.ManageLifecycleNodesRequestStartup, true, "active"},
			{99, false, "active"},
			{nav2_msgs.ManageLifecycleNodesRequestCleanup, false, "active"},
			{nav2_msgs.ManageLifecycleNodesRequestPause, true, "inactive"},
			{nav2_msgs.ManageLifecycleNodesRequestResume, true, "active"},
			{nav2_msgs.ManageLifecycleNodesRequestReset, true, "unconfigured"},
			{nav2_msgs.ManageLifecycleNodesRequestResume, false, "unconfigured"},
			{nav2_msgs.ManageLifecycleNodesRequestConfigure, true, "inactive"},
			{nav2_msgs.ManageLifecycleNodesRequestCleanup, true, "unconfigured"},
			{nav2_msgs.ManageLifecycleNodesRequestStartup, true, "active"},
			{nav2_msgs.ManageLifecycleNodesRequestShutdown, true, "finalized"},
			{nav2_msgs.ManageLifecycleNodesRequestStartup, false, "finalized"},
		} {
			success := c.manage(navigationManager, step.command)
			isActive := c.trigger(navigationManager + "/is_active").Success
			navigator, docking := c.state("navigator"), c.state("docking")
			if success != step.success || navigator != step.state || docking != step.state || isActive != (step.state == "active") {
				t.Errorf("%+v: got %v, %s and %s; is_active says %v", step, success, navigator, docking, isActive)
			}
		}
		_, err := callAction(c, "undock_robot", nav2_msgs.UndockRobot, nav2_msgs.NewUndockRobotGoal(), nil)
		if reply := c.trigger("mission/clean"); !errors.Is(err, ros.ErrRejected) || !strings.Contains(reply.Message, "has been shut down") {
			t.Errorf("got %v, and %+v", err, reply)
		}
	})
}

// RViz's Nav2 panel pauses and resumes both managers.
func TestAMissionOutlastsPausesOfItsManagedNodes(t *testing.T) {
	t.Parallel()
	r := startWith(t, room, realistic, stack.Config{}, 1)
	pauses := 0
	r.Operator.Spawn(func(task *ros.Task) {
		c := nav2Client{t, r, task}
		managers := [][]string{{navigationManager}, {localizationManager}, {navigationManager, localizationManager}}
		for wait := 2 * time.Second; task.Sleep(wait) == nil && pauses < 9; wait = min(2*wait, 15*time.Second) {
			for _, manager := range managers[pauses%3] {
				c.manage(manager, nav2_msgs.ManageLifecycleNodesRequestPause)
			}
			if reply := c.trigger("mission/resume"); reply.Success || !strings.Contains(reply.Message, "is inactive") || !standsStill(r, task) {
				t.Errorf("pause %d: the robot went on, or resume says %+v", pauses, reply)
			}
			for _, manager := range managers[pauses%3] {
				c.manage(manager, nav2_msgs.ManageLifecycleNodesRequestResume)
			}
			if !standsStill(r, task) || !trigger(r, task, "resume") {
				t.Errorf("pause %d: the robot should wait until it is resumed", pauses)
			}
			pauses++
		}
	})
	expect(t, clean(t, r), "done", true, 0.97)
	if pauses < 9 {
		t.Errorf("only %d pauses", pauses)
	}
}

func TestAnIdleCourierIsFreeAgainOnceItsNodesAreActive(t *testing.T) {
	t.Parallel()
	inn := startInInn(t, "", "people: false", 1)
	script(t, inn.Run, func(task *ros.Task) {
		c := nav2Client{t, inn.Run, task}
		c.sleep(10)
		c.change("navigator", "deactivate")
		c.sleep(1)
		during := inn.status.State
		c.change("navigator", "activate")
		c.sleep(1)
		if during != "paused" || inn.status.State != "idle" {
			t.Errorf("the courier was %s, and is %s", during, inn.status.State)
		}
	})
}

func TestAnInactiveMapperGivesNoPoseAndNoMap(t *testing.T) {
	t.Parallel()
	asNav2Client(t, "", room, "", func(c nav2Client) {
		var pose geom.Pose
		messages := 0
		ros.Subscribe(c.r.Operator, "amcl_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseWithCovarianceStamped) {
			pose = convert.Pose(m.Pose.Pose)
			messages++
		})
		ros.Subscribe(c.r.Operator, "map", ros.LatchedQoS(), func(*nav_msgs.OccupancyGrid) { messages++ })
		c.undock()
		c.change("amcl", "deactivate")
		c.sleep(1)
		messages = 0
		if result := c.spin(2); result.ErrorCode != 0 || messages > 0 {
			t.Errorf("%d messages during a spin: %+v", messages, result)
		}
		result, _ := c.tryGoTo(2, 1.6)
		c.expectCode("without a pose", result.ErrorCode, result.ErrorMsg, nav2_msgs.ComputePathToPoseResultTFError, "")
		c.change("mapper", "activate")
		c.goTo(2, 1.6)
		loaded := callService(c, "map_server/load_map", nav2_msgs.LoadMap, &nav2_msgs.LoadMapRequest{MapURL: "any.yaml"})
		if c.restingPose().Dist(pose.Point) > 0.01 || loaded.Result != nav2_msgs.LoadMapResponseResultUndefinedFailure {
			t.Errorf("amcl_pose is %v, and load_map says %d", pose, loaded.Result)
		}
	})
}

// BasicNavigator sends a blank pose if the script has set none, and repeats any pose until amcl_pose comes.
func TestBasicNavigatorsInitialPosesDoNoHarm(t *testing.T) {
	t.Parallel()
	nodes := []string{stack.Simulator, "description", "base", stack.Localizer}
	r := startWith(t, room, realistic, stack.Config{Nodes: nodes}, 1)
	saved := savedMap(t, room)
	script(t, r, func(task *ros.Task) {
		c := nav2Client{t, r, task}
		callService(c, "map_server/load_map", nav2_msgs.LoadMap, &nav2_msgs.LoadMapRequest{MapURL: saved})
		c.sleep(3)
		localized, losses := false, 0
		ros.Subscribe(r.Operator, "localized", ros.LatchedQoS(), func(m *std_msgs.Bool) {
			if localized && !m.Data {
				losses++
			}
			localized = m.Data
		})
		poses := ros.Advertise[*geometry_msgs.PoseWithCovarianceStamped](r.Operator, "initialpose", ros.DefaultQoS())
		for want, pose := range []geometry_msgs.Pose{{}, convert.PoseMsg(c.pose())} {
			for range 5 {
				poses.Publish(&geometry_msgs.PoseWithCovarianceStamped{Pose: geometry_msgs.PoseWithCovariance{Pose: pose}})
				c.sleep(1)
			}
			if !localized || losses != want {
				t.Errorf("after %v, the pose was lost %d times; localized is %v", pose, losses, localized)
			}
		}
	})
}
