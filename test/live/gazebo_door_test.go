//go:build gazebo && (dds || rclgo)

package live

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

func TestGazeboOpensADoor(t *testing.T) {
	o := newOperator(t)
	scan := watch[sensor_msgs.LaserScan](o, "scan", ros.SensorQoS())
	status := watch[wend_msgs.DeliveryStatus](o, "delivery_status", ros.LatchedQoS())
	up := spawn(t, wend, "up", "--robot", "gazebo", "--speed", "4", "--world", "testdata/door.yaml", "--state", t.TempDir(),
		"--without", "dashboard")
	o.within(missionTimeout, "a docked robot", func() bool { return status().State == wend_msgs.DeliveryStatusIdle && scan().Ranges != nil })
	m := scan()
	behind := m.Ranges[int(math.Round(math.Mod(3*math.Pi-float64(m.AngleMin), 2*math.Pi)/float64(m.AngleIncrement)))%len(m.Ranges)]
	if behind < 2.8 || behind > 3.2 {
		t.Errorf("the shut door is 3 m behind the robot, and the lidar shows %g m", behind)
	}
	o.do(func(task *ros.Task) {
		_, err := ros.Await(task, ros.NewClient(o.node, "delivery/add", wend_msgs.AddOrder).Call(&wend_msgs.AddOrderRequest{Room: "103"}))
		if err != nil {
			t.Error(err)
		}
	})
	o.within(missionTimeout, "the order's end", func() bool {
		orders := status().Orders
		return len(orders) == 1 && (orders[0].State == wend_msgs.OrderDelivered || orders[0].State == wend_msgs.OrderFailed)
	})
	if order := status().Orders[0]; order.State != wend_msgs.OrderDelivered {
		t.Errorf("%+v", order)
	}
	up.interrupt()
}
