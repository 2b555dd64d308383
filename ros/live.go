package ros

import (
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// ErrNoMiddleware is returned by [Open] in a program that was built without a middleware.
var ErrNoMiddleware = errors.New("this program was built without DDS; install cyclonedds-dev and run make build")

// Live runs nodes on the wall clock or on /clock. Each node has a single-threaded executor on its
// own goroutine. Once a node has started, reach it only through [Node.Post].
type Live struct {
	// Seed seeds each node's [Node.Rand]. It is random by default.
	Seed uint64

	newTransport func(*Node) (transport, error)
	middleware   rmw.Middleware
	mutex        sync.Mutex
	executors    []*liveExecutor
}

// Open joins the ROS 2 graph that ROS's environment variables describe, on the
// program's [Transport]. A process can have one such runtime open at a time.
func Open() (*Live, error) {
	middleware, err := openMiddleware()
	if err != nil {
		return nil, err
	}
	return liveOn(middleware, newIntraProcess()), nil
}

// liveOn sends all messages through the middleware if local is nil.
func liveOn(middleware rmw.Middleware, local *intraProcess) *Live {
	var warned atomic.Bool
	newTransport := func(n *Node) (transport, error) {
		if warning := rmw.DistroWarning(); warning != "" && !warned.Swap(true) {
			n.deliver(func() { n.log.Warn(warning) })
		}
		remote, err := newRMWTransport(n, middleware)
		if err != nil || local == nil {
			return remote, err
		}
		return newHybridTransport(remote, local), nil
	}
	return &Live{Seed: rand.Uint64(), newTransport: newTransport, middleware: middleware}
}

// NewLive returns a runtime whose nodes communicate only with each other, within the process.
func NewLive() *Live {
	shared := newIntraProcess()
	return &Live{Seed: rand.Uint64(), newTransport: func(*Node) (transport, error) { return shared, nil }}
}

// Start implements [Runtime].
func (l *Live) Start(name string, opts NodeOptions, start func(*Node) error) (*Node, error) {
	if opts.Host != nil {
		return l.startOnHost(name, opts, start)
	}
	exec := newLiveExecutor()
	n, err := l.startOn(exec, name, opts, start)
	if err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	exec.node = n
	l.executors = append(l.executors, exec)
	go exec.spin()
	return n, nil
}

func (l *Live) startOn(exec *liveExecutor, name string, opts NodeOptions, start func(*Node) error) (*Node, error) {
	n, err := newNode(name, opts, exec, l.Seed)
	if err != nil {
		return nil, err
	}
	// A node that restarts with the same seed must not repeat its goal ids.
	n.ids = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	tr, err := l.newTransport(n)
	if err == nil {
		err = n.start(tr, opts, start)
	}
	if err != nil {
		return nil, err
	}
	return n, nil
}

func (l *Live) startOnHost(name string, opts NodeOptions, start func(*Node) error) (n *Node, err error) {
	exec, isLive := opts.Host.exec.(*liveExecutor)
	if !isLive {
		return nil, errors.New(name + ": its host is not a live node")
	}
	started := make(chan struct{})
	opts.Host.Post(func() {
		defer close(started)
		n, err = l.startOn(exec, name, opts, start)
		if err == nil {
			opts.Host.OnClose(n.Close)
		}
	})
	select {
	case <-started:
		return n, err
	case <-exec.ended:
		return nil, errors.New(name + ": its host has closed")
	}
}

// Close closes every node and leaves the graph. The nodes close concurrently, so the wheels stop at once.
func (l *Live) Close() error {
	l.mutex.Lock()
	executors, middleware := l.executors, l.middleware
	l.executors, l.middleware = nil, nil
	l.mutex.Unlock()
	for _, exec := range executors {
		exec.node.Post(exec.node.Close)
	}
	for _, exec := range executors {
		<-exec.ended
	}
	if middleware == nil {
		return nil
	}
	return middleware.Close()
}
