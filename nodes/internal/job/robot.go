// Package job holds what the two task executives, the mission and delivery nodes, have in common: the pause state,
// the clients of the Nav2 actions, relocalization, and the wait for a charge.
package job

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// StatusPeriod is the interval at which a job publishes its status.
const StatusPeriod = time.Second

// Both jobs can end with these faults.
var (
	// ErrLost means that relocalization has failed. It carries no advice, because that depends on the job.
	ErrLost = faults.New(wend_msgs.RunMissionResultLost, "the robot cannot find itself on the map")
	// ErrNoCharge means that the robot is on the dock, but no charge flows.
	ErrNoCharge = faults.New(wend_msgs.RunMissionResultDockNoCharge,
		"the dock gives no charge; check that it is plugged in and its contacts are clean")
)

// Relocalization holds the parameters for recovering a lost or kidnapped robot.
type Relocalization struct {
	LostTimeout float64 `param:"lost_timeout,live" range:"0 3600" doc:"s that a lost robot drives around to relocalize"`
}

// DefaultRelocalization allows two minutes.
func DefaultRelocalization() Relocalization { return Relocalization{LostTimeout: 120} }

type (
	navigateClient = ros.ActionClient[
		*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
	dockClient   = ros.ActionClient[*nav2_msgs.DockRobotGoal, *nav2_msgs.DockRobotResult, *nav2_msgs.DockRobotFeedback]
	undockClient = ros.ActionClient[*nav2_msgs.UndockRobotGoal, *nav2_msgs.UndockRobotResult, *nav2_msgs.UndockRobotFeedback]
)

// Robot sends the goals that move the robot between places. The caller waits for each goal, and decides when to
// cancel it or send it again.
type Robot struct {
	node         *ros.Node
	localization *sense.Localization
	navigator    *navigateClient
	goals        *knownfloor.Goals
	docker       *dockClient
	undocker     *undockClient
	wanderer     *sense.WanderClient
}

// NewRobot creates the action clients, and signs the node's goals as the job's.
func NewRobot(n *ros.Node, localization *sense.Localization) *Robot {
	handover.Sign(n)
	return &Robot{
		node:         n,
		localization: localization,
		navigator:    knownfloor.NewClient(n, "navigate_to_pose", nav2_msgs.NavigateToPose),
		goals:        knownfloor.NewGoals(n),
		docker:       ros.NewActionClient(n, "dock_robot", nav2_msgs.DockRobot),
		undocker:     ros.NewActionClient(n, "undock_robot", nav2_msgs.UndockRobot),
		wanderer:     ros.NewActionClient(n, "wander", wend_msgs.Wander),
	}
}

// NavigateTo starts driving to a pose, over known floor.
func (r *Robot) NavigateTo(pose geometry_msgs.PoseStamped) *ros.Goal[*nav2_msgs.NavigateToPoseResult] {
	return r.navigator.Send(r.goals.Navigate(pose), nil)
}

// NavigateExactlyTo is like [Robot.NavigateTo], but the robot does not step aside for people.
func (r *Robot) NavigateExactlyTo(pose geometry_msgs.PoseStamped) *ros.Goal[*nav2_msgs.NavigateToPoseResult] {
	return r.navigator.Send(r.goals.NavigateExactly(pose), nil)
}

// Dock starts driving to the dock that the docking node chooses, and docking there. That node retries a failed
// approach by itself.
func (r *Robot) Dock() *ros.Goal[*nav2_msgs.DockRobotResult] {
	return r.docker.Send(nav2_msgs.NewDockRobotGoal(), nil)
}

// DockAt is like [Robot.Dock] for the dock at a given pose on the map.
func (r *Robot) DockAt(pose geom.Pose) *ros.Goal[*nav2_msgs.DockRobotResult] {
	goal := nav2_msgs.NewDockRobotGoal()
	goal.UseDockID = false
	goal.DockPose = convert.MapPoseMsg(r.node, pose)
	return r.docker.Send(goal, nil)
}

// Undock starts leaving the dock. The goal does nothing if the robot is not docked.
func (r *Robot) Undock() *ros.Goal[*nav2_msgs.UndockRobotResult] {
	return r.undocker.Send(nav2_msgs.NewUndockRobotGoal(), nil)
}

// CancelStaleGoals cancels the navigation, docking and wandering goals that were sent before this node restarted.
func (r *Robot) CancelStaleGoals() {
	r.navigator.CancelEarlier()
	r.docker.CancelEarlier()
	r.undocker.CancelEarlier()
	r.wanderer.CancelEarlier()
}

// Relocalize waits until the robot is localized again or stop returns true. The robot first stands still, and then
// drives around to see more. If it is still lost after driving for timeout, Relocalize returns [ErrLost].
// If driving was not safe, the fault's message also says why, so test for it with [IsLost].
func (r *Robot) Relocalize(t *ros.Task, timeout time.Duration, stop func() bool) error {
	err := r.localization.AwaitRelocalization(t, r.wanderer, timeout, stop)
	if stayed, ok := errors.AsType[sense.StayedError](err); ok {
		return faults.New(ErrLost.Name, ErrLost.Message+"; "+stayed.Error())
	}
	if errors.Is(err, ros.ErrTimeout) {
		return ErrLost
	}
	return err
}

// IsLost reports whether err is [ErrLost], whatever has been added to its message.
func IsLost(err error) bool { return faults.From(err, faults.Fault{}).Name == ErrLost.Name }

// DockFault returns the fault for a docking goal that has ended with result and the non-nil error err.
func DockFault(result *nav2_msgs.DockRobotResult, err error) faults.Fault {
	if result.ErrorCode == nav2_msgs.DockRobotResultFailedToCharge {
		return ErrNoCharge
	}
	unreachable := faults.New(wend_msgs.RunMissionResultDockUnreachable, cmp.Or(result.ErrorMsg, err.Error()))
	return unreachable.WithAdvice("clear the way, or carry the robot to the dock")
}
