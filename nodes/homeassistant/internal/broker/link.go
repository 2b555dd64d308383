// Package broker keeps a set of retained messages on an MQTT broker, and passes on what it has subscribed to.
// It has goroutines of its own, so that no broker can hold up a node.
package broker

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	firstRetry = 500 * time.Millisecond
	lastRetry  = 15 * time.Second
	// A connection that has lasted for steadyAfter clears all suspicion.
	steadyAfter = time.Minute
	// maxDrops is how many connections in a row may end early before a cause is suspected.
	maxDrops = 3
)

// Message is what has come on a subscription.
type Message struct {
	Topic   string
	Payload []byte
	// Stored is true if the broker had retained the message from before the connection, so that it may be of any age.
	Stored bool
}

// Client describes one user of a broker. Its functions are called on the link's goroutines, and must not wait.
type Client struct {
	ID string
	// Availability is the topic that says "online" while the link is up, and "offline" after it has ended in any way.
	Availability string
	Filters      []string
	OnMessage    func(Message)
	// OnNews is told in a sentence of each connection that is made or lost.
	OnNews func(string)
}

// Link is a connection that is made anew whenever it fails. Any goroutine may use it.
type Link struct {
	outbox
	settings Settings
	client   Client
	trouble  atomic.Value // of Trouble

	// Only the link's goroutine uses the remaining fields.
	drops      int // connections in a row that have ended early
	largeDrops int // those in a row that have ended while a large message was sent
}

// NewLink returns a link that is not connected yet.
func NewLink(s Settings, c Client) *Link {
	return &Link{outbox: outbox{changed: make(chan struct{}, 1)}, settings: s, client: c}
}

// Trouble returns what is wrong now.
func (l *Link) Trouble() Trouble {
	trouble, _ := l.trouble.Load().(Trouble)
	return trouble
}

// Run keeps the link up until ctx is done. It does without Paho's own reconnection, which would send outdated messages.
func (l *Link) Run(ctx context.Context) {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		s, err := l.connect(ctx)
		if err != nil {
			l.drops = 0
			l.trouble.Store(l.settings.explain(err))
		} else {
			l.use(ctx, s)
		}
		if err == nil && l.drops < maxDrops {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// use publishes on a session until it ends.
func (l *Link) use(ctx context.Context, s *session) {
	defer s.close()
	if l.drops < maxDrops {
		l.trouble.Store(Trouble{})
		l.client.OnNews("connected to the MQTT broker at " + l.settings.address + " as " + l.client.ID)
	}
	err := l.mirror(s)
	if ctx.Err() != nil {
		return
	}
	if l.drops < maxDrops {
		l.client.OnNews(fmt.Sprintf("lost the MQTT broker at %s: %v", l.settings.address, err))
	}
	if s.failedLarge {
		l.largeDrops++
		return
	}
	l.largeDrops = 0
	l.drops++
	if l.drops >= maxDrops {
		l.trouble.Store(l.settings.trouble("dropped", "keeps closing the connection; if there is another robot, give each its own --mqtt-id"))
	}
}

// mirror publishes the whole outbox, and then each change. It returns why the session has ended.
func (l *Link) mirror(s *session) error {
	l.Resend()
	err := l.flush(s)
	if err == nil {
		err = s.publish(l.client.Availability, []byte(online)) // This comes last, so that no outdated state is shown.
	}
	steady := time.After(steadyAfter)
	for err == nil {
		select {
		case <-l.changed:
			err = l.flush(s)
		case <-steady:
			if l.drops >= maxDrops {
				l.trouble.Store(Trouble{})
			}
			l.drops = 0
		case <-s.ctx.Done():
			err = context.Cause(s.ctx)
		}
	}
	return err
}

// flush leaves out large messages once they have ended several connections. A broker has no other way to refuse one.
func (l *Link) flush(s *session) error {
	const largeSize = 2048
	for _, e := range l.takeDue() {
		large := len(e.payload) > largeSize
		if large && l.largeDrops >= maxDrops {
			message := fmt.Sprintf("the MQTT broker at %s hangs up on %s, so that is left out; raise its limit on a packet's size",
				l.settings.address, e.topic)
			l.trouble.Store(Trouble{"too_large", message})
			continue
		}
		err := s.publish(e.topic, e.payload)
		if err != nil {
			s.failedLarge = large
			return err
		}
		if large {
			l.largeDrops = 0
		}
	}
	return nil
}
