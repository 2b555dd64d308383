package delivery

import (
	"math"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// tallyPeriod is the most of a round's time and distance that a crash can lose.
const tallyPeriod = 15 * time.Second

// onOdometry integrates the distance driven in the current round.
func (d *delivery) onOdometry(m *nav_msgs.Odometry) {
	if d.roundStart != nil {
		interval := min(d.node.Now()-d.lastOdometryAt, time.Second)
		d.status.DistanceM += float32(math.Abs(m.Twist.Twist.Linear.X) * interval.Seconds())
	}
	d.lastOdometryAt = d.node.Now()
}

// startTally goes on counting from the round's stored time and distance.
func (d *delivery) startTally() {
	d.status.DistanceM = d.queue.Metres
	d.roundStart = new(d.node.Now() - ros.Seconds(float64(d.queue.Seconds)))
}

// saveTally stores the time and the distance of a round that is under way.
func (d *delivery) saveTally() {
	if d.roundStart == nil {
		return
	}
	d.status.ElapsedS = float32((d.node.Now() - *d.roundStart).Seconds())
	// A disk that fails is reported by the next change that matters.
	_ = d.queue.update(func(s *stored) { s.Seconds, s.Metres = d.status.ElapsedS, d.status.DistanceM })
}

func (d *delivery) setState(state string) {
	if state != d.status.State {
		d.node.Log().Debug(state)
		d.status.State = state
		d.publishStatus()
	}
}

func (d *delivery) publishStatus() {
	if d.roundStart != nil {
		d.status.ElapsedS = float32((d.node.Now() - *d.roundStart).Seconds())
	}
	status := d.status
	status.Header = convert.Header(d.node, "")
	status.Orders = d.listOrders()
	if d.knowsFloor() {
		status.Floor = d.floorName(d.floor)
	}
	if d.control.Paused() {
		status.State = wend_msgs.DeliveryStatusPaused
	}
	if status.Outcome == "" || status.Outcome == wend_msgs.RunMissionResultDone && d.hasLostDispatcher() {
		status.Message = d.news()
	}
	d.publishDetails()
	d.report()
	d.statuses.Publish(&status)
}

// knowsFloor reports whether the floor is more than a guess. A robot that starts without a pose may have been taken anywhere.
func (d *delivery) knowsFloor() bool {
	unplaced := d.status.State == wend_msgs.DeliveryStatusStarting && !d.hasPose()
	return !unplaced && !d.queue.FloorUnsure
}

// news returns what a clerk should know before the round has ended, or "".
func (d *delivery) news() string {
	var news []string
	lift := d.lifts.requested
	if d.control.Paused() && lift != noLift && d.queue.Lift != "" && !d.outsideLift(lift) {
		news = append(news, "the robot keeps lift "+d.queue.Lift+" from the guests until it is resumed or driven out")
	}
	if d.hasLostDispatcher() {
		news = append(news, "the dispatcher is silent, so the robot loads nothing, and waits before each lift, door and room")
	}
	if d.queue.FloorUnsure {
		news = append(news, "the robot must first check at a lift which floor it is on")
	}
	for _, o := range d.queue.leftOnBoard() {
		news = append(news, "the order for "+o.Room+" is still in "+o.whereInside()+"; take it out")
	}
	if failures := d.queue.failures(); failures != "" && !d.queue.RoundOver {
		news = append(news, failures)
	}
	return strings.Join(news, "; ")
}
