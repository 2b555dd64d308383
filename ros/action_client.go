package ros

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/action_msgs"
)

// These errors end a goal, as do [ErrCanceled], [ErrTimeout] and [ErrUnavailable].
var (
	ErrRejected = errors.New("goal rejected")
	ErrAborted  = errors.New("goal aborted")
	// ErrLost is the [ErrAborted] of a server that died or restarted. The goal may be worth sending again.
	ErrLost = fmt.Errorf("%w: its server has gone", ErrAborted)
)

// actionServerTimeout is how long a client waits for a response or feedback about a goal.
const actionServerTimeout = 5 * time.Second

// ActionClient sends goals to one action.
type ActionClient[G, R, F msgs.Message] struct {
	node              *Node
	patience          time.Duration // for which a rejected goal is sent again
	sendGoal          *Client[*sendGoalRequest[G], *sendGoalResponse[G]]
	getResult         *Client[*getResultRequest[R], *getResultResponse[R]]
	cancel            *Client[*action_msgs.CancelGoalRequest, *action_msgs.CancelGoalResponse]
	feedbackCallbacks map[goalID]func(F)
}

// NewActionClient creates an action client.
func NewActionClient[G, R, F msgs.Message](n *Node, name string, typ msgs.Action[G, R, F]) *ActionClient[G, R, F] {
	name = n.Resolve(name)
	c := &ActionClient[G, R, F]{
		node:              n,
		feedbackCallbacks: map[goalID]func(F){},
		sendGoal: NewClient(n, name+sendGoalService,
			msgs.Service[*sendGoalRequest[G], *sendGoalResponse[G]]{Name: typ.Name + "_SendGoal"}),
		getResult: NewClient(n, name+getResultService,
			msgs.Service[*getResultRequest[R], *getResultResponse[R]]{Name: typ.Name + "_GetResult"}),
		cancel: NewClient(n, name+cancelGoalService, action_msgs.CancelGoal),
	}
	Subscribe(n, name+feedbackTopic, DefaultQoS(), func(m *feedbackMessage[F]) {
		if callback := c.feedbackCallbacks[m.id]; callback != nil {
			callback(m.feedback)
		}
	})
	return c
}

// RetryRejected makes the client send a rejected goal again each second, for up to a time, and returns the client.
// A managed node, such as Nav2's, offers its actions before it is active, and until then rejects each goal.
func (c *ActionClient[G, R, F]) RetryRejected(patience time.Duration) *ActionClient[G, R, F] {
	c.patience = patience
	return c
}

// Goal is the client's goal handle. It tracks a goal that was sent, and can cancel it.
type Goal[R msgs.Message] struct {
	result      Future[R]
	cancel      func()
	canceled    bool
	gotFeedback bool // whether feedback has arrived since the last check on the server
}

// maxGoalIDPrefix leaves enough random bytes to keep ids unique.
const maxGoalIDPrefix = 4

// PrefixGoalIDs makes the ids of the goals that the node sends begin with up to four given bytes.
// A server learns nothing else of who has sent a goal; see [Task.GoalID].
func (n *Node) PrefixGoalIDs(prefix string) { n.goalIDPrefix = prefix }

// Send sends a goal as soon as a server is available. The feedback callback may be nil.
func (c *ActionClient[G, R, F]) Send(goal G, feedback func(F)) *Goal[R] {
	g := &Goal[R]{}
	c.send(g, goal, feedback, c.patience)
	return g
}

