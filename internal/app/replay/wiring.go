package replay

// This file works out which of a bag's topics and frames are the robot's.

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/geom"
)

const (
	scanTopic, odometryTopic = "/scan", "/odom"
	tfTopic, staticTopic     = "/tf", "/tf_static"
)

// wire chooses the bag's topic for each name that the nodes use. They run without a namespace.
func (p *Player) wire(remap map[string]string) error {
	chosen := map[string]string{}
	for name, topic := range p.Notes.Remapped {
		chosen[path.Join("/", name)] = topic
	}
	for _, name := range slices.Sorted(maps.Keys(remap)) {
		topic := path.Join("/", remap[name])
		if p.survey.types[topic] == "" {
			return fmt.Errorf("there is no topic %s; %s", topic, p.survey.contents())
		}
		chosen[path.Join("/", name)] = topic
	}
	scan, err := p.chooseScan(chosen[scanTopic])
	if err != nil {
		return err
	}
	chosen[scanTopic] = scan

	// A topic within the robot's namespace goes before one of the same name outside.
	namespace := cmp.Or(p.Notes.Namespace, p.namespaceOf(scan))
	p.topics = map[string]string{}
	for topic := range p.survey.types {
		p.topics[topic] = topic
	}
	for topic := range p.survey.types {
		if name, inside := strings.CutPrefix(topic, namespace+"/"); inside {
			p.topics["/"+name] = topic
		}
	}
	maps.Copy(p.topics, chosen)
	if odometry := p.survey.sourcesOf(odometryType); p.topics[odometryTopic] == "" && len(odometry) == 1 {
		p.topics[odometryTopic] = odometry[0]
	}
	return nil
}

func (p *Player) chooseScan(asked string) (string, error) {
	scans := p.survey.sourcesOf(scanType)
	usual := path.Join("/", p.Notes.Namespace, scanTopic)
	switch {
	case asked != "" && !slices.Contains(scans, asked):
		return "", fmt.Errorf("%s has no LaserScan messages; %s", asked, p.survey.contents())
	case asked != "":
		return asked, nil
	case len(scans) == 0:
		return "", fmt.Errorf("it has no LaserScan messages; %s", p.survey.contents())
	case len(scans) == 1:
		return scans[0], nil
	case slices.Contains(scans, usual):
		return usual, nil
	}
	return "", fmt.Errorf("it has the scans %s; choose one with --scan", strings.Join(scans, ", "))
}

// namespaceOf returns the nearest namespace around a topic that has a robot's tf or odometry.
func (p *Player) namespaceOf(topic string) string {
	namespace := path.Dir(topic)
	for namespace != "/" && p.survey.types[namespace+tfTopic]+p.survey.types[namespace+odometryTopic] == "" {
		namespace = path.Dir(namespace)
	}
	return namespace
}

// findFrames follows tf from the lidar up to the odometry's frame. If tf has no odometry, the topic odom stands in.
// With scansOnly the robot's odometry stands still, and a lidar whose mount is unknown is at its centre.
func (p *Player) findFrames(scansOnly bool) error {
	static, moving := p.survey.links[p.topics[staticTopic]], p.survey.links[p.topics[tfTopic]]
	for _, frame := range slices.Sorted(maps.Keys(static)) {
		p.static = append(p.static, static[frame].first)
	}
	scans := p.survey.sources[p.topics[scanTopic]]
	p.clock = scans
	odometry := p.survey.sources[p.topics[odometryTopic]]

	chain := []string{scans.frame}
	var wheels *source
	for {
		frame := chain[len(chain)-1]
		l := cmp.Or(static[frame], moving[frame])
		if l == nil || l.parent == convert.MapFrame || slices.Contains(chain, l.parent) {
			break
		}
		if static[frame] == nil && isOdometryFrame(l.parent, odometry) {
			wheels = &l.source
			break
		}
		chain = append(chain, l.parent)
	}
	top := chain[len(chain)-1]
	switch {
	case scansOnly:
		p.Frames = convert.Frames{Odom: "still_odom", Base: top}
		p.static = slices.DeleteFunc(p.static, func(t geometry_msgs.TransformStamped) bool { return t.ChildFrameID == top })
		p.static = append(p.static, convert.TransformMsg(std_msgs.Header{FrameID: p.Frames.Odom}, top, geom.Pose{}))
		p.scansOnly = true
		return nil
	case wheels != nil:
		p.clock = wheels
	case odometry != nil && slices.Contains(chain, odometry.frame):
		p.clock = odometry
		p.tfFromOdometry = true
	default:
		return fmt.Errorf("its tf leads from the lidar only to %q, and not on to odometry; "+
			"record /tf and /tf_static too, or use \"wend slam --scans-only\"", top)
	}
	p.Frames = convert.Frames{Odom: p.clock.parent, Base: p.clock.frame}
	return nil
}

// isOdometryFrame goes by the topic odom, or else by the name that REP 105 gives.
func isOdometryFrame(frame string, odometry *source) bool {
	return odometry != nil && frame == odometry.parent || strings.Contains(strings.ToLower(frame), "odom")
}
