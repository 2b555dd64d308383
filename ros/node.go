// Package ros is the ROS 2 client library that Wend's nodes are written against, as others are
// against rclcpp or rclpy. It has topics, services, actions, parameters, timers and tasks. The same
// node runs in [Lockstep] on virtual time, and [Live] in a ROS 2 graph.
//
// The executor runs a node's callbacks and tasks one at a time, like rclcpp's single-threaded
// executor, so a node needs no locks. A node starts no goroutines and never reads the wall clock.
// Except for [Node.Post], everything here must be called from the node's own callbacks or while it
// starts. A message must not be changed once it is published.
//
// These are the counterparts of rclcpp's names:
//
//	create_publisher              Advertise
//	create_subscription           Subscribe, NewSubscription
//	create_service                Serve
//	create_client                 NewClient
//	create_timer                  Node.Every, Node.After
//	declare_parameter             Node.Declare
//	rclcpp_action::create_server  ServeAction
//	rclcpp_action::create_client  NewActionClient
//	ClientGoalHandle              Goal
//	LifecycleNode                 Lifecycle
//	SensorDataQoS                 SensorQoS
//	spin                          Spin, Lockstep.Run
package ros

import (
	"cmp"
	"hash/fnv"
	"io"
	"log/slog"
	"math/rand/v2"
	"path"
	"time"
)

// Runtime is [Lockstep] or [Live].
type Runtime interface {
	// Start adds a node and calls start to set it up. If that fails, the node is closed.
	Start(name string, opts NodeOptions, start func(*Node) error) (*Node, error)
}

// executor runs a node's callbacks one at a time.
type executor interface {
	now() time.Duration
	rosTime() time.Duration
	wallTime() time.Duration
	// setTimeSource puts the node on the wall clock or on /clock, as its parameters say.
	setTimeSource(*Node, *clockParams)
	// enqueue runs f after the callbacks that are already waiting.
	enqueue(f func())
	// schedule runs f when now reaches t.
	schedule(t time.Duration, f func())
	// background runs work outside the callbacks, and then done as a callback.
	background(work, done func())
	// deliver is enqueue for use by a transport.
	deliver(f func())
	// post is enqueue for use by any goroutine.
	post(f func())
}

// NodeOptions are what ROS 2 passes in --ros-args; see [ParseArgs].
type NodeOptions struct {
	Namespace string // "/" if empty
	// Remap holds remapping rules for the names of topics, services and actions. The keys __node and __ns
	// set the node's name and namespace. The prefix "NODE:" limits a key to that node.
	// Of the rules that match a name, the first on the command line wins, as in ROS 2. Rules that a program
	// adds come after those, and among them one that is limited to the node wins.
	Remap      map[string]string
	remapOrder []string // the keys of Remap that came from a command line
	Parameters *Overrides

	Console io.Writer // receives one line for each log entry, if not nil
	// LogLevels holds the lowest level to log, by logger name; "" stands for all others. The default is info.
	LogLevels map[string]slog.Level
	NoRosout  bool

	// ServeClock makes a live node with use_sim_time publish /clock, unless another node does.
	// The parameter real_time_factor sets the clock's speed.
	ServeClock bool
	// Host, if set, is a node whose executor and clock this one shares, so that the two can share data. It closes with its host.
	Host *Node
}

// Node is a node of the ROS 2 graph.
type Node struct {
	name, namespace string
	remap           map[string]string
	exec            executor
	transport       transport
	log             *slog.Logger
	random, ids     *rand.Rand
	goalIDPrefix    string
	params          parameterSet
	tasks           []*Task
	onClose         []func()
	startErr        error // the first failure to create an endpoint
	started, closed bool
}

func newNode(name string, opts NodeOptions, exec executor, seed uint64) (*Node, error) {
	n := &Node{exec: exec, params: parameterSet{overrides: opts.Parameters}}
	if err := n.setName(name, opts); err != nil {
		return nil, err
	}
	// Each node has its own random stream, so that one node's draws do not shift another's.
	stream := fnv.New64a()
	stream.Write([]byte(n.FullName()))
	n.random = rand.New(rand.NewPCG(seed, stream.Sum64()))
	n.ids = n.random
	return n, nil
}

// start creates the logger and the time source, calls setUp, and then offers the parameter services.
func (n *Node) start(tr transport, opts NodeOptions, setUp func(*Node) error) error {
	n.transport = tr
	n.openLog(opts)
	err := n.declareClock(opts.ServeClock)
	if err == nil {
		err = setUp(n)
	}
	if err == nil {
		n.serveParameters()
	}
	err = cmp.Or(err, n.startErr)
	if err != nil {
		n.Close()
	}
	n.started = true
	return err
}

// fail keeps the node from starting, or logs err if it is too late for that.
func (n *Node) fail(err error) {
	if n.started {
		n.log.Error(err.Error())
	}
	n.startErr = cmp.Or(n.startErr, err)
}

// FullName returns the node's name with its namespace, such as "/robot/base".
func (n *Node) FullName() string { return path.Join(n.namespace, n.name) }

// Now reads the steady clock that drives the node's timers. The clock starts at zero and
// pauses while /clock does, but never goes back.
func (n *Node) Now() time.Duration { return n.exec.now() }

// ROSTime returns the time for stamps: that of /clock, or the time since 1970.
// It can jump. In lockstep it is [Lockstep.Epoch] plus [Node.Now].
func (n *Node) ROSTime() time.Duration { return n.exec.rosTime() }

// Log returns the node's logger, which writes to its console and to /rosout.
func (n *Node) Log() *slog.Logger { return n.log }

// Rand returns the node's random generator, which is seeded from the runtime's seed and the node's name.
func (n *Node) Rand() *rand.Rand { return n.random }

// Post runs f as one of the node's callbacks. Any goroutine may call it.
func (n *Node) Post(f func()) { n.exec.post(n.whileOpen(f)) }

// Go runs work on a background goroutine, and then done as one of the node's callbacks.
// Work must not touch anything that the node may change meanwhile.
func (n *Node) Go(work, done func()) { n.exec.background(work, n.whileOpen(done)) }

// OnClose registers f to be called when the node closes, while the node can still publish.
func (n *Node) OnClose(f func()) { n.onClose = append(n.onClose, f) }

// Closed reports whether the node has begun to close. A canceled task can use it to tell shutdown from other causes.
func (n *Node) Closed() bool { return n.closed }

// Close cancels the node's tasks, lets them unwind, and leaves the graph.
func (n *Node) Close() {
	if n.closed {
		return
	}
	n.closed = true
	for len(n.tasks) > 0 {
		n.tasks[0].terminate()
	}
	for _, f := range n.onClose {
		f()
	}
	n.transport.leave(n)
}

func (n *Node) deliver(f func()) { n.exec.deliver(n.whileOpen(f)) }

// whileOpen returns a function that calls f unless the node has closed.
func (n *Node) whileOpen(f func()) func() {
	return func() {
		if !n.closed {
			f()
		}
	}
}