func (c *ActionClient[G, R, F]) send(g *Goal[R], goal G, feedback func(F), patience time.Duration) {
	var id goalID
	binary.LittleEndian.PutUint64(id.UUID[:8], c.node.ids.Uint64())
	binary.LittleEndian.PutUint64(id.UUID[8:], c.node.ids.Uint64())
	copy(id.UUID[:maxGoalIDPrefix], c.node.goalIDPrefix)
	c.feedbackCallbacks[id] = func(f F) {
		g.gotFeedback = true
		if feedback != nil {
			feedback(f)
		}
	}
	g.result.Then(func(R, error) { delete(c.feedbackCallbacks, id) })

	var accepted Future[*sendGoalResponse[G]]
	sendCancel := func() {
		c.cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: action_msgs.GoalInfo{GoalID: id}})
	}
	g.cancel = func() { accepted.fail(ErrCanceled) } // This applies until the goal has been sent.
	c.sendGoal.call(&sendGoalRequest[G]{id: id, goal: goal}, &accepted, func() {
		g.cancel = func() {
			// Wait for the goal response, since a cancel request that overtook its goal would find nothing to cancel.
			accepted.Then(func(*sendGoalResponse[G], error) { sendCancel() })
			c.node.unlessDoneWithin(g.Done, actionServerTimeout, func() { g.fail(ErrTimeout) })
		}
		c.node.unlessDoneWithin(accepted.Done, actionServerTimeout, func() {
			sendCancel() // The server may have accepted the goal, with only its response lost.
			accepted.fail(ErrLost)
		})
	})
	accepted.Then(func(response *sendGoalResponse[G], err error) {
		switch {
		case err != nil:
			g.fail(err)
		case response.accepted:
			c.awaitResult(id, g)
		case patience > 0 && !g.canceled:
			g.cancel = func() { g.fail(ErrCanceled) }
			c.node.unlessDoneWithin(g.Done, time.Second, func() { c.send(g, goal, feedback, patience-time.Second) })
		default:
			g.fail(ErrRejected)
		}
	})
}

// awaitResult requests the goal's result, and repeats the request whenever feedback stops.
// A server that was killed and restarted gives no other sign that it has lost the goal.
func (c *ActionClient[G, R, F]) awaitResult(id goalID, g *Goal[R]) {
	var response Future[*getResultResponse[R]]
	response.Then(g.onResult)
	g.result.Then(func(R, error) { response.fail(ErrCanceled) })
	requestResult := func() { c.getResult.call(&getResultRequest[R]{id}, &response, func() {}) }
	var watchServer func()
	watchServer = func() {
		c.node.unlessDoneWithin(g.Done, actionServerTimeout, func() {
			if !g.gotFeedback {
				requestResult()
			}
			g.gotFeedback = false
			watchServer()
		})
	}
	requestResult()
	watchServer()
}

// CancelEarlier cancels all goals that the server has accepted until now, from any client.
func (c *ActionClient[G, R, F]) CancelEarlier() {
	// A zero stamp would mean all goals, including those that arrive before this request does.
	stamp := Stamp(max(c.node.ROSTime(), 1))
	c.cancel.Call(&action_msgs.CancelGoalRequest{GoalInfo: action_msgs.GoalInfo{Stamp: stamp}})
}

// Call sends a goal and waits for it, as [Goal.Wait] does.
func (c *ActionClient[G, R, F]) Call(t *Task, goal G, feedback func(F)) (R, error) {
	if err := t.Err(); err != nil {
		return blank[R](), err
	}
	return c.Send(goal, feedback).Wait(t)
}

func (g *Goal[R]) fail(err error) {
	if errors.Is(err, errServerLeft) {
		err = ErrLost
	}
	g.result.Resolve(blank[R](), err)
}

func (g *Goal[R]) onResult(response *getResultResponse[R], err error) {
	switch {
	case err != nil:
		g.fail(err)
	case response.status == action_msgs.GoalStatusStatusUnknown:
		g.fail(ErrLost)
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
		g.canceled = true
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
	awaitUninterrupted(t, &g.result)
	if !g.Done() {
		return blank[R](), t.Err()
	}
	return g.result.value, t.Err()
}

// WaitUnless is [Goal.Wait], but cancels the goal once a condition holds, which it checks twenty times a second.
func (g *Goal[R]) WaitUnless(t *Task, condition func() bool) (R, error) {
	finished := func() bool { return g.Done() || condition() }
	never := func() bool { return false }
	_ = t.poll(finished, never) // Wait returns the same error.
	g.Cancel()
	return g.Wait(t)
}
