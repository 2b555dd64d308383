package gazebo

import (
	"math"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/sdf"
)

// The literal numbers in this package's messages are Protocol Buffers field numbers from gz-msgs 10.

func vector(m gz.Message) geometry_msgs.Vector3 {
	return geometry_msgs.Vector3{X: m.Float(2), Y: m.Float(3), Z: m.Float(4)}
}

func quaternion(m gz.Message) geometry_msgs.Quaternion {
	return geometry_msgs.Quaternion{X: m.Float(2), Y: m.Float(3), Z: m.Float(4), W: m.Float(5)}
}

func header(m gz.Message) std_msgs.Header {
	h := std_msgs.Header{Stamp: ros.Stamp(m.Stamp())}
	for _, entry := range m.Get(1).Each(2) {
		if entry.Text(1) == "frame_id" {
			h.FrameID = entry.Text(2)
		}
	}
	return h
}

// position reads an Odometry message's position.
func position(m gz.Message) geometry_msgs.Vector3 { return vector(m.Get(2, 4)) }

func odometry(m gz.Message) (geom.Pose, drive.Twist) {
	at := position(m)
	yaw := convert.Yaw(quaternion(m.Get(2, 5)))
	linear, angular := vector(m.Get(3, 2)), vector(m.Get(3, 3))
	return geom.NewPose(at.X, at.Y, yaw), drive.Twist{Linear: linear.X, Angular: angular.Z}
}

func twistMsg(t drive.Twist) gz.Message {
	return gz.Message{}.With(2, gz.Message{}.WithFloat(2, t.Linear)).With(3, gz.Message{}.WithFloat(4, t.Angular))
}

func poseMsg(p modelPose) gz.Message {
	sin, cos := math.Sincos(p.Yaw / 2)
	translation := gz.Message{}.WithFloat(2, p.X).WithFloat(3, p.Y).WithFloat(4, p.z)
	rotation := gz.Message{}.WithFloat(4, sin).WithFloat(5, cos)
	return gz.Message{}.With(4, translation).With(5, rotation)
}

// request is a call of one of a world's services.
type request struct {
	service, kind string
	body          gz.Message
}

var (
	pause   = request{"control", "WorldControl", gz.Message{}.WithInt(2, 1)}
	unpause = request{service: "control", kind: "WorldControl"}
)

func create(text, name string, at modelPose) request {
	return request{"create", "EntityFactory", gz.Message{}.WithText(2, text).With(7, poseMsg(at)).WithText(8, name)}
}

func move(name string, to modelPose) request {
	return request{"set_pose", "Pose", poseMsg(to).WithText(2, name)}
}

func remove(name string) request {
	const entityTypeModel = 2
	return request{"remove", "Entity", gz.Message{}.WithText(3, name).WithInt(4, entityTypeModel)}
}

func addSystem(s sdf.System) request {
	const worldID = 1
	plugin := gz.Message{}.WithText(2, s.Name).WithText(3, s.File).WithText(4, s.Settings)
	return request{"entity/system/add", "EntityPlugin_V", gz.Message{}.With(2, gz.Message{}.WithInt(2, worldID)).With(3, plugin)}
}
