// Package replay feeds a recording to Wend's code: a CARMEN log or a bag to offline SLAM, or a bag to any nodes in lockstep.
package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/format/rosbag"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	// maxSkew is by how much stamps may differ from the times of recording, before the stamps drive the clock instead.
	// They do if a simulation was recorded on the wall clock, or the robot on another computer.
	maxSkew = 500 * time.Millisecond
	// maxGap is the longest silence that is played out. The nodes' timers would take long to run through a wrong date.
	maxGap = time.Minute
)

// Player publishes a bag in lockstep.
type Player struct {
	Bag   *rosbag.Bag
	Notes recording.Notes
	// Frames are the robot's, as the bag's tf has them.
	Frames convert.Frames

	survey *survey
	topics map[string]string // the bag's topic for each name that nodes use
	static []geometry_msgs.TransformStamped
	clock  *source // whose stamps are the robot's time

	tfFromOdometry, scansOnly bool
}

// Open reads through a bag once, to find the robot in it. Remap has the bag's topic for names that the nodes use.
func Open(ctx context.Context, path string, remap map[string]string, scansOnly bool) (*Player, error) {
	bag, err := rosbag.Open(path)
	if err != nil {
		return nil, err
	}
	p := &Player{Bag: bag}
	p.survey, err = newSurvey(ctx, bag)
	if err != nil {
		return nil, err
	}
	p.Notes, err = recording.ReadNotes(bag.Metadata)
	if err == nil {
		err = p.wire(remap)
	}
	if err == nil {
		err = p.findFrames(scansOnly)
	}
	switch {
	case err != nil && len(bag.Warnings) > 0:
		return nil, fmt.Errorf("%s. As far as it goes, %w", bag.Warnings[0], err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Scans returns how many scans the bag has.
func (p *Player) Scans() int { return p.survey.sources[p.topics[scanTopic]].count }

// Has reports whether the bag has a topic, by the name that nodes use.
func (p *Player) Has(name string) bool { return p.survey.types[p.topics["/"+name]] != "" }

func (p *Player) followsStamps() bool { return p.clock.skew > maxSkew }

// NewGraph returns an empty graph whose stamps begin where the bag does.
func (p *Player) NewGraph() *ros.Lockstep {
	graph := ros.NewLockstep(p.Notes.Seed)
	switch {
	case p.Notes.Start != nil:
		graph.Epoch = time.Duration(*p.Notes.Start)
	case p.followsStamps():
		graph.Epoch = p.clock.firstStamp
	default:
		graph.Epoch = p.clock.firstTime
	}
	return graph
}

// playback is one pass of a player.
type playback struct {
	*Player
	graph     *ros.Lockstep
	node      *ros.Node
	outlets   map[string][]func(msgs.Message) // by the bag's topic
	publishTF func(msgs.Message)
	// localizes is true if one of the graph's nodes says where the robot is on the map.
	localizes bool
	scans     int
}

// Play publishes the bag to the nodes of a graph, except what they publish themselves. Each message of that kind goes to
// withheld, with its name. Progress gets the number of scans so far.
func (p *Player) Play(ctx context.Context, graph *ros.Lockstep, withheld func(string, msgs.Message), progress func(scans int)) error {
	node, err := graph.NewNode("player", ros.NodeOptions{NoRosout: true})
	if err != nil {
		return err
	}
	b := &playback{Player: p, graph: graph, node: node, outlets: map[string][]func(msgs.Message){}}
	b.connect(withheld)
	wanted := func(c *mcap.Channel) bool { return len(b.outlets[c.Topic]) > 0 && c.Type == p.survey.types[c.Topic] }
	err = p.Bag.Read(wanted, func(m mcap.Message) error {
		before := b.scans
		b.play(m)
		if b.scans > before {
			progress(b.scans)
		}
		return ctx.Err()
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (b *playback) connect(withheld func(string, msgs.Message)) {
	published := map[string]bool{}
	for _, e := range b.node.Graph() {
		published[e.Name] = published[e.Name] || e.Role == ros.RolePublisher
	}
	b.localizes = published["/localized"]
	transforms, _ := recording.TypeNamed(tfType)
	b.publishTF = transforms.Advertise(b.node, tfTopic, ros.DefaultQoS())
	// These come first, wherever the bag has them.
	transforms.Advertise(b.node, staticTopic, ros.LatchedQoS())(&tf2_msgs.TFMessage{Transforms: b.static})

	for _, name := range slices.Sorted(maps.Keys(b.topics)) {
		topic := b.topics[name]
		t, known := recording.TypeNamed(b.survey.types[topic])
		var outlet func(msgs.Message)
		switch {
		case !known || name == staticTopic || name == "/rosout":
			continue
		case name == tfTopic && t.Name == tfType:
			outlet = b.relayTF
		case published[name]:
			outlet = func(m msgs.Message) { withheld(name[1:], m) }
		default:
			outlet = t.Advertise(b.node, name, ros.LatchedQoS()) // This suits every subscription.
		}
		b.outlets[topic] = append(b.outlets[topic], outlet)
	}
}

// relayTF leaves out the transforms that something in the graph gives anew.
func (b *playback) relayTF(m msgs.Message) {
	kept := slices.DeleteFunc(slices.Clone(m.(*tf2_msgs.TFMessage).Transforms), func(t geometry_msgs.TransformStamped) bool {
		relocalized := b.localizes && t.ChildFrameID == b.Frames.Odom
		otherOdometry := (b.scansOnly || b.tfFromOdometry) && t.ChildFrameID == b.Frames.Base
		return relocalized || otherOdometry
	})
	if len(kept) > 0 {
		b.publishTF(&tf2_msgs.TFMessage{Transforms: kept})
	}
}

func (b *playback) play(recorded mcap.Message) {
	t, _ := recording.TypeNamed(recorded.Channel.Type)
	m := t.New()
	topic := recorded.Channel.Topic
	if !decode(recorded.Data, m) {
		b.Bag.Warn(fmt.Sprintf("%s: leaving out the messages on %s that are no %s", b.Bag.Path, topic, t.Name))
		return
	}
	now := recorded.Time
	if b.followsStamps() {
		now = b.clockStamp(m)
	}
	b.advance(now)
	if odometry, ok := m.(*nav_msgs.Odometry); ok && b.tfFromOdometry && topic == b.topics[odometryTopic] {
		transform := convert.TransformMsg(odometry.Header, odometry.ChildFrameID, convert.Pose(odometry.Pose.Pose))
		b.publishTF(&tf2_msgs.TFMessage{Transforms: []geometry_msgs.TransformStamped{transform}})
	}
	for _, outlet := range b.outlets[topic] {
		outlet(m)
	}
	b.graph.Run(0)
	if topic == b.topics[scanTopic] {
		b.scans++
	}
}

// advance runs the nodes up to a time of stamps. Time never goes back.
func (b *playback) advance(to time.Duration) {
	step := max(0, to-b.node.ROSTime())
	if step > maxGap {
		b.graph.Epoch += step - maxGap
		step = maxGap
	}
	b.graph.Run(step)
}

// clockStamp returns the stamp of a message of the clock's source, and 0 for any other.
func (b *playback) clockStamp(m msgs.Message) time.Duration {
	switch m := m.(type) {
	case *sensor_msgs.LaserScan:
		if b.scansOnly && m.Header.FrameID == b.clock.frame {
			return ros.StampTime(m.Header.Stamp)
		}
	case *nav_msgs.Odometry:
		if b.tfFromOdometry && m.ChildFrameID == b.clock.frame {
			return ros.StampTime(m.Header.Stamp)
		}
	case *tf2_msgs.TFMessage:
		for _, t := range m.Transforms {
			if t.ChildFrameID == b.clock.frame && t.Header.FrameID == b.clock.parent {
				return ros.StampTime(t.Header.Stamp)
			}
		}
	}
	return 0
}
