// Package gz starts Gazebo, and talks to it over gz-transport.
//
// It speaks that protocol itself, as ZeroMQ on the loopback interface. The
// library's C interface cuts messages at a zero byte and has no services, and a
// C++ wrapper would have to be compiled against each user's installation.
package gz

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Client is a node of gz-transport. Any goroutine may use it.
type Client struct {
	ctx                context.Context //nolint:containedctx // it is the client's own lifetime
	partition, id      string
	topics, services   *discovery
	publisher, replies zmq4.Socket
	report             func(error)

	handlers sync.Map   // func(Message) by topic
	handling sync.Mutex // allows one handler at a time
	dialled  sync.Map   // the addresses of the publishers that this client is connected to
	calling  sync.Mutex // allows one service call at a time
	answers  chan [][]byte
}

var quiet = zmq4.WithLogger(log.New(io.Discard, "", 0))

// Join connects to a gz-transport partition until ctx is done. Any goroutine may call report with an error in receiving.
func Join(ctx context.Context, partition Partition, report func(error)) (*Client, error) {
	c := &Client{ctx: ctx, partition: partition.Name, id: rand.Text(), answers: make(chan [][]byte, 16)}
	c.report = func(err error) {
		if ctx.Err() == nil {
			report(err)
		}
	}
	c.publisher = zmq4.NewPub(ctx, quiet)
	c.replies = zmq4.NewRouter(ctx, quiet, zmq4.WithID([]byte(c.id)))
	context.AfterFunc(ctx, func() { _ = errors.Join(c.publisher.Close(), c.replies.Close()) })
	var topicErr, serviceErr error
	c.topics, topicErr = discover(ctx, partition.topics, c.id, c.report)
	c.services, serviceErr = discover(ctx, partition.services, c.id, c.report)
	err := errors.Join(topicErr, serviceErr, c.publisher.Listen(loopback+"0"), c.replies.Listen(loopback+"0"))
	if err != nil {
		return nil, fmt.Errorf("cannot join gz-transport on the loopback interface: %w", err)
	}
	go c.receiveAnswers()
	return c, nil
}

// receiveAnswers goes on after an error, since Gazebo makes that connection again by itself.
func (c *Client) receiveAnswers() {
	for c.ctx.Err() == nil {
		err := c.receive(c.replies, 6, func(frames [][]byte) { c.answers <- frames[3:] })
		if !errors.Is(err, io.EOF) {
			c.report(fmt.Errorf("cannot read a service's answer: %w", err))
		}
	}
}

// receive passes each message that has at least minFrames frames to use, until a connection ends.
func (c *Client) receive(s zmq4.Socket, minFrames int, use func([][]byte)) error {
	for {
		m, err := s.Recv()
		switch {
		case err != nil:
			return err
		case len(m.Frames) < minFrames:
			c.report(fmt.Errorf("dropped a message of %d frames, where %d belong", len(m.Frames), minFrames))
		default:
			use(m.Frames)
		}
	}
}

// dial connects to a publisher.
func (c *Client) dial(address string) (zmq4.Socket, error) {
	s := zmq4.NewSub(c.ctx, quiet)
	err := errors.Join(s.SetOption(zmq4.OptionSubscribe, c.qualified("/")), s.Dial(address))
	if err != nil {
		_ = s.Close()
		c.dialled.Delete(address) // The next advertisement brings another attempt.
		c.report(fmt.Errorf("cannot connect to a publisher: %w", err))
	}
	return s, err
}

// follow handles a publisher's messages. It connects again if the connection breaks, which ZeroMQ's Go version does not do.
func (c *Client) follow(s zmq4.Socket, address string) {
	for {
		broken := c.receive(s, 4, c.handle)
		_ = s.Close()
		if c.ctx.Err() != nil {
			return
		}
		var err error
		s, err = c.dial(address)
		if err != nil {
			return
		}
		c.report(fmt.Errorf("a connection broke, and was made again: %w", broken))
	}
}

func (c *Client) handle(frames [][]byte) {
	c.handling.Lock()
	defer c.handling.Unlock()
	if handle, wanted := c.handlers.Load(string(frames[0])); wanted {
		handle.(func(Message))(frames[2])
	}
}

func (c *Client) qualified(name string) string { return "@/" + c.partition + "@" + name }

func address(s zmq4.Socket) string { return "tcp://" + s.Addr().String() }

// Subscribe calls handle with each message of a topic. The handlers of all topics run
// one at a time. The channel is closed once a publisher advertises that topic.
func (c *Client) Subscribe(topic string, handle func(Message)) <-chan struct{} {
	advertised := make(chan struct{})
	once := sync.OnceFunc(func() { close(advertised) })
	c.handlers.Store(c.qualified(topic), handle)
	c.topics.watch(c.qualified(topic), func(o advertisement) {
		_, known := c.dialled.LoadOrStore(o.address, true)
		if !known {
			s, err := c.dial(o.address)
			if err != nil {
				return
			}
			go c.follow(s, o.address)
		}
		// Gazebo sends nothing until it is told of the subscriber.
		c.topics.send(c.topics.endpointMessage(connected, o, o.process))
		once()
	})
	return advertised
}

// Advertise returns a function that publishes on a topic. A kind is a name such as "Twist".
func (c *Client) Advertise(topic, kind string) func(Message) {
	o := advertisement{name: c.qualified(topic), address: address(c.publisher), detail: "gz.msgs." + kind}
	c.topics.repeat(c.topics.endpointMessage(advertise, o, "unused"))
	return func(m Message) { _ = c.publisher.SendMulti(frames(o.name, o.address, string(m), o.detail)) } // This only queues.
}

func frames(texts ...string) (m zmq4.Msg) {
	for _, text := range texts {
		m.Frames = append(m.Frames, []byte(text))
	}
	return m
}

// Greet is [Client.Call], repeated until it is answered, so the request must bear repeating. Make it the first call to a process.
// gz-transport connects back to a new caller, waits 100 ms, and drops its answer if that connection is not up by then.
func (c *Client) Greet(ctx context.Context, service, kind string, request Message) error {
	for patience := time.Second; ; patience *= 2 {
		attempt, cancel := context.WithTimeout(ctx, patience)
		err := c.Call(attempt, service, kind, request)
		overdue := attempt.Err() != nil
		cancel()
		if err == nil || !overdue || ctx.Err() != nil {
			return err
		}
	}
}

// Call waits for a service that answers with a Boolean, and calls it.
func (c *Client) Call(ctx context.Context, service, kind string, request Message) error {
	c.calling.Lock()
	defer c.calling.Unlock()
	id := rand.Text()
	found := make(chan advertisement, 1)
	once := new(sync.Once)
	c.services.watch(c.qualified(service), func(o advertisement) { once.Do(func() { found <- o }) })
	for {
		select {
		case o := <-found:
			dealer := zmq4.NewDealer(ctx, quiet)
			defer dealer.Close() //nolint:errcheck // the answer says whether the request arrived
			if err := dealer.Dial(o.address); err != nil {
				return err
			}
			call := frames(o.name, address(c.replies), c.id, c.id, id, string(request), "gz.msgs."+kind, "gz.msgs.Boolean")
			if err := dealer.SendMulti(call); err != nil {
				return err
			}
		case answer := <-c.answers:
			if string(answer[0]) != id {
				continue
			}
			if Message(answer[1]).Int(2) == 0 {
				return fmt.Errorf("%s said no", service)
			}
			return nil
		case <-ctx.Done():
			return fmt.Errorf("no answer from %s", service)
		}
	}
}
