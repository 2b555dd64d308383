package ros

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/action_msgs"
)

// Ways in which a goal fails, besides [ErrCanceled] and [ErrUnavailable].
var (
	ErrRejected = errors.New("goal rejected")
	ErrAborted  = errors.New("goal aborted")
)

// cancelPatience bounds the wait for a server that ignores a cancel request.
const cancelPatience = 5 * time.Second

// ActionClient sends goals to one action.
type ActionClient[G, R, F msgs.Message] struct {
	node      *Node
	rosType   string
	sendGoal  *Client[sendGoalRequest[G], sendGoalResponse]
	getResult *Client[getResultRequest, getResultResponse[R]]
	cancel    *Client[*action_msgs.CancelGoalRequest, *action_msgs.CancelGoalResponse]
	listeners map[goalID]func(F)
}

// NewActionClient creates an action client.
func NewActionClient[G, R, F msgs.Message](n *Node, name string, typ msgs.Action[G, R, F]) *ActionClient[G, R, F] {
	name = n.resolve(name)
	c := &ActionClient[G, R, F]{
		node: n, rosType: typ.Name, listeners: map[goalID]func(F){},
		sendGoal: NewClient(n, name+sendGoalService,
			msgs.Service[sendGoalRequest[G], sendGoalResponse]{Name: typ.Name + "_SendGoal"}),
		getResult: NewClient(n, name+getResultService,
			msgs.Service[getResultRequest, getResultResponse[R]]{Name: typ.Name + "_GetResult"}),
		cancel: NewClient(n, name+cancelGoalService, action_msgs.CancelGoal),
	}
	subscribe(n.endpoint(name+feedbackTopic, typ.Name+"_FeedbackMessage", DefaultQoS()), func(m feedbackMessage[F]) {
		if listen := c.listeners[m.id]; listen != nil {
			listen(m.feedback)
		}
	})
	return c
}

// Goal is a goal that was sent.
type Goal[R msgs.Message] struct {
	result Future[R]
	cancel func()
}

// Send sends a goal. Feedback may be nil.
func (c *ActionClient[G, R, F]) Send(goal G, feedback func(F)) *Goal[R] {
	var id goalID
	binary.LittleEndian.PutUint64(id.UUID[:8], c.node.random.Uint64())
	binary.LittleEndian.PutUint64(id.UUID[8:], c.node.random.Uint64())
	c.listeners[id] = feedback

	g := &Goal[R]{}
	g.result.Then(func(R, error) { delete(c.listeners, id) })
	accepted := c.sendGoal.Call(sendGoalRequest[G]{envelope{c.rosType + "_SendGoal_Request"}, id, goal})
	accepted.Then(func(response sendGoalResponse, err error) {
		switch {
		case err != nil:
			g.result.Resolve(blank[R](), err)
		case !response.accepted:
			g.result.Resolve(blank[R](), ErrRejected)
		default:
			c.getResult.Call(getResultRequest{envelope{c.rosType + "_GetResult_Request"}, id}).Then(g.end)
		}
	})
	g.cancel = func() {
		// A request that overtook its goal would find nothing to cancel.
		accepted.Then(func(sendGoalResponse, error) {
			c.cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: action_msgs.GoalInfo{GoalID: id}})
		})
		c.node.After(cancelPatience, func() { g.result.Resolve(blank[R](), ErrTimeout) })
	}
	return g
}

// Call sends a goal and waits for it, as [Goal.Wait] does.
func (c *ActionClient[G, R, F]) Call(t *Task, goal G, feedback func(F)) (R, error) {
	if err := t.Err(); err != nil {
		return blank[R](), err
	}
	return c.Send(goal, feedback).Wait(t)
}

func (g *Goal[R]) end(response getResultResponse[R], err error) {
	switch {
	case err != nil:
		g.result.Resolve(blank[R](), err)
	case response.status == action_msgs.GoalStatusStatusSucceeded:
		g.result.Resolve(response.result, nil)
	case response.status == action_msgs.GoalStatusStatusCanceled:
		g.result.Resolve(response.result, ErrCanceled)
	default:
		g.result.Resolve(response.result, ErrAborted)
	}
}

// Done reports whether the goal has ended.
func (g *Goal[R]) Done() bool { return g.result.Done() }

// Cancel asks the server to stop, unless the goal has ended.
func (g *Goal[R]) Cancel() {
	if !g.Done() {
		g.cancel()
	}
}

// Wait returns the goal's result, which is never nil, and an error unless the
// goal succeeded. If t is canceled, Wait cancels the goal and waits for its
// end, so that no motion outlives the task that asked for it.
func (g *Goal[R]) Wait(t *Task) (R, error) {
	result, err := Await(t, &g.result)
	if t.Err() == nil {
		return result, err
	}
	g.Cancel()
	outlast(t, &g.result)
	if !g.Done() {
		return blank[R](), ErrCanceled
	}
	return g.result.value, ErrCanceled
}
