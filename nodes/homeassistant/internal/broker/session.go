package broker

import (
	"context"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

const (
	online, offline = "online", "offline"

	// keepAlive and answerTimeout bound how long a dead connection goes unnoticed, and so how late a message can come.
	keepAlive     = 10 * time.Second
	answerTimeout = 10 * time.Second
	// goodbyeTimeout is how long a broker may take over the last message.
	goodbyeTimeout = 500 * time.Millisecond
	// maxPacket guards the robot's memory. A larger packet ends the connection.
	maxPacket = 4 << 20

	atLeastOnce        = 1
	version311         = 4
	subscriptionFailed = 0x80
)

// session is one connection.
type session struct {
	ctx          context.Context //nolint:containedctx // Its cause is why the connection has ended.
	end          context.CancelCauseFunc
	paho         mqtt.Client
	availability string
	failedLarge  bool
}

// connect asks for a clean session, so that the broker keeps no message for the time that the link is down.
func (l *Link) connect(ctx context.Context) (*session, error) {
	s := &session{availability: l.client.Availability}
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.paho = mqtt.NewClient(mqtt.NewClientOptions().
		AddBroker(l.settings.url().String()).SetTLSConfig(l.settings.tls).
		SetUsername(l.settings.user).SetPassword(l.settings.password).
		SetClientID(l.client.ID).SetProtocolVersion(version311).SetCleanSession(true).SetAutoReconnect(false).
		SetKeepAlive(keepAlive).SetPingTimeout(answerTimeout).SetConnectTimeout(answerTimeout).SetWriteTimeout(answerTimeout).
		SetMaxIncomingPacketSize(maxPacket).
		SetWill(s.availability, offline, atLeastOnce, true).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { s.end(err) }))
	connected := s.paho.Connect()
	<-connected.Done()
	err := connected.Error()
	if err == nil {
		err = s.subscribe(l.client)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) subscribe(c Client) error {
	filters := map[string]byte{}
	for _, filter := range c.Filters {
		filters[filter] = 0
	}
	token := s.paho.SubscribeMultiple(filters, func(_ mqtt.Client, m mqtt.Message) {
		c.OnMessage(Message{Topic: m.Topic(), Payload: m.Payload(), Stored: m.Retained()})
	})
	if err := s.await(token); err != nil {
		return err
	}
	for _, code := range token.(*mqtt.SubscribeToken).Result() {
		if code == subscriptionFailed {
			return errSubscription
		}
	}
	return nil
}

// publish returns once the broker has the message, so that nothing piles up before a slow one.
func (s *session) publish(topic string, payload []byte) error {
	return s.await(s.paho.Publish(topic, atLeastOnce, true, payload))
}

func (s *session) await(token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	case <-time.After(answerTimeout):
		return errNoAnswer
	}
}

// close says "offline" itself, because a broker drops the last will of a client that disconnects in good order.
func (s *session) close() {
	s.end(nil)
	if s.paho.IsConnectionOpen() {
		s.paho.Publish(s.availability, atLeastOnce, true, offline).WaitTimeout(goodbyeTimeout)
		s.paho.Disconnect(uint(goodbyeTimeout.Milliseconds()))
	}
}
