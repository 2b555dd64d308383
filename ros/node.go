// Package ros is the client library that Wend's nodes are written against:
// topics, services, actions, parameters, timers and tasks.
//
// A node's callbacks and tasks run one at a time, so a node needs no locks.
// It starts no goroutines and never reads the wall clock. Except for
// [Node.Post], everything here must be called from a node's own callbacks or
// before its runtime runs. Nobody may change a message once it is published.
//
// Times are durations since the epoch of the node's clock.
package ros

import (
	"fmt"
	"hash/fnv"
	"log/slog"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"time"
)

// executor runs a node's functions one at a time.
type executor interface {
	now() time.Duration
	soon(f func())
	at(t time.Duration, f func())
	background(work, done func())
	post(f func()) // safe from any goroutine
}

// NodeOptions are what ROS 2 passes in --ros-args.
type NodeOptions struct {
	Namespace  string            // "/" if empty
	Remap      map[string]string // topic, service and action names
	Parameters *Overrides
	Logger     *slog.Logger // logs are dropped if nil
}

// Node is a named member of the graph.
type Node struct {
	name, namespace string
	remap           map[string]string
	exec            executor
	transport       transport
	log             *slog.Logger
	random          *rand.Rand
	overrides       *Overrides
	parameters      []*Parameter
	tasks           []*Task
	onClose         []func()
	closed          bool
}

var validNodeName = regexp.MustCompile(`^(/[A-Za-z_]\w*)+$`)

func newNode(name string, opts NodeOptions, exec executor, tr transport, seed uint64) (*Node, error) {
	n := &Node{
		name: name, namespace: path.Join("/", opts.Namespace), remap: map[string]string{},
		exec: exec, transport: tr, overrides: opts.Parameters, log: slog.New(slog.DiscardHandler),
	}
	if name == "" || strings.Contains(name, "/") || !validNodeName.MatchString(n.FullName()) {
		return nil, fmt.Errorf("node %q in %q: use letters, digits and underscores, and no digit first", name, n.namespace)
	}
	for from, to := range opts.Remap {
		n.remap[n.expand(from)] = n.expand(to)
	}
	if opts.Logger != nil {
		n.log = opts.Logger.With("node", name)
	}
	// A stream for each node keeps one node's draws from shifting another's.
	stream := fnv.New64a()
	stream.Write([]byte(n.FullName()))
	n.random = rand.New(rand.NewPCG(seed, stream.Sum64()))
	return n, nil
}

// FullName returns the node's name with its namespace, such as "/robot/base".
func (n *Node) FullName() string { return path.Join(n.namespace, n.name) }

// Now reads the node's clock.
func (n *Node) Now() time.Duration { return n.exec.now() }

// Log returns a logger that names the node and the time on its clock.
func (n *Node) Log() *slog.Logger { return n.log.With("t", n.Now().Round(time.Millisecond).Seconds()) }

// Rand returns the node's random numbers, which follow from the runtime's seed.
func (n *Node) Rand() *rand.Rand { return n.random }

// Post runs f as one of the node's callbacks. Any goroutine may call it.
func (n *Node) Post(f func()) { n.exec.post(n.whileOpen(f)) }

// Go runs work outside the node's callbacks, and then done as one of them.
// Work must touch nothing that the node may change meanwhile.
func (n *Node) Go(work, done func()) { n.exec.background(work, n.whileOpen(done)) }

// Close cancels the node's tasks, lets them unwind, and leaves the graph.
func (n *Node) Close() {
	if n.closed {
		return
	}
	n.closed = true
	for len(n.tasks) > 0 {
		n.tasks[0].abandon()
	}
	for _, f := range n.onClose {
		f()
	}
}

func (n *Node) whileOpen(f func()) func() {
	return func() {
		if !n.closed {
			f()
		}
	}
}

func (n *Node) expand(name string) string {
	if private, ok := strings.CutPrefix(name, "~"); ok {
		return path.Join(n.FullName(), private)
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join(n.namespace, name)
}

// resolve turns a relative, private or absolute name into the graph's name.
func (n *Node) resolve(name string) string {
	name = n.expand(name)
	if to, ok := n.remap[name]; ok {
		return to
	}
	return name
}
