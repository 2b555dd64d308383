package ros

import (
	"fmt"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/action_msgs"
)

// resultLifetime is how long the result of a finished goal is kept. It equals rcl's result timeout in Jazzy.
const resultLifetime = 10 * time.Second

// ServeAction creates an action server that accepts every goal, and runs execute for each in its own task.
// The goal succeeds if execute returns no error. With an error, the goal counts as canceled if a client
// requested that, and as aborted otherwise. To let a new goal preempt the last, take a [Slot] in execute.
//
// Two servers would both drive the robot. So unless a middleware joins the nodes, a second server keeps its node from starting.
func ServeAction[G, R, F msgs.Message](n *Node, name string, typ msgs.Action[G, R, F],
	execute func(t *Task, goal G, feedback func(F)) (R, error),
) {
	ServeActionIf(n, name, typ, func(G) bool { return true }, execute)
}

// ServeActionIf is [ServeAction] for a server that rejects the goals for which accept is false.
func ServeActionIf[G, R, F msgs.Message](n *Node, name string, typ msgs.Action[G, R, F], accept func(goal G) bool,
	execute func(t *Task, goal G, feedback func(F)) (R, error),
) {
	name = n.Resolve(name)
	if other := localServer(n, name+sendGoalService); other != nil {
		n.fail(fmt.Errorf("%s and %s both serve the action %s; leave one of them out", other.FullName(), n.FullName(), name))
		return
	}
	s := &actionServer[G, R, F]{
		node: n, accept: accept, execute: execute,
		status:   Advertise[*action_msgs.GoalStatusArray](n, name+statusTopic, LatchedQoS()),
		feedback: Advertise[*feedbackMessage[F]](n, name+feedbackTopic, DefaultQoS()),
	}
	serve(n, name+sendGoalService, typ.Name+"_SendGoal", DefaultQoS(), s.sendGoal)
	serve(n, name+getResultService, typ.Name+"_GetResult", DefaultQoS(), s.getResult)
	Serve(n, name+cancelGoalService, action_msgs.CancelGoal, s.cancel)
}

// localServer returns the node that serves a service within the process, or nil. On a middleware it is always nil,
// since a server that has died stays in the graph for a while.
func localServer(n *Node, service string) *Node {
	local, isLocal := n.transport.(*intraProcess)
	if !isLocal {
		return nil
	}
	local.guard.lock()
	defer local.guard.unlock()
	for _, e := range local.endpoints {
		if e.role == RoleServer && e.name == service {
			return e.node
		}
	}
	return nil
}

type actionServer[G, R, F msgs.Message] struct {
	node     *Node
	accept   func(G) bool
	execute  func(*Task, G, func(F)) (R, error)
	status   *Publisher[*action_msgs.GoalStatusArray]
	feedback *Publisher[*feedbackMessage[F]]
	goals    []*serverGoalHandle[R]
}

// serverGoalHandle is the server's record of an accepted goal.
type serverGoalHandle[R msgs.Message] struct {
	action_msgs.GoalStatus
	task    *Task
	result  Future[R]
	expired func() bool // set when the goal ends; reports whether resultLifetime has passed
}

// find drops expired goals, and returns the goal with the given id, or nil.
func (s *actionServer[G, R, F]) find(id goalID) *serverGoalHandle[R] {
	s.goals = slices.DeleteFunc(s.goals, func(g *serverGoalHandle[R]) bool { return g.result.Done() && g.expired() })
	for _, g := range s.goals {
		if g.GoalInfo.GoalID == id {
			return g
		}
	}
	return nil
}

func (s *actionServer[G, R, F]) sendGoal(request *sendGoalRequest[G], reply func(*sendGoalResponse[G])) {
	now := Stamp(s.node.ROSTime())
	if request.unsupported != "" {
		s.node.Log().Warn("rejecting a goal: " + request.unsupported)
	}
	accepted := request.unsupported == "" && s.find(request.id) == nil && s.accept(request.goal)
	// Clients drop feedback for goals that they do not know yet, so reply first.
	reply(&sendGoalResponse[G]{accepted, now})
	if !accepted {
		return
	}
	g := &serverGoalHandle[R]{}
	g.GoalInfo = action_msgs.GoalInfo{GoalID: request.id, Stamp: now}
	s.goals = append(s.goals, g)
	s.setStatus(g, action_msgs.GoalStatusStatusExecuting)
	g.task = s.node.Spawn(func(t *Task) {
		publishFeedback := func(f F) { s.feedback.Publish(&feedbackMessage[F]{request.id, f}) }
		result, err := s.execute(t, request.goal, publishFeedback)
		s.finish(g, result, err)
	})
	g.task.goal = request.id
}

func (s *actionServer[G, R, F]) finish(g *serverGoalHandle[R], result R, err error) {
	switch {
	case err == nil:
		s.setStatus(g, action_msgs.GoalStatusStatusSucceeded)
	case g.Status == action_msgs.GoalStatusStatusCanceling:
		s.setStatus(g, action_msgs.GoalStatusStatusCanceled)
	default:
		s.setStatus(g, action_msgs.GoalStatusStatusAborted)
	}
	if s.node.closed {
		// A restarted server would report the same status, which tells clients to send the goal again.
		g.Status = action_msgs.GoalStatusStatusUnknown
	}
	g.expired = s.node.peerTimeout(resultLifetime)
	g.result.Resolve(orBlank(result), nil)
}

// getResult defers its response until the goal has ended.
func (s *actionServer[G, R, F]) getResult(request *getResultRequest[R], reply func(*getResultResponse[R])) {
	g := s.find(request.id)
	if g == nil {
		reply(&getResultResponse[R]{action_msgs.GoalStatusStatusUnknown, blank[R]()})
		return
	}
	g.result.Then(func(result R, _ error) { reply(&getResultResponse[R]{g.Status, result}) })
}

// cancel follows ROS 2's cancel policy. It cancels the goal with the given id and the goals accepted
// at or before the given stamp, or all goals if the request has neither.
func (s *actionServer[G, R, F]) cancel(request *action_msgs.CancelGoalRequest) *action_msgs.CancelGoalResponse {
	id := request.GoalInfo.GoalID
	before := StampTime(request.GoalInfo.Stamp)
	byID := id != goalID{}
	byStamp := before != 0
	all := !byID && !byStamp
	response := &action_msgs.CancelGoalResponse{}
	for _, g := range s.goals {
		chosen := all || g.GoalInfo.GoalID == id || byStamp && StampTime(g.GoalInfo.Stamp) <= before
		if chosen && !g.result.Done() {
			s.setStatus(g, action_msgs.GoalStatusStatusCanceling)
			g.task.Cancel()
			response.GoalsCanceling = append(response.GoalsCanceling, g.GoalInfo)
		}
	}
	switch {
	case len(response.GoalsCanceling) > 0:
	case !byID:
		response.ReturnCode = action_msgs.CancelGoalResponseErrorRejected
	case s.find(id) == nil:
		response.ReturnCode = action_msgs.CancelGoalResponseErrorUnknownGoalID
	default:
		response.ReturnCode = action_msgs.CancelGoalResponseErrorGoalTerminated
	}
	return response
}

func (s *actionServer[G, R, F]) setStatus(g *serverGoalHandle[R], status int8) {
	g.Status = status
	list := make([]action_msgs.GoalStatus, len(s.goals))
	for i, other := range s.goals {
		list[i] = other.GoalStatus
	}
	s.status.Publish(&action_msgs.GoalStatusArray{StatusList: list})
}
