package run_test

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// markInDoor is what a pet leaves on the map in the door of twoRooms.
var markInDoor = hazard.Hazard{Kind: wend_msgs.HazardBump, Point: geom.Point{X: 3.15, Y: 2.4}, Radius: 0.15}

func TestTheTrailOutlastsBeingLostOnTheSpot(t *testing.T) {
	t.Parallel()
	r := startOffDock(t, twoRooms)
	localized := ros.Advertise[*std_msgs.Bool](r.Operator, "localized", ros.LatchedQoS())
	script(t, r, func(task *ros.Task) {
		if _, err := sendRobotTo(r, geom.NewPose(4.5, 2.4, 0)).Wait(task); err != nil {
			t.Errorf("on the way in: %v", err)
		}
		imposeHazards(r, markInDoor)
		localized.Publish(&std_msgs.Bool{})
		_ = task.Sleep(5 * time.Second)
		result, err := sendRobotTo(r, geom.NewPose(1.5, 1.6, 0)).Wait(task)
		if err != nil {
			t.Errorf("on the way out: %s", result.ErrorMsg)
		}
	})
}

func TestAMarkInADoorFarAlongTheWayHomeIsTriedAgain(t *testing.T) {
	t.Parallel()
	r := startWith(t, twoRooms, "{}", stack.Config{}, 1)
	isCarried := false
	result := r.Execute(t.Context(), "explore", func(s wend_msgs.MissionStatus) {
		if s.State == wend_msgs.MissionStatusReturning && !isCarried {
			isCarried = true
			imposeHazards(r, markInDoor)
			r.Truth.Carry(geom.NewPose(5.5, 0.6, 0))
			ros.Advertise[*std_msgs.Bool](r.Operator, "localized", ros.LatchedQoS()).Publish(&std_msgs.Bool{})
		}
	})
	if !isCarried || !result.Done() || !result.Docked || result.SimTime > 240 {
		t.Error(result.Summary())
	}
}

func TestATurnThatSwingsASensorOverAnEdgeIsUndone(t *testing.T) {
	t.Parallel()
	r := startWith(t, room+"stairs: [{at: [2.2, 0.75], size: [1.2, 1.5]}]", "{}", stack.Config{}, 1)
	start := geom.NewPose(2.2, 1.645, 1.57)
	script(t, r, func(task *ros.Task) {
		r.Truth.Carry(start)
		_ = task.Sleep(5 * time.Second)
		_, _ = sendRobotTo(r, geom.Pose{Point: start.Point, Yaw: -1.4}).Wait(task)
		_ = task.Sleep(2 * time.Second)
	})
	for i, sensor := range r.Truth.Infrared() {
		if !sensor.SeesFloor() {
			t.Errorf("at %v, sensor %d is left over the edge", r.Truth.State().Pose, i)
		}
	}
}

func TestARobotLeavesASlotThatItHasFoundTooNarrow(t *testing.T) {
	t.Parallel()
	c := stack.Config{World: "flat", Body: "roomba"}
	c.Options.Parameters = &ros.Overrides{}
	c.Options.Parameters.Set("/**/simulator", "sensors", "realistic")
	result := clean(t, startIn(t, c, 301))
	if !result.Done() || !result.Docked {
		t.Error(result.Summary())
	}
}

func TestTheTrailLeadsBackThroughADoorThatAZonesCellsClose(t *testing.T) {
	t.Parallel()
	r := startOffDock(t, twoRooms)
	script(t, r, func(task *ros.Task) {
		for _, x := range []float64{1, 2, 4.5} {
			if _, err := sendRobotTo(r, geom.NewPose(x, 2.425, 0)).Wait(task); err != nil {
				t.Errorf("on the way in: %v", err)
			}
		}
		imposeZones(r, keepOutBox("bowl", 3.1, 1.8, 3.3, 2.232), keepOutBox("plant", 3.1, 2.618, 3.3, 3.2))
		_ = task.Sleep(time.Second)
		result, err := sendRobotTo(r, geom.NewPose(1.5, 1.6, 0)).Wait(task)
		if err != nil {
			t.Errorf("on the way out: %s", result.ErrorMsg)
		}
	})
}

func TestARobotTurnsAwayFromAnEdgeAlongItsSide(t *testing.T) {
	t.Parallel()
	r := startWith(t, room+"stairs: [{at: [2.2, 0.75], size: [1.2, 1.5]}]", "{}", stack.Config{Body: "turtlebot4"}, 1)
	script(t, r, func(task *ros.Task) {
		for _, goal := range []geom.Pose{geom.NewPose(3.4, 2.2, 0), geom.NewPose(3.4, 1.655, 3.1416), geom.NewPose(2.2, 1.655, 3.1416)} {
			_, _ = sendRobotTo(r, goal).Wait(task)
		}
		result, err := sendRobotTo(r, geom.NewPose(3.5, 0.6, 0)).Wait(task)
		if err != nil {
			t.Errorf("at %v: %s", r.Truth.State().Pose, result.ErrorMsg)
		}
	})
}

func TestTheTrailLeadsBackBetweenStairsAndAWall(t *testing.T) {
	t.Parallel()
	const lane, edge = 0.33, 0.49 // m: the y of the way in, and of the drops that are then found beside it
	r := startOffDock(t, room)
	script(t, r, func(task *ros.Task) {
		for x := 2.0; x < 3.9; x += 0.3 {
			if _, err := sendRobotTo(r, geom.NewPose(x, lane, 0)).Wait(task); err != nil {
				t.Errorf("on the way in: %v", err)
			}
		}
		var drops hazard.List
		for _, at := range []geom.Point{{X: 2.8, Y: edge}, {X: 3.1, Y: edge}, {X: 3.4, Y: edge}, {X: 3.7, Y: edge}, {X: 4, Y: edge + 0.1}} {
			drops = append(drops, hazard.Hazard{Kind: wend_msgs.HazardCliff, Point: at, Radius: 0.06})
		}
		imposeHazards(r, drops...)
		_ = task.Sleep(time.Second)
		before := len(r.Truth.Trace())
		result, err := sendRobotTo(r, geom.NewPose(1.5, 1.6, 0)).Wait(task)
		if err != nil {
			t.Errorf("on the way out, at %v: %s", r.Truth.State().Pose, result.ErrorMsg)
		}
		for _, s := range r.Truth.Trace()[before:] {
			if s.Pose.X > 2.8 && s.Pose.X < 3.4 && s.Pose.Y > lane {
				t.Errorf("at %v, the robot is nearer to the edge than on the way in", s.Pose)
				return
			}
		}
	})
}
