// Package recording is the node that writes a robot's topics to an MCAP file, as "ros2 bag record" does.
package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/ros"
)

// queueDepth lets the disk stall for some seconds before a message is lost.
const queueDepth = 1000

// offeredQoS is how rosbag2 notes a publisher's profile, with the policies as numbers, which every distribution reads.
// A player publishes reliably, which suits any subscriber.
const offeredQoS = `- history: 1
  depth: %d
  reliability: 1
  durability: %d
  deadline: {sec: 0, nsec: 0}
  lifespan: {sec: 0, nsec: 0}
  liveliness: 1
  liveliness_lease_duration: {sec: 0, nsec: 0}
  avoid_ros_namespace_conventions: false`

// Recording is a file that is being written. It is complete once its node has closed.
type Recording struct {
	node   *ros.Node
	file   *os.File
	writer *mcap.Writer
	err    error
}

// CheckName returns an error unless a file can take a recording. It makes the file's folder.
func CheckName(file string, mayReplace bool) error {
	if filepath.Ext(file) != ".mcap" {
		return fmt.Errorf("%s: the name of a recording must end in .mcap", file)
	}
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return os.MkdirAll(filepath.Dir(file), 0o755)
	case err == nil && (info.IsDir() || !mayReplace):
		return fmt.Errorf("%s: this exists already; choose another name for the recording", file)
	}
	return err
}

// Start adds the recorder to a graph, with the options of the robot's own nodes.
func Start(runtime ros.Runtime, opts ros.NodeOptions, file string, notes Notes) (*Recording, error) {
	r := &Recording{}
	_, err := runtime.Start("recorder", opts, func(n *ros.Node) (err error) {
		var velocity struct {
			Stamped bool `param:"enable_stamped_cmd_vel" true_since:"kilted"`
		}
		if err := n.Declare(&velocity); err != nil {
			return err
		}
		r.node = n
		r.file, err = os.Create(file)
		if err != nil {
			return err
		}
		r.writer = mcap.NewWriter(r.file)
		n.OnClose(func() { r.err = cmp.Or(r.err, r.writer.Close(), r.file.Close()) })

		commands := streams[geometry_msgs.Twist](velocityTopics...)
		if velocity.Stamped {
			commands = streams[geometry_msgs.TwistStamped](velocityTopics...)
		}
		if _, inLockstep := runtime.(*ros.Lockstep); inLockstep {
			notes.Start = new(int64(n.ROSTime()))
		}
		notes.Namespace = path.Dir(n.FullName())
		notes.Remapped = r.subscribe(slices.Concat(recorded, notes.furtherSensors(), []topics{commands}))
		n.After(0, func() { r.awaitPublishers(optional) })
		return r.writeNotes(notes)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return r, nil
}

func (r *Recording) writeNotes(notes Notes) error {
	notes.Version = notesVersion
	text, err := yaml.Marshal(notes)
	if err != nil {
		return err
	}
	return r.writer.WriteMetadata(notesRecord, map[string]string{notesKey: string(text)})
}

// subscribe records each topic once. It returns the full names of those that are remapped.
func (r *Recording) subscribe(all []topics) (remapped map[string]string) {
	remapped = map[string]string{}
	taken := map[string]bool{}
	for _, t := range all {
		for _, name := range t.names {
			full := r.node.Resolve(name)
			if full != name && full != path.Join(path.Dir(r.node.FullName()), name) {
				remapped[name] = full
			}
			if !taken[full] {
				taken[full] = true
				r.record(t, name)
			}
		}
	}
	return remapped
}

// awaitPublishers records each of some single topics from when it is found in the graph.
func (r *Recording) awaitPublishers(waiting []topics) {
	const period = 3 * time.Second
	graph := r.node.Graph()
	var missing []topics
	for _, t := range waiting {
		name := r.node.Resolve(t.names[0])
		if slices.ContainsFunc(graph, func(e ros.Endpoint) bool { return e.Name == name && e.Role == ros.RolePublisher }) {
			r.record(t, t.names[0])
		} else {
			missing = append(missing, t)
		}
	}
	if missing != nil {
		r.node.After(period, func() { r.awaitPublishers(missing) })
	}
}

func (r *Recording) record(t topics, name string) {
	const transientLocal, volatile = 1, 2
	offered := fmt.Sprintf(offeredQoS, 10, volatile)
	if t.latched {
		offered = fmt.Sprintf(offeredQoS, 1, transientLocal)
	}
	if name == "/tf_static" { // Each of its publishers has a last message.
		offered = fmt.Sprintf(offeredQoS, 100, transientLocal)
	}
	channel := &mcap.Channel{
		Topic: r.node.Resolve(name), Type: t.Name, Definition: msgs.Definition(t.Name),
		Metadata: map[string]string{"offered_qos_profiles": offered, "topic_type_hash": msgs.TypeHash(t.Name)},
	}
	// A best-effort subscription suits any driver, and never holds one up.
	qos := ros.QoS{BestEffort: !t.latched, TransientLocal: t.latched, Depth: queueDepth}
	t.subscribe(r.node, name, qos, func(m msgs.Message) { r.write(channel, m) })
}

// write gives up at the first error, and leaves the robot to its work.
func (r *Recording) write(channel *mcap.Channel, m msgs.Message) {
	if r.err != nil {
		return
	}
	data, err := cdr.Marshal(m, cdr.Jazzy)
	if err == nil {
		err = r.writer.Write(mcap.Message{Channel: channel, Time: r.node.ROSTime(), Data: data})
	}
	if err != nil {
		r.err = err
		r.node.Log().Error("the recording ends here: " + err.Error())
	}
}

// Err returns why the recording is not whole. Call it after the node has closed. A nil recording has no error.
func (r *Recording) Err() error {
	if r == nil || r.err == nil {
		return nil
	}
	return fmt.Errorf("the recording is not whole: %w", r.err)
}
