package managed

import (
	"github.com/wend-robotics/wend/msgs/lifecycle_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/ros"
)

// command is what a manager does with each of its nodes. A transition that the state does not allow is left out,
// so a command may be repeated.
type command struct {
	transitions []string
	goal        uint8 // the state in which the command has succeeded
}

var commands = map[uint8]command{
	nav2_msgs.ManageLifecycleNodesRequestStartup:   {[]string{"configure", "activate"}, lifecycle_msgs.StatePrimaryStateActive},
	nav2_msgs.ManageLifecycleNodesRequestPause:     {[]string{"deactivate"}, lifecycle_msgs.StatePrimaryStateInactive},
	nav2_msgs.ManageLifecycleNodesRequestResume:    {[]string{"activate"}, lifecycle_msgs.StatePrimaryStateActive},
	nav2_msgs.ManageLifecycleNodesRequestReset:     {[]string{"deactivate", "cleanup"}, lifecycle_msgs.StatePrimaryStateUnconfigured},
	nav2_msgs.ManageLifecycleNodesRequestShutdown:  {[]string{"shutdown"}, lifecycle_msgs.StatePrimaryStateFinalized},
	nav2_msgs.ManageLifecycleNodesRequestConfigure: {[]string{"configure"}, lifecycle_msgs.StatePrimaryStateInactive},
	nav2_msgs.ManageLifecycleNodesRequestCleanup:   {[]string{"cleanup"}, lifecycle_msgs.StatePrimaryStateUnconfigured},
}

// peer is another node that a manager is in charge of.
type peer struct {
	changeState *ros.Client[*lifecycle_msgs.ChangeStateRequest, *lifecycle_msgs.ChangeStateResponse]
	getState    *ros.Client[*lifecycle_msgs.GetStateRequest, *lifecycle_msgs.GetStateResponse]
}

// ServeManager offers the services of one of Nav2's lifecycle managers, for this node and for those of some others that run.
func (m *Node) ServeManager(name string, others ...string) {
	var peers []peer
	for _, other := range others {
		peers = append(peers, peer{
			changeState: ros.NewClient(m.node, other+"/change_state", lifecycle_msgs.ChangeState),
			getState:    ros.NewClient(m.node, other+"/get_state", lifecycle_msgs.GetState),
		})
	}
	ros.ServeTask(m.node, name+"/manage_nodes", nav2_msgs.ManageLifecycleNodes,
		func(t *ros.Task, r *nav2_msgs.ManageLifecycleNodesRequest) *nav2_msgs.ManageLifecycleNodesResponse {
			c, known := commands[r.Command]
			return &nav2_msgs.ManageLifecycleNodesResponse{Success: known && m.manage(t, c, peers)}
		})
	ros.ServeTask(m.node, name+"/is_active", std_srvs.Trigger, func(t *ros.Task, _ *std_srvs.TriggerRequest) *std_srvs.TriggerResponse {
		return &std_srvs.TriggerResponse{Success: m.manage(t, command{goal: lifecycle_msgs.StatePrimaryStateActive}, peers)}
	})
}

// manage applies a command to all the nodes, even if it fails for one, and reports whether it has succeeded for all.
func (m *Node) manage(t *ros.Task, c command, peers []peer) bool {
	for _, label := range c.transitions {
		m.lifecycle.Trigger(lifecycle_msgs.Transition{Label: label})
	}
	succeeded := m.lifecycle.State().ID == c.goal
	for _, p := range peers {
		if p.getState.Ready() && !p.apply(t, c) {
			succeeded = false
		}
	}
	return succeeded
}

func (p peer) apply(t *ros.Task, c command) bool {
	for _, label := range c.transitions {
		request := &lifecycle_msgs.ChangeStateRequest{Transition: lifecycle_msgs.Transition{Label: label}}
		if _, err := ros.Await(t, p.changeState.Call(request)); err != nil {
			return false
		}
	}
	response, err := ros.Await(t, p.getState.Call(&lifecycle_msgs.GetStateRequest{}))
	return err == nil && response.CurrentState.ID == c.goal
}
