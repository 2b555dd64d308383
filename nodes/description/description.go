// Package description is the node that publishes the robot's URDF and the
// frames of its parts, as robot_state_publisher does.
package description

import (
	"fmt"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
	"github.com/wend-robotics/wend/urdf"
)

type params struct {
	File string `param:"urdf" doc:"a URDF file, or vacuum or courier; empty for vacuum"`
}

// Start runs the node.
func Start(n *ros.Node) error {
	var p params
	if err := n.Declare(&p); err != nil {
		return err
	}
	text, err := urdf.Read(p.File)
	if err != nil {
		return err
	}
	joints, err := parseJoints(text)
	if err != nil {
		return fmt.Errorf("%s: %w", p.File, err)
	}
	ros.Advertise[*std_msgs.String](n, "robot_description", ros.LatchedQoS()).Publish(&std_msgs.String{Data: string(text)})

	var fixed []geometry_msgs.TransformStamped
	moving := map[string]joint{}
	for _, j := range joints {
		if j.Type == "fixed" {
			fixed = append(fixed, j.at(0, convert.Header(n, "")))
		} else {
			moving[j.Name] = j
		}
	}
	tf.NewStaticBroadcaster(n).Send(fixed...)
	frames := tf.NewBroadcaster(n)
	ros.Subscribe(n, "joint_states", ros.SensorQoS(), func(m *sensor_msgs.JointState) {
		var transforms []geometry_msgs.TransformStamped
		for i, name := range m.Name {
			if j, known := moving[name]; known && i < len(m.Position) {
				transforms = append(transforms, j.at(m.Position[i], m.Header))
			}
		}
		if transforms != nil {
			frames.Send(transforms...)
		}
	})
	return nil
}
