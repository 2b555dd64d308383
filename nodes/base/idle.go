package base

import (
	"time"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
)

type idleParams struct {
	StopPubTimeout float64 `param:"stop_pub_timeout" range:"0.5 1e9" doc:"s for which zeros go on after the robot has stopped; a held robot gets them throughout"`
}

// quietWhenIdle returns send, less the zeros of a robot that has long stood. Those would fight a vendor's own teleop.
func (b *base) quietWhenIdle(send func(drive.Twist)) func(drive.Twist) {
	var activeAt time.Duration
	return func(twist drive.Twist) {
		if twist != (drive.Twist{}) || b.hold.Held() {
			activeAt = b.node.Now()
		}
		if b.node.Now()-activeAt <= ros.Seconds(b.StopPubTimeout) {
			send(twist)
		}
	}
}
