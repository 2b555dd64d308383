// Package homeassistant is the node that shows a cleaning robot in Home Assistant, through MQTT discovery, and takes
// its commands. It publishes nothing on emergency_stop, so it cannot release the stop.
//
// Like the dashboard, it paces itself by the wall clock, so that a fast simulation does not flood the broker.
package homeassistant

import (
	"context"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nodes/homeassistant/internal/broker"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

const (
	refreshPeriod = 250 * time.Millisecond
	// settleTime lets the other nodes report before the first state goes out.
	settleTime = time.Second
	// closeTimeout is how long the node's end may wait for the broker.
	closeTimeout = 1500 * time.Millisecond
)

type bridge struct {
	identity
	node      *ros.Node
	link      *broker.Link
	robot     *robot
	commander *commander
	painter   *painter
	// buttons holds the discovery topics of the rooms' buttons that the broker has, even from an earlier start.
	buttons map[string]bool
}

// Start runs the node. It connects once its clock runs, so a dry run never does. Without the parameter mqtt it stays off.
func Start(n *ros.Node) error {
	p := params{Frames: convert.DefaultFrames(), Prefix: "homeassistant", PicturePeriod: 5}
	if err := n.Declare(&p); err != nil {
		return err
	}
	b := &bridge{identity: p.identity(n), node: n, robot: watchRobot(n), buttons: map[string]bool{}}
	b.commander = newCommander(n, b.robot)
	b.painter = newPainter(n, p, b.robot)
	if p.URL == "" {
		return nil
	}
	settings, err := p.Load()
	if err != nil {
		return err
	}
	b.link = broker.NewLink(settings, broker.Client{
		ID:           b.uniqueName(),
		Availability: b.topic(availabilityTopic),
		Filters:      []string{b.topic(commandTopics + "+"), b.birthTopic(), b.discoveryTopic(entity{component: button, object: "+"})},
		OnMessage:    func(m broker.Message) { b.post(m, time.Now()) },
		OnNews:       func(news string) { n.Post(func() { n.Log().Info(news) }) },
	})
	faults.Warn(n, func() map[string]string {
		trouble := b.link.Trouble()
		return map[string]string{trouble.Name: trouble.Message}
	})
	n.After(settleTime, b.connect)
	return nil
}

func (b *bridge) connect() {
	b.refresh()
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		b.link.Run(ctx)
	}()
	go b.keepRefreshing(ctx)
	b.node.OnClose(func() {
		cancel()
		select {
		case <-ended:
		case <-time.After(closeTimeout):
		}
	})
}

func (b *bridge) keepRefreshing(ctx context.Context) {
	for ticks := time.Tick(refreshPeriod); ; {
		select {
		case <-ticks:
			b.node.Post(b.refresh)
		case <-ctx.Done():
			return
		}
	}
}

func (b *bridge) post(m broker.Message, at time.Time) {
	b.node.Post(func() {
		kind, isCommand := strings.CutPrefix(m.Topic, b.topic(commandTopics))
		switch {
		case len(m.Payload) == 0: // Somebody has removed a retained message.
		case isCommand:
			b.commander.receive(kind, m, at)
		case m.Topic != b.birthTopic() && m.Stored:
			b.buttons[m.Topic] = true
		case m.Topic == b.birthTopic() && !m.Stored && string(m.Payload) == "online":
			b.link.Resend()
		}
	})
}

// refresh hands the link all that Home Assistant should know now. The link sends what has changed.
func (b *bridge) refresh() {
	b.robot.askMode()
	b.painter.paintIfDue()
	current := map[string]bool{}
	for _, e := range b.entities() {
		topic := b.discoveryTopic(e)
		current[topic] = true
		b.link.Retain(topic, b.describe(e))
		if e.component == button {
			b.buttons[topic] = true
		} else {
			b.link.Retain(b.topic(e.object), e.state)
		}
	}
	if !b.robot.knowsRooms {
		return // Removing a button for a moment would cost its settings in Home Assistant.
	}
	for topic := range b.buttons {
		if !current[topic] {
			b.link.Retain(topic, nil)
			delete(b.buttons, topic)
		}
	}
}
