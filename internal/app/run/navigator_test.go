package run_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

// operate explores a world, which takes under 50 s, and at that time runs a script.
func operate(t *testing.T, world string, script func(*run.Run, *ros.Task)) {
	t.Helper()
	r := start(t, world, "", 1)
	ended := false
	r.Operator.Spawn(func(task *ros.Task) {
		_, undockErr := ros.NewActionClient(r.Operator, "undock_robot", nav2_msgs.UndockRobot).Call(task, nav2_msgs.NewUndockRobotGoal(), nil)
		_, exploreErr := ros.NewActionClient(r.Operator, "explore", wend_msgs.Explore).Call(task, &wend_msgs.ExploreGoal{}, nil)
		if err := errors.Join(undockErr, exploreErr, task.Sleep(50*time.Second-r.Operator.Now())); err != nil {
			t.Error(err)
		}
		script(r, task)
		ended = true
	})
	r.Graph.Run(5 * time.Minute)
	if !ended {
		t.Error("the script never ended")
	}
}

func follow(r *run.Run, task *ros.Task, path geom.Path) (*nav2_msgs.FollowPathResult, error) {
	goal := &nav2_msgs.FollowPathGoal{Path: *convert.PathMsg(r.Operator, path)}
	return ros.NewActionClient(r.Operator, "follow_path", nav2_msgs.FollowPath).Call(task, goal, nil)
}

func distanceTo(trace []sim.State, p geom.Point) float64 {
	nearest := math.Inf(1)
	for _, s := range trace {
		nearest = min(nearest, s.Pose.Dist(p))
	}
	return nearest
}

func TestFollowsALoopThatCrossesItself(t *testing.T) {
	operate(t, room, func(r *run.Run, task *ros.Task) {
		here := r.Truth.State().Pose.Point
		path := geom.Path{here, {X: 3, Y: 2.5}, {X: 3, Y: 0.7}, {X: 1, Y: 2.5}, here}
		_, err := follow(r, task, path)
		for _, p := range path.Densify(0.1) {
			if d := distanceTo(r.Truth.Trace(), p); err != nil || d > 0.03 {
				t.Errorf("passed %v at %.2f m: %v", p, d, err)
			}
		}
	})
}

func TestTurnsFreeFromBetweenAShoeAndAChair(t *testing.T) {
	// The shoe presses the bumper nearly home, and the chair keeps the robot from backing up.
	const wedge = `events: [{time: 70, place: {at: [2.2, 1.8], size: [0.2, 0.2], height: 0.06}},
  {time: 70, place: {at: [1.6, 1.7], size: [0.4, 0.4]}}, {time: 71, carry: [1.956, 1.6413, 0]}]`
	operate(t, room+wedge, func(r *run.Run, task *ros.Task) {
		_, err := follow(r, task, geom.Path{{X: 3, Y: 0.8}, {X: 3.4, Y: 0.8}})
		err = errors.Join(err, task.Sleep(75*time.Second-r.Operator.Now()))
		isWedged, _ := r.Truth.Bumper()
		goal := &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(r.Operator, geom.NewPose(3.2, 1, 0))}
		_, leaveErr := ros.NewActionClient(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose).Call(task, goal, nil)
		if err != nil || !isWedged || leaveErr != nil {
			t.Errorf("wedged %v, and now at %v: %v, %v", isWedged, r.Truth.State().Pose, err, leaveErr)
		}
	})
}

func TestFeelsItsWayBackPastAShoe(t *testing.T) {
	// They leave 40 cm across the room, and the shoe lies a little over the robot's trail.
	const gate = `events: [{time: 85, place: {at: [2.2, 0.6], size: [0.3, 1.2]}}, {time: 85, place: {at: [2.2, 2.4], size: [0.3, 1.2]}},
  {time: 85, place: {at: [2.2, 1.3], size: [0.3, 0.2], height: 0.03}}]`
	operate(t, room+gate, func(r *run.Run, task *ros.Task) {
		_, err := follow(r, task, geom.Path{{X: 1, Y: 1.555}, {X: 3.4, Y: 1.555}})
		err = errors.Join(err, task.Sleep(90*time.Second-r.Operator.Now()))
		shoe := hazard.Hazard{Kind: wend_msgs.HazardBump, Point: geom.Point{X: 2.2, Y: 1.45}, Radius: 0.05}
		ros.Advertise[*wend_msgs.Hazards](r.Operator, "hazard_found", ros.DefaultQoS()).
			Publish(convert.HazardsMsg(r.Operator, convert.MapFrame, shoe))
		goal := &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(r.Operator, geom.NewPose(1, 1, 0))}
		_, leaveErr := ros.NewActionClient(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose).Call(task, goal, nil)
		if err != nil || leaveErr != nil {
			t.Errorf("now at %v: %v, %v", r.Truth.State().Pose, err, leaveErr)
		}
	})
}

