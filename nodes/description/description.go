// Package description is the node that publishes the robot's URDF and the
// frames of its parts, as robot_state_publisher does.
package description

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/body"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/energy"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/model"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

type params struct {
	model.Params
	drive.Body
	Mass        float64       `param:"mass" range:"0.1 500" doc:"kg"`
	WheelRadius float64       `param:"wheel_radius" range:"0.01 0.5" doc:"m"`
	Infrared    body.Infrared `param:"infrared"`
}

// Start runs the node.
func Start(n *ros.Node) error {
	p := params{
		Params: model.Defaults(), Body: drive.Vacuum(), Mass: energy.Vacuum().Mass,
		WheelRadius: body.DefaultWheelRadius, Infrared: body.DefaultInfrared(),
	}
	if err := n.Declare(&p); err != nil {
		return err
	}
	text, err := model.Robot(p).Text()
	if err != nil {
		return err
	}
	joints, err := parseJoints(text)
	if err != nil {
		return fmt.Errorf("%s: %w", p.URDF, err)
	}
	ros.Advertise[*std_msgs.String](n, "robot_description", ros.LatchedQoS()).Publish(&std_msgs.String{Data: string(text)})
	publishTransforms(n, joints, p.Frames)
	return nil
}

// publishTransforms publishes the fixed joints once on tf_static, and the moving ones on tf with each joint_states message.
func publishTransforms(n *ros.Node, joints []joint, names convert.Frames) {
	var fixed []geometry_msgs.TransformStamped
	moving := map[string]joint{}
	for _, j := range joints {
		if j.Type == "fixed" {
			fixed = append(fixed, j.transformAt(0, convert.Header(n, "")))
		} else {
			moving[j.Name] = j
		}
	}
	static := tf.NewStaticBroadcaster(n)
	static.Send(fixed...)
	joinPrefixed(n, names, static)
	frames := tf.NewBroadcaster(n)
	// The transform of a floating or planar joint is another node's to publish.
	unreported := maps.Clone(moving)
	maps.DeleteFunc(unreported, func(_ string, j joint) bool { return j.Type == "floating" || j.Type == "planar" })
	holdAtZero(n, unreported, frames)
	ros.Subscribe(n, "joint_states", ros.SensorQoS(), func(m *sensor_msgs.JointState) {
		var transforms []geometry_msgs.TransformStamped
		for i, name := range m.Name {
			if j, known := moving[name]; known && i < len(m.Position) {
				transforms = append(transforms, j.transformAt(m.Position[i], m.Header))
				delete(unreported, name)
			}
		}
		if transforms != nil {
			frames.Send(transforms...)
		}
	})
}

// holdAtZero publishes the joints that no driver has reported yet, as joint_state_publisher does.
// Many bases do not report their wheels, and RViz shows an error for a link that has no transform.
func holdAtZero(n *ros.Node, unreported map[string]joint, frames *tf.Broadcaster) {
	const (
		period   = 100 * time.Millisecond
		patience = 20 // periods
	)
	waited := 0
	var timer *ros.Timer
	timer = n.Every(period, func() {
		waited++
		switch {
		case len(unreported) == 0:
			timer.Stop()
		case waited > patience:
			var transforms []geometry_msgs.TransformStamped
			for _, name := range slices.Sorted(maps.Keys(unreported)) {
				transforms = append(transforms, unreported[name].transformAt(0, convert.Header(n, "")))
			}
			frames.Send(transforms...)
		}
	})
}

// joinPrefixed waits for a driver that prefixes its frames with the namespace. If there is one,
// it attaches the URDF's base frame to the prefixed one with an identity transform.
func joinPrefixed(n *ros.Node, plain convert.Frames, static *tf.Broadcaster) {
	prefixed := plain.Prefixed(n)
	if prefixed == plain {
		return
	}
	var frames *tf.Buffer
	frames = tf.Listen(n, func() {
		_, _, err := frames.Latest(prefixed.Odom, prefixed.Base)
		if err == nil {
			frames.Notify(nil)
			static.Send(convert.TransformMsg(convert.Header(n, prefixed.Base), plain.Base, geom.Pose{}))
		}
	})
}
