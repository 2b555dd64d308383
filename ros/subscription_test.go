package ros_test

import (
	"strings"
	"testing"

	"github.com/wend-robotics/wend/ros"
)

// countSubscribers counts the subscriptions to /x, which is the topic of these tests.
func countSubscribers(n *ros.Node) (count int) {
	for _, e := range n.Graph() {
		if e.Role == ros.RoleSubscription && e.Name == "/x" {
			count++
		}
	}
	return count
}

func TestCloseEndsOnlyThatSubscription(t *testing.T) {
	onEveryTransport(t, func(h harness) {
		h.runScript(func(n *ros.Node, t *ros.Task) {
			publisher := ros.Advertise[*text](n, "x", ros.DefaultQoS())
			got := ""
			subscription := ros.NewSubscription(n, "x", ros.DefaultQoS(), func(m *text) { got += m.Data })
			other := collect(n, "x", ros.DefaultQoS())
			h.expect(t, "two subscribers", func() bool { return countSubscribers(n) == 2 })
			publisher.Publish(&text{Data: "a"})
			h.expect(t, "the first message", func() bool { return got == "a" })

			// The task does not wait here, so "b" is still queued when the subscription closes.
			publisher.Publish(&text{Data: "b"})
			subscription.Close()
			subscription.Close()
			publisher.Publish(&text{Data: "c"})
			h.expect(t, "the other subscription's messages", func() bool { return *other == "abc" })
			h.expect(t, "one subscriber", func() bool { return countSubscribers(n) == 1 })
			if got != "a" {
				h.Errorf("the closed subscription got %q", got)
			}
		})
	})
}

func TestCloseFromTheCallbackDropsQueuedMessages(t *testing.T) {
	qos := ros.QoS{TransientLocal: true, Depth: 3}
	onEveryTransport(t, func(h harness) {
		h.start("talker", ros.NodeOptions{}, func(n *ros.Node) {
			publisher := ros.Advertise[*text](n, "x", qos)
			for _, letter := range []string{"a", "b", "c"} {
				publisher.Publish(&text{Data: letter})
			}
		})
		h.runScript(func(n *ros.Node, t *ros.Task) {
			got := ""
			var subscription *ros.Subscription
			subscription = ros.NewSubscription(n, "x", qos, func(m *text) {
				got += m.Data
				subscription.Close()
			})
			h.expect(t, "a message", func() bool { return got != "" })
			h.expect(t, "no subscriber", func() bool { return countSubscribers(n) == 0 })

			later := collect(n, "x", qos)
			h.expect(t, "a new subscription's messages", func() bool { return *later == "abc" })
			if got != "a" {
				h.Errorf("the closed subscription got %q", got)
			}
		})
	})
}

func TestCloseDuringAndAfterTheNodesShutdown(t *testing.T) {
	onEveryTransport(t, func(h harness) {
		var after *ros.Subscription
		listener := h.start("listener", ros.NodeOptions{}, func(n *ros.Node) {
			during := ros.NewSubscription(n, "x", ros.DefaultQoS(), func(*text) {})
			n.OnClose(during.Close)
			after = ros.NewSubscription(n, "x", ros.DefaultQoS(), func(*text) {})
		})
		h.runScript(func(n *ros.Node, t *ros.Task) {
			h.expect(t, "two subscribers", func() bool { return countSubscribers(n) == 2 })
			closed := false
			listener.Post(func() {
				listener.Close()
				after.Close()
				n.Post(func() { closed = true })
			})
			h.expect(t, "no subscriber", func() bool { return closed && countSubscribers(n) == 0 })
		})
	})
}

func TestPolledMessagesWaitUntilAskedForOrHalfTheHistoryIsTaken(t *testing.T) {
	onEveryTransport(t, func(h harness) {
		h.runScript(func(n *ros.Node, t *ros.Task) {
			qos := ros.QoS{Depth: 6}
			publisher := ros.Advertise[*text](n, "x", qos)
			got := ""
			subscription := ros.NewSubscription(n, "x", qos, func(m *text) { got += m.Data })
			subscription.SetPolled(true)
			other := collect(n, "x", qos)
			h.expect(t, "two subscribers", func() bool { return countSubscribers(n) == 2 })
			send := func(letters string) {
				for _, letter := range letters {
					publisher.Publish(&text{Data: string(letter)})
				}
				h.expect(t, "the other subscription's messages", func() bool { return strings.HasSuffix(*other, letters) })
			}

			send("abc")
			if got != "" {
				h.Errorf("got %q without asking", got)
			}
			h.expect(t, "the waiting messages", func() bool {
				subscription.Poll()
				return got == "abc"
			})
			send("defg")
			h.expect(t, "messages before they overflow", func() bool { return got == "abcdefg" })
			send("h")
			subscription.SetPolled(false)
			send("i")
			h.expect(t, "every message again", func() bool { return got == "abcdefghi" })
		})
	})
}
