package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/format/rosbag"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	scanType     = "sensor_msgs/msg/LaserScan"
	tfType       = "tf2_msgs/msg/TFMessage"
	odometryType = "nav_msgs/msg/Odometry"
)

// survey is what a first pass through a bag finds.
type survey struct {
	types map[string]string // by topic
	// sources are the topics of scans and of odometry that have messages.
	sources map[string]*source
	// links has the transforms of each tf topic, by their child frames.
	links map[string]map[string]*link
}

// source is a series of stamped messages.
type source struct {
	parent, frame string // a scan has no parent
	count         int
	firstStamp    time.Duration
	firstTime     time.Duration // of recording
	// skew is the most by which the first or the last stamp differs from the time of its recording.
	firstSkew, skew time.Duration
}

func (s *source) add(stamp, recorded time.Duration) {
	if s.count == 0 {
		s.firstStamp, s.firstTime = stamp, recorded
		s.firstSkew = (stamp - recorded).Abs()
	}
	s.count++
	s.skew = max(s.firstSkew, (stamp - recorded).Abs())
}

type link struct {
	source
	first geometry_msgs.TransformStamped
}

// decode reads a message of any distribution. Of the types that are replayed, only Humble's Range differs from Jazzy's.
func decode(data []byte, m msgs.Message) bool {
	if cdr.Unmarshal(data, m, cdr.Jazzy) != nil && cdr.Unmarshal(data, m, cdr.Humble) != nil {
		return false
	}
	// A bag that was converted from ROS 1 may have a slash before its frames.
	trim := func(frames ...*string) {
		for _, frame := range frames {
			*frame = strings.TrimPrefix(*frame, "/")
		}
	}
	switch m := m.(type) {
	case *sensor_msgs.LaserScan:
		trim(&m.Header.FrameID)
	case *sensor_msgs.Imu:
		trim(&m.Header.FrameID)
	case *nav_msgs.Odometry:
		trim(&m.Header.FrameID, &m.ChildFrameID)
	case *tf2_msgs.TFMessage:
		for i := range m.Transforms {
			trim(&m.Transforms[i].Header.FrameID, &m.Transforms[i].ChildFrameID)
		}
	}
	return true
}

func newSurvey(ctx context.Context, bag *rosbag.Bag) (*survey, error) {
	s := &survey{types: map[string]string{}, sources: map[string]*source{}, links: map[string]map[string]*link{}}
	wanted := func(c *mcap.Channel) bool {
		s.types[c.Topic] = c.Type
		return c.Type == scanType || c.Type == tfType || c.Type == odometryType
	}
	return s, bag.Read(wanted, func(m mcap.Message) error {
		s.add(m)
		return ctx.Err()
	})
}

func (s *survey) add(m mcap.Message) {
	var scan sensor_msgs.LaserScan
	var odometry nav_msgs.Odometry
	var transforms tf2_msgs.TFMessage
	switch {
	case m.Channel.Type == scanType && decode(m.Data, &scan):
		s.source(m, "", scan.Header.FrameID).add(ros.StampTime(scan.Header.Stamp), m.Time)
	case m.Channel.Type == odometryType && decode(m.Data, &odometry):
		s.source(m, odometry.Header.FrameID, odometry.ChildFrameID).add(ros.StampTime(odometry.Header.Stamp), m.Time)
	case m.Channel.Type == tfType && decode(m.Data, &transforms):
		for _, t := range transforms.Transforms {
			s.link(m, t).add(ros.StampTime(t.Header.Stamp), m.Time)
		}
	}
}

func (s *survey) source(m mcap.Message, parent, frame string) *source {
	if s.sources[m.Channel.Topic] == nil {
		s.sources[m.Channel.Topic] = &source{parent: parent, frame: frame}
	}
	return s.sources[m.Channel.Topic]
}

func (s *survey) link(m mcap.Message, t geometry_msgs.TransformStamped) *link {
	if s.links[m.Channel.Topic] == nil {
		s.links[m.Channel.Topic] = map[string]*link{}
	}
	links := s.links[m.Channel.Topic]
	if links[t.ChildFrameID] == nil {
		links[t.ChildFrameID] = &link{source{parent: t.Header.FrameID, frame: t.ChildFrameID}, t}
	}
	return links[t.ChildFrameID]
}

// sourcesOf returns the topics of a type that have messages, in order.
func (s *survey) sourcesOf(rosType string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.sources)), func(topic string) bool { return s.types[topic] != rosType })
}

// contents lists the topics, for an error.
func (s *survey) contents() string {
	var topics []string
	for _, topic := range slices.Sorted(maps.Keys(s.types)) {
		rosType := s.types[topic]
		topics = append(topics, fmt.Sprintf("%s (%s)", topic, rosType[strings.LastIndex(rosType, "/")+1:]))
	}
	if topics == nil {
		return "it has no topics"
	}
	return "its topics are " + strings.Join(topics, ", ")
}
