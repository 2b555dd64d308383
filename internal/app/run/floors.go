package run

import (
	"errors"
	"time"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

type missionClient = ros.ActionClient[*wend_msgs.RunMissionGoal, *wend_msgs.RunMissionResult, *wend_msgs.RunMissionFeedback]

// onFloors takes the stored zones of each floor that the robot comes to, before it can have changed them.
func (r *Recorder) onFloors(m *wend_msgs.Storeys) {
	if m.Shown != r.floors.Shown && r.history.Folder != "" {
		r.requested.zones = append(r.requested.zones, storedZones(floordir.Path(r.history.Folder, m.Shown))...)
	}
	r.floors = *m
}

// floorName returns the name of the floor that the robot is on, or "" if it knows only one or cannot tell.
func (r *Recorder) floorName() string {
	for _, floor := range r.floors.Floors {
		if floor.ID == r.floors.Robot && len(r.floors.Floors) > 1 && r.floors.State == wend_msgs.StoreysSure {
			return floor.Name
		}
	}
	return ""
}

// namesPlaces reports whether a mission means anything only on a certain floor.
func (m Mission) namesPlaces() bool {
	return len(m.Zones)+len(m.Order.Rooms)+len(m.Order.Zone)+len(m.Order.Spots) > 0
}

// awaitFloor waits until a robot with a stored map knows its floor. If that takes more than a look, the robot is sent to
// its dock meanwhile, since it looks around and maps new floors only during a job.
func (r *Recorder) awaitFloor(t *ros.Task, missions *missionClient) error {
	const look = 500 * time.Millisecond
	if !r.Config.Has("mapper") || !r.history.HasMap() {
		return nil
	}
	sure := func() bool { return r.floors.State == wend_msgs.StoreysSure }
	err := t.Until(look, sure)
	if !errors.Is(err, ros.ErrTimeout) {
		return err
	}
	// A robot that resumes a run by itself has a job, and another would cancel that.
	err = t.Until(3*look, func() bool { return sure() || r.status.Job != "" })
	if errors.Is(err, ros.ErrTimeout) {
		missions.Send(&wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalDock}, nil)
	}
	return t.Until(stallTimeout, sure)
}