func TestDrivesAroundABoxThatLandsOnThePath(t *testing.T) {
	operate(t, room+"events: [{time: 52, place: "+box+"}]", func(r *run.Run, task *ros.Task) {
		path := geom.Path{{X: 1, Y: 1.6}, {X: 3.5, Y: 1.6}}
		_, err := follow(r, task, path)
		if off := r.Truth.State().Pose.Dist(path.End()); err != nil || off > 0.02 || r.Truth.Totals().Contacts > 0 {
			t.Errorf("ended %.2f m off: %v, %+v", off, err, r.Truth.Totals())
		}
	})
}

func TestFailuresHaveNav2sCodes(t *testing.T) {
	operate(t, twoRooms+"events: [{time: 0, place: "+door+"}]", func(r *run.Run, task *ros.Task) {
		result, err := follow(r, task, nil)
		if !errors.Is(err, ros.ErrAborted) || result.ErrorCode != nav2_msgs.FollowPathResultInvalidPath {
			t.Errorf("an empty path: %+v, %v", result, err)
		}
		result, _ = follow(r, task, geom.Path{{X: 3.6, Y: 1.6}})
		if result.ErrorCode != nav2_msgs.FollowPathResultNoValidControl {
			t.Errorf("a path through a wall: %+v", result)
		}
		planner := ros.NewActionClient(r.Operator, "compute_path_to_pose", nav2_msgs.ComputePathToPose)
		for x, code := range map[float64]uint16{
			2: 0, 3.15: nav2_msgs.ComputePathToPoseResultGoalOccupied, 99: nav2_msgs.ComputePathToPoseResultGoalOutsideMap,
		} {
			goal := &nav2_msgs.ComputePathToPoseGoal{Goal: convert.MapPoseMsg(r.Operator, geom.NewPose(x, 1, 0))}
			result, _ := planner.Call(task, goal, nil)
			if result.ErrorCode != code || (len(result.Path.Poses) > 0) != (code == 0) {
				t.Errorf("to x = %g: %d, %s", x, result.ErrorCode, result.ErrorMsg)
			}
		}
		if r.Truth.Totals().Contacts > 0 {
			t.Error("the robot touched the wall")
		}
	})
}

func TestANewGoalPoseReplacesTheLast(t *testing.T) {
	operate(t, twoRooms, func(r *run.Run, task *ros.Task) {
		goals := ros.Advertise[*geometry_msgs.PoseStamped](r.Operator, "goal_pose", ros.DefaultQoS())
		last := geom.NewPose(5, 0.7, 2)
		for _, goal := range []geom.Pose{geom.NewPose(0.6, 0.6, 0), last} {
			goals.Publish(new(convert.MapPoseMsg(r.Operator, goal)))
			_ = task.Sleep(2 * time.Second)
		}
		_ = task.Sleep(time.Minute)
		if got := r.Truth.State().Pose; got.Dist(last.Point) > 0.02 || math.Abs(got.Yaw-last.Yaw) > 0.25 {
			t.Errorf("ended at %v", got)
		}
	})
}

func TestGoesToLookWhetherTheWayHomeIsStillBlocked(t *testing.T) {
	// The far room is too deep to see the obstacle go.
	world := strings.Replace(twoRooms, "6.2", "14", 1)
	for name, c := range map[string]struct {
		obstacle string
		seenFrom geom.Pose
	}{
		"at the dock": {"{name: it, at: [0.85, 1.6], size: [0.1, 0.9]}", geom.NewPose(2, 1.6, 0)},
		"in the door": {"{name: it, at: [3.15, 2.4], size: [0.1, 0.8]}", geom.NewPose(4, 2.4, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			operate(t, world+"events: [{time: 70, place: "+c.obstacle+"}, {time: 120, remove: it}]", func(r *run.Run, task *ros.Task) {
				navigate := ros.NewActionClient(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose)
				for _, goal := range []geom.Pose{c.seenFrom, geom.NewPose(13, 0.5, 0)} {
					_, err := navigate.Call(task, &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(r.Operator, goal)}, nil)
					if err := errors.Join(err, task.Sleep(25*time.Second)); err != nil {
						t.Error(err)
					}
				}
				result, err := ros.NewActionClient(r.Operator, "dock_robot", nav2_msgs.DockRobot).Call(task, nav2_msgs.NewDockRobotGoal(), nil)
				if err != nil || !r.Truth.State().Docked {
					t.Errorf("%+v, %v", result, err)
				}
			})
		})
	}
}

func TestWaitsALittleAtABlockedDoor(t *testing.T) {
	operate(t, twoRooms+"events: [{time: 70, place: "+door+"}, {time: 105, remove: door}]", func(r *run.Run, task *ros.Task) {
		goal := &nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(r.Operator, geom.NewPose(4, 2.4, 0))}
		_, there := ros.NewActionClient(r.Operator, "navigate_to_pose", nav2_msgs.NavigateToPose).Call(task, goal, nil)
		_ = task.Sleep(90*time.Second - r.Operator.Now())
		result, back := ros.NewActionClient(r.Operator, "dock_robot", nav2_msgs.DockRobot).Call(task, nav2_msgs.NewDockRobotGoal(), nil)
		if err := errors.Join(there, back); err != nil || result.NumRetries == 0 {
			t.Errorf("%+v, %v", result, err)
		}
	})
}
