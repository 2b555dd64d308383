package ros

import (
	"errors"
	"math/rand/v2"
	"sync"

	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// ErrNoMiddleware is what [Open] returns in a program that was built without one.
var ErrNoMiddleware = errors.New("this program was built without DDS; install cyclonedds-dev and run make build")

// Live runs nodes on the wall clock or on /clock, each on a goroutine of its
// own. Once a node has started, reach it only through [Node.Post].
type Live struct {
	// Seed gives each node's [Node.Rand]. It starts out random.
	Seed uint64

	join       func(*Node) (transport, error)
	middleware rmw.Middleware
	mutex      sync.Mutex
	loops      []*loop
}

// Open joins the ROS 2 graph that ROS's environment variables describe, on the
// program's [Transport]. A process can have one such runtime open at a time.
func Open() (*Live, error) {
	middleware, err := openMiddleware()
	if err != nil {
		return nil, err
	}
	join := func(n *Node) (transport, error) { return newWire(n, middleware) }
	return &Live{Seed: rand.Uint64(), join: join, middleware: middleware}, nil
}

// NewLive returns a runtime whose nodes hear only each other.
func NewLive() *Live {
	b := newBus()
	return &Live{Seed: rand.Uint64(), join: func(*Node) (transport, error) { return b, nil }}
}

// Start implements [Runtime].
func (l *Live) Start(name string, opts NodeOptions, start func(*Node) error) (*Node, error) {
	exec := newLoop()
	n, err := newNode(name, opts, exec, l.Seed)
	if err != nil {
		return nil, err
	}
	// A node that restarts with the same seed must not repeat its goals' ids.
	n.ids = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	tr, err := l.join(n)
	if err == nil {
		err = n.start(tr, opts, start)
	}
	if err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	exec.node, l.loops = n, append(l.loops, exec)
	go exec.run()
	return n, nil
}

// Close closes every node, and leaves the graph. None waits for another, so the wheels stop at once.
func (l *Live) Close() error {
	l.mutex.Lock()
	loops, middleware := l.loops, l.middleware
	l.loops, l.middleware = nil, nil
	l.mutex.Unlock()
	for _, exec := range loops {
		exec.node.Post(exec.node.Close)
	}
	for _, exec := range loops {
		<-exec.ended
	}
	if middleware == nil {
		return nil
	}
	return middleware.Close()
}
