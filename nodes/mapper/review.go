package mapper

import (
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

// review checks, during the first job after the robot was put down, that it has not mistaken its floor.
type review struct {
	*locate.FloorReview
	ofNewFloor bool
}

func (m *mapper) reviewNewFloor(known []knownFloor) {
	var maps []*locate.Map
	for _, k := range known {
		maps = append(maps, k.m)
	}
	m.review = &review{FloorReview: locate.ReviewNewFloor(maps), ofNewFloor: true}
}

// keepNewFloor ends the review of a new floor, once the owner has put work into it.
func (m *mapper) keepNewFloor() {
	if m.review != nil && m.review.ofNewFloor {
		m.review = nil
	}
}

func (m *mapper) onZones(zones *wend_msgs.Zones) {
	if len(zones.Zones) > 0 {
		m.keepNewFloor()
	}
}

func (m *mapper) onMissionStatus(status *wend_msgs.MissionStatus) {
	wasAtWork := m.atWork
	m.atWork = status.Job != "" && status.Outcome == ""
	m.held = status.State == wend_msgs.MissionStatusPaused
	if m.atWork {
		m.stopBrowsing()
	} else if wasAtWork {
		m.review = nil
	}
}

// reviewScan takes a scan of a robot that is localized.
func (m *mapper) reviewScan(scan sense.Scan) {
	r := m.review
	if r == nil || scan.Blurred {
		return
	}
	robot, localized := m.belief.Pose(scan)
	if !localized {
		return
	}
	check := r.Add(scan.Scan, robot)
	if check == nil {
		return
	}
	var wrong bool
	m.node.Go(func() { wrong = check() }, func() {
		if wrong && m.review == r {
			m.overturn(r)
		}
	})
}

// overturn takes back what the robot has learnt since it was put down, and has it look for its floor again.
func (m *mapper) overturn(r *review) {
	name := m.floors.name(m.floors.Current)
	m.belief.Reset()
	if !r.ofNewFloor {
		m.node.Log().Warn("this does not look like the floor after all; taking back what was learnt on it", "floor", name)
		m.startSearch(reasonRefuted)
		return
	}
	m.node.Log().Warn("the new floor is part of a known one; removing it", "floor", name)
	m.dropNewFloor()
	m.startSearch(reasonNotNew)
}

func (m *mapper) dropNewFloor() {
	if err := m.floors.remove(m.floors.Current); err != nil {
		m.node.Log().Error("cannot remove the floor: " + err.Error())
	}
}

// onKidnapped starts the search for a robot that has been carried. A new floor on which it has not yet driven was only a stop
// on the way.
func (m *mapper) onKidnapped() {
	m.belief.SetLost()
	if m.review != nil && m.review.ofNewFloor && m.review.Views() <= 1 {
		m.dropNewFloor()
		m.startSearch(reasonSwitchedOn)
		return
	}
	m.startSearch(reasonUnmoved)
}
