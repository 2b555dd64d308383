// Package knownfloor makes the goals of the nodes that must not send the robot through unknown space.
//
// Wend's navigator takes [ID] as a behavior_tree, a planner_id or a controller_id.
// Nav2 would refuse a name that it does not have, so the goals use it only once the navigator has said that it does.
package knownfloor

import (
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
)

// ID asks for a path that keeps to the floor that the map shows as free.
const ID = "known_floor"

// ExactID is a behavior_tree that also asks a disc to keep to its path, and to stop where that is blocked.
const ExactID = ID + "_exactly"

const topic = "behavior_trees"

// activationTime is how long a navigator may reject goals. Nav2 does so until it has a map and a pose.
const activationTime = 30 * time.Second

// NewClient returns a client of one of the navigator's actions, whose goals wait for the navigator to become active.
func NewClient[G, R, F msgs.Message](n *ros.Node, name string, typ msgs.Action[G, R, F]) *ros.ActionClient[G, R, F] {
	return ros.NewActionClient(n, name, typ).RetryRejected(activationTime)
}

// Offer announces that this node's actions take [ID].
func Offer(n *ros.Node) {
	ros.Advertise[*std_msgs.String](n, topic, ros.LatchedQoS()).Publish(&std_msgs.String{Data: ID})
}

// Goals makes goals for whichever navigator runs.
type Goals struct{ id string }

// NewGoals listens for the navigator's offer.
func NewGoals(n *ros.Node) *Goals {
	g := &Goals{}
	ros.Subscribe(n, topic, ros.LatchedQoS(), func(m *std_msgs.String) {
		if m.Data == ID {
			g.id = ID
		}
	})
	return g
}

// Offered reports whether the navigator is Wend's.
func (g *Goals) Offered() bool { return g.id != "" }

// Navigate returns a goal of navigate_to_pose.
func (g *Goals) Navigate(to geometry_msgs.PoseStamped) *nav2_msgs.NavigateToPoseGoal {
	return &nav2_msgs.NavigateToPoseGoal{Pose: to, BehaviorTree: g.id}
}

// NavigateExactly is like [Goals.Navigate], for a place where the robot must not try to squeeze past anyone.
func (g *Goals) NavigateExactly(to geometry_msgs.PoseStamped) *nav2_msgs.NavigateToPoseGoal {
	goal := g.Navigate(to)
	if g.Offered() {
		goal.BehaviorTree = ExactID
	}
	return goal
}

// ComputePath returns a goal of compute_path_to_pose.
func (g *Goals) ComputePath(to geometry_msgs.PoseStamped) *nav2_msgs.ComputePathToPoseGoal {
	return &nav2_msgs.ComputePathToPoseGoal{Goal: to, PlannerID: g.id}
}
