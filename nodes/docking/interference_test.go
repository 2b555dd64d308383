package docking_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
)

// keepOut publishes one zone without any check, as those from an old state folder are. Its corners are in the world's frame.
func (r *robot) keepOut(x0, y0, x1, y1 float64) {
	zone := wend_msgs.Zone{Name: "bowl", Kind: wend_msgs.ZoneKeepOut}
	for _, corner := range []geom.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}} {
		p := r.Truth.OdometryOrigin().Local(corner)
		zone.Outline = append(zone.Outline, geometry_msgs.Point{X: p.X, Y: p.Y})
	}
	ros.Advertise[*wend_msgs.Zones](r.Operator, "zones", ros.LatchedQoS()).Publish(&wend_msgs.Zones{Zones: []wend_msgs.Zone{zone}})
	r.sleep(1)
}

func TestAKeepOutZoneAtTheDockIsNamedSoon(t *testing.T) {
	const want = `the keep-out zone "bowl"`
	for _, name := range []string{"vacuum", "turtlebot4"} {
		for where, box := range map[string][4]float64{
			"over the dock": {0.1, 0.9, 0.45, 1.7}, "over the way": {0.1, 0.9, 0.9, 1.7}, "beside the way": {0.55, 1.4, 0.6, 1.9},
		} {
			t.Run(name+"/"+where, func(t *testing.T) {
				t.Parallel()
				r := setting{Config: body(name), world: room}.start(t)
				r.operate(func() {
					r.sleep(11) // A Create 3 reports its battery every ten seconds.
					r.keepOut(box[0], box[1], box[2], box[3])
					if left := r.undock(); !strings.Contains(left.ErrorMsg, want) || !r.Truth.State().Docked {
						t.Errorf("it should have stayed on the dock: %+v", left)
					}
					r.keepOut(3, 2.4, 3.1, 2.5)
					r.setOff(2, 1.3)
					r.keepOut(box[0], box[1], box[2], box[3])
					began := r.Operator.Now()
					if back := r.dock(""); !strings.Contains(back.ErrorMsg, want) || r.Operator.Now()-began > 2*time.Minute {
						t.Errorf("after %v: %+v", r.Operator.Now()-began, back)
					}
				})
			})
		}
	}
}

func TestACatOnTheContactsIsNotTakenForADeadDock(t *testing.T) {
	t.Parallel()
	r := setting{Config: body("vacuum"), world: room, parameters: "docking_retries: 0"}.start(t)
	r.operate(func() {
		contacts := r.Truth.State().Pose
		r.setOff(1.5, 1.3)
		r.Truth.AddEvent(world.Event{Place: &world.Shape{Name: "cat", At: [2]float64{contacts.X - 0.12, contacts.Y}, Radius: 0.1, Height: 0.01}})
		if back := r.dock(""); !strings.Contains(back.ErrorMsg, "in the way") {
			t.Errorf("got %+v", back)
		}
	})
}

func TestAHoldCostsDockingNoAttempt(t *testing.T) {
	for _, name := range []string{"vacuum", "turtlebot4", "roomba"} {
		for _, topic := range []string{"emergency_stop", "driven_by_hand"} {
			t.Run(name+"/"+topic, func(t *testing.T) {
				t.Parallel()
				r := setting{Config: body(name), world: room, parameters: "docking_retries: 0"}.start(t)
				hold := ros.Advertise[*std_msgs.Bool](r.Operator, topic, ros.DefaultQoS())
				r.operate(func() {
					r.setOff(1.5, 1.3)
					goal := r.sendDock("")
					_ = r.task.Until(time.Minute, func() bool { return r.Truth.State().Pose.X < 0.7 })
					for range 150 {
						hold.Publish(&std_msgs.Bool{Data: true})
						r.sleep(1)
					}
					if at := r.Truth.State().Pose; at.X < 0.67 || goal.Done() {
						t.Errorf("it should have stopped at once and waited, but is at %.3f", at)
					}
					hold.Publish(&std_msgs.Bool{})
					result, _ := goal.Wait(r.task)
					r.expectOn(result, 0.36, 1.3)
				})
			})
		}
	}
}

func TestARobotThatCannotMoveGivesUpDockingWithinMinutes(t *testing.T) {
	t.Parallel()
	r := setting{world: room, parameters: "docking_retries: 20"}.start(t)
	r.operate(func() {
		r.setOff(2, 2)
		// A zero by hand outranks every other command.
		brake := ros.Advertise[*geometry_msgs.Twist](r.Operator, "cmd_vel_teleop", ros.DefaultQoS())
		r.Operator.Every(100*time.Millisecond, func() { brake.Publish(&geometry_msgs.Twist{}) })
		began := r.Operator.Now()
		if result := r.dock(""); !strings.Contains(result.ErrorMsg, "no progress") || r.Operator.Now()-began > 3*time.Minute {
			t.Errorf("after %v: %+v", r.Operator.Now()-began, result)
		}
	})
}
