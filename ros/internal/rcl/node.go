//go:build rclgo

// Package rcl implements the rmw interface on the middleware of a ROS 2 installation, through rclgo.
package rcl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"github.com/wend-robotics/wend/ros/internal/rmw"
)

type middleware struct{ *rclgo.Context }

func checkSourced() error {
	if os.Getenv("AMENT_PREFIX_PATH") == "" {
		return errors.New("ROS 2 is not sourced; source install/setup.bash of the workspace that has Wend")
	}
	return nil
}

// Open creates a context, which reads ROS 2's environment variables.
func Open() (rmw.Middleware, error) {
	if err := checkSourced(); err != nil {
		return nil, err
	}
	// The ros package resolves names and does the logging, so rcl needs to do neither.
	args, _, err := rclgo.ParseArgs([]string{"--ros-args", "--disable-rosout-logs", "--disable-external-lib-logs"})
	if err != nil {
		return nil, brief(err)
	}
	c, err := rclgo.NewContextWithOpts(args, nil)
	return middleware{c}, brief(err)
}

// brief drops the stack trace that rclgo puts in an error.
func brief(err error) error {
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New("rcl: " + line)
}

type node struct {
	rcl  *rclgo.Node
	warn func(error)

	life    context.Context
	end     context.CancelFunc
	helpers sync.WaitGroup // goroutines that return once life is canceled
	pause   func()         // stops spinning, and returns when no callback runs any more
}

func (m middleware) NewNode(namespace, name string, warn func(error)) (rmw.Node, error) {
	made, err := m.Context.NewNode(name, namespace)
	if err != nil {
		return nil, brief(err)
	}
	n := &node{rcl: made, warn: warn, pause: func() {}}
	n.life, n.end = context.WithCancel(context.Background())
	return n, nil
}

// add calls create, which may also destroy an endpoint. The wait set of a spinning rclgo node is fixed,
// so the node stops spinning meanwhile.
func (n *node) add(create func() error) error {
	n.pause()
	err := create()
	spinning, stop := context.WithCancel(n.life)
	stopped := make(chan struct{})
	n.pause = func() { stop(); <-stopped }
	go func() {
		defer close(stopped)
		if err := n.rcl.Spin(spinning); spinning.Err() == nil {
			n.warn(fmt.Errorf("cannot receive any more: %w", brief(err)))
		}
	}()
	return brief(err)
}

func profile(q rmw.QoS) rclgo.QosProfile {
	p := rclgo.NewDefaultQosProfile()
	p.Depth, p.Lifespan = q.Depth, q.Lifespan
	if q.BestEffort {
		p.Reliability = rclgo.ReliabilityBestEffort
	}
	if q.TransientLocal {
		p.Durability = rclgo.DurabilityTransientLocal
	}
	return p
}

func (n *node) Advertise(c rmw.Channel) (rmw.Writer, error) {
	t, err := n.loadMessage(c.Type)
	if err != nil {
		return rmw.Writer{}, err
	}
	var publisher *rclgo.Publisher
	err = n.add(func() (err error) {
		publisher, err = n.rcl.NewPublisher(c.Name, t, &rclgo.PublisherOptions{Qos: profile(c.QoS)})
		return err
	})
	return rmw.Writer{Write: func(data []byte) error { return brief(publisher.PublishSerialized(data)) }}, err
}

func (n *node) Subscribe(c rmw.Channel, receive func([]byte)) (func() error, error) {
	t, err := n.loadMessage(c.Type)
	if err != nil {
		return nil, err
	}
	var subscription *rclgo.Subscription
	err = n.add(func() (err error) {
		subscription, err = n.rcl.NewSubscription(c.Name, t, &rclgo.SubscriptionOptions{Qos: profile(c.QoS)}, func(s *rclgo.Subscription) {
			// A publisher that leaves also wakes the subscription, with nothing to take.
			if data, _, err := s.TakeSerializedMessage(); err == nil {
				receive(data)
			}
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	// Close frees the C subscription, so it must not run while a wait set holds that.
	return func() error { return n.add(subscription.Close) }, nil
}

func (n *node) Close() error {
	n.end()
	n.pause()
	n.helpers.Wait()
	return brief(n.rcl.Close())
}
