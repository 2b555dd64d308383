package mapper

// This file acts on what a search has found: a known floor, a new one, or a question for the owner.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

// It takes unknownSearches searches in a row that rule out every floor, for the robot to map a new one.
const unknownSearches = 3

// conclude acts on the result of a search, which began with the robot at a pose in the odom frame.
func (s *search) conclude(result *locate.FloorSearch, candidates []knownFloor, robot geom.Pose) {
	if result.Recognized && !result.Found && candidates[result.Places[0].Floor].id == s.floors.status.Shown {
		if only, ok := s.placeByDock(result.Places, robot); ok {
			result.Places, result.Found = []locate.Place{only}, true
		}
	}
	s.sighting = nil
	var places []place
	var possible []uint16
	for _, p := range result.Places {
		places = append(places, place{candidates[p.Floor].id, p.Pose})
		possible = append(possible, candidates[p.Floor].id)
	}
	s.node.Log().Debug("searched the floors", "places", len(places), "on", fmt.Sprint(possible))
	s.unknowns++
	if len(places) > 0 {
		s.unknowns = 0
	}
	if s.charging && len(possible) > 0 {
		s.dockFloor = possible[0]
	}
	// On its only floor, a lost robot goes by that floor's zones and drops.
	inDoubt := len(s.floors.Floors) > 1 || !result.Recognized
	s.mayDrive = !result.Found && len(places) > 0 && inDoubt && s.allowDriving(places, robot)
	switch {
	case result.Found:
		s.enter(candidates[result.Places[0].Floor], result)
	case result.Recognized:
		s.floors.setState(wend_msgs.StoreysSearching, "", nil)
	case len(possible) > 0:
		s.ask(possible)
	case s.reason == reasonRefuted:
		s.ask([]uint16{s.floors.Current}) // It is that floor, much changed, or one that is partly like it.
	case s.dockFloor != 0:
		s.ask([]uint16{s.dockFloor}) // A new floor would lack the zones and the drops of the one that its dock seemed to be on.
	case s.unknowns < unknownSearches:
	case s.atWork && !s.held && s.floors.checkRoomForMore() == nil:
		s.enterNewFloor()
	default:
		s.floors.setState(wend_msgs.StoreysUnknown, s.unknownMessage(), nil)
	}
}

func (s *search) unknownMessage() string {
	const message = "the robot is on none of the floors that it knows"
	if err := s.floors.checkRoomForMore(); err != nil {
		return message + ", and cannot map another: " + err.Error()
	}
	return message + "; it will map this one when it is given a job"
}

// ask publishes the question of which floor the robot is on, once it has had the time to find out.
func (s *search) ask(alike []uint16) {
	hasTried := s.hasSeenAll() || !s.atWork && s.node.Now()-s.began >= standingTime
	if !hasTried {
		s.floors.setState(wend_msgs.StoreysSearching, "", nil)
		return
	}
	slices.Sort(alike)
	alike = slices.Compact(alike)
	var names []string
	for _, id := range alike {
		names = append(names, fmt.Sprintf("%q", s.floors.name(id)))
	}
	doubt := strings.Join(names, " and ") + " look alike here"
	if len(alike) == 1 {
		doubt = "this looks partly like " + names[0] + ", but may be a new floor"
	}
	const request = "; say which floor the robot is on, on the page or with --floor, or carry it to another room"
	s.floors.setState(wend_msgs.StoreysAsking, doubt+request, alike)
}

// enter goes on with a known floor.
func (s *search) enter(floor knownFloor, result *locate.FloorSearch) {
	// A floor that has been refuted once, and is found all the same, would only be refuted again.
	trusted := s.answer.floor != 0 || s.reason == reasonRefuted && floor.id == s.floors.Current
	s.floors.moveTo(floor.id)
	s.arrive = func(scan sense.Scan) {
		s.arrive = nil
		robot, stillThere := s.finder.Pose(result, result.Places[0])
		if !stillThere {
			return
		}
		if len(s.floors.Floors) > 1 {
			s.node.Log().Info("recognized the floor", "floor", s.floors.name(floor.id))
		}
		s.finish(scan, robot)
		s.method.resume(scan, robot)
		if !trusted {
			s.review = &review{FloorReview: locate.ReviewKnownFloor(floor.m)}
		}
	}
}

// enterNewFloor adds a floor, unless the current one has no map yet.
func (s *search) enterNewFloor() {
	id := s.floors.Current
	if s.grid.Occupancy().Size() > 0 {
		id = s.floors.add()
	}
	s.enterUnmapped(id)
	if s.answer.name != "" {
		_ = s.floors.rename(id, s.answer.name) // The name has been checked, and the file reports its own failure.
	}
}

// enterUnmapped begins the map of a floor.
func (s *search) enterUnmapped(id uint16) {
	s.floors.moveTo(id)
	s.arrive = func(scan sense.Scan) {
		s.node.Log().Info("mapping a new floor", "floor", s.floors.name(id))
		s.finish(scan, scan.Robot)
		s.method.begin(scan)
		s.publishMap()
		// A floor that has been taken back once would only be taken back again.
		if s.answer == (answer{}) && s.SLAM && s.reason != reasonNotNew {
			s.reviewNewFloor(s.known)
		}
	}
}

// questionWarning puts the robot's question on the topic diagnostics.
func (m *mapper) questionWarning() map[string]string {
	if m.floors.status.State != wend_msgs.StoreysAsking {
		return nil
	}
	return map[string]string{"which_floor": m.floors.status.Message}
}
