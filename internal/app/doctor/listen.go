package doctor

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/rosgraph_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/tf2_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

// observations is what arrived while the doctor listened.
type observations struct {
	scanTopic, tfTopic string
	scanCount          int
	scan               *sensor_msgs.LaserScan // the latest
	frames             tf.Buffer
	stamps             map[string]stamp // by source
	clock, firstClock  time.Duration
	clockCount         int
	lost               bool
	baseFrames         convert.Frames    // from the base node's parameters
	odometryFrames     convert.Frames    // from the odometry messages
	warnings           map[string]string // by diagnostic name

	simTimeNodes, wallTimeNodes []string // by the value of use_sim_time
}

// stamp is the time in a message's header, with the readings of /clock and the wall clock when it arrived.
type stamp struct{ header, clock, wall time.Duration }

// topicOf returns the topic on which the base node subscribes to a type, so that remappings are followed.
func (c *checker) topicOf(rosType string, latched bool, defaultTopic string) string {
	for _, end := range c.robot {
		baseSubscribes := end.Role == ros.RoleSubscription && path.Base(end.Node) == "base"
		if baseSubscribes && end.Type == rosType && end.QoS.TransientLocal == latched {
			return end.Name
		}
	}
	return c.node.Resolve(defaultTopic)
}

func (c *checker) listen() {
	n := c.node
	c.stamps = map[string]stamp{}
	c.scanTopic = c.topicOf(c.scan.ROSType(), false, "scan")
	ros.Subscribe(n, c.scanTopic, ros.SensorQoS(), func(m *sensor_msgs.LaserScan) {
		c.scanCount++
		c.scan = m
		c.recordStamp(c.scanTopic, m.Header)
	})
	ros.Subscribe(n, "/clock", ros.SensorQoS(), func(m *rosgraph_msgs.Clock) {
		c.clockCount++
		c.clock = ros.StampTime(m.Clock)
		if c.clockCount == 1 {
			c.firstClock = c.clock
		}
	})
	ros.Subscribe(n, "localized", ros.LatchedQoS(), func(m *std_msgs.Bool) { c.lost = !m.Data })
	c.listenForFrames()
	c.listenForWarnings()
	c.tfTopic = c.listenForTransforms(false, "/tf")
	c.listenForTransforms(true, "/tf_static")
	c.requestUseSimTime()
}

func (c *checker) recordStamp(source string, header std_msgs.Header) {
	c.stamps[source] = stamp{header: ros.StampTime(header.Stamp), clock: c.clock, wall: c.node.ROSTime()}
}

// listenForTransforms returns the topic that it subscribes to. Unlike tf.Listen, it keeps transforms of any clock.
func (c *checker) listenForTransforms(static bool, defaultTopic string) string {
	topic := c.topicOf(new(tf2_msgs.TFMessage).ROSType(), static, defaultTopic)
	qos := ros.QoS{BestEffort: !static, TransientLocal: static, Depth: 100}
	ros.Subscribe(c.node, topic, qos, func(m *tf2_msgs.TFMessage) {
		for _, t := range m.Transforms {
			c.frames.Add(t, static)
			if !static {
				c.recordStamp("the transform to "+t.ChildFrameID, t.Header)
			}
		}
	})
	return topic
}

func (c *checker) requestUseSimTime() {
	for _, node := range distinct(c.robot, nodeOf) {
		ros.NewClient(c.node, node+"/get_parameters", rcl_interfaces.GetParameters).
			Call(&rcl_interfaces.GetParametersRequest{Names: []string{"use_sim_time"}}).
			Then(func(r *rcl_interfaces.GetParametersResponse, err error) {
				switch {
				case err != nil || len(r.Values) != 1 || !c.needsTime(node):
				case r.Values[0].BoolValue:
					c.simTimeNodes = append(c.simTimeNodes, node)
				default:
					c.wallTimeNodes = append(c.wallTimeNodes, node)
				}
			})
	}
}

// needsTime reports whether a node's clock matters. It does not for a tool such as keyboard teleop.
func (c *checker) needsTime(node string) bool {
	return slices.ContainsFunc(c.robot, func(end ros.Endpoint) bool {
		publishesScans := end.Name == c.scanTopic && end.Role == ros.RolePublisher
		return end.Node == node && (publishesScans || end.Name == c.tfTopic || end.Name == "/clock")
	})
}

func (c *checker) simulated() bool { return len(c.simTimeNodes) > len(c.wallTimeNodes) }

// elapsed returns how much of the robot's time passed while the doctor listened.
func (c *checker) elapsed() time.Duration {
	if c.simulated() {
		return c.clock - c.firstClock
	}
	return listeningTime
}

func (c *checker) listenForWarnings() {
	c.warnings = map[string]string{}
	// All nodes may publish at the same moment.
	ros.Subscribe(c.node, "diagnostics", ros.QoS{BestEffort: true, Depth: 100}, func(m *diagnostic_msgs.DiagnosticArray) {
		for _, s := range m.Status {
			if s.Level == diagnostic_msgs.DiagnosticStatusWarn {
				c.warnings[s.Name] = s.Message
			}
		}
	})
}

func (c *checker) listWarnings() { c.Warnings = slices.Sorted(maps.Values(c.warnings)) }

// listenForFrames records the frames that the base node expects, and the frames that the odometry uses.
func (c *checker) listenForFrames() {
	c.baseFrames = convert.DefaultFrames()
	ros.NewClient(c.node, "base/get_parameters", rcl_interfaces.GetParameters).
		Call(&rcl_interfaces.GetParametersRequest{Names: []string{"odom_frame", "base_frame"}}).
		Then(func(r *rcl_interfaces.GetParametersResponse, err error) {
			if err == nil && len(r.Values) == 2 {
				c.baseFrames.Odom = cmp.Or(r.Values[0].StringValue, c.baseFrames.Odom)
				c.baseFrames.Base = cmp.Or(r.Values[1].StringValue, c.baseFrames.Base)
			}
		})
	topic := c.topicOf(new(nav_msgs.Odometry).ROSType(), false, "odom")
	ros.Subscribe(c.node, topic, ros.SensorQoS(), func(m *nav_msgs.Odometry) {
		c.odometryFrames = convert.Frames{Odom: m.Header.FrameID, Base: m.ChildFrameID}
	})
}
