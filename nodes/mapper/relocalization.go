package mapper

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

const (
	// A robot at work has seen all that it can after standingTime, in which it turns round, or after drivingTime.
	standingTime = 15 * time.Second
	drivingTime  = 60 * time.Second
	// A robot that is driven this far, in metres, while another floor is shown needs its own floor's zones again.
	browsingSlack = 0.02
	// minCarry is in metres.
	minCarry = 0.5
)

// reason is why the robot looks for itself.
type reason int

const (
	reasonSwitchedOn reason = iota
	reasonUnmoved           // it has lost track, and may still be where it was
	reasonTold
	reasonRefuted // the floor that it had recognized has turned out not to fit
	reasonNotNew  // the floor that it had taken for new has turned out to be a known one
)

// knownFloor is a floor whose map is prepared for the search.
type knownFloor struct {
	id     uint16
	m      *locate.Map
	origin *geom.Pose // where its map began, which is the dock as a rule; nil without SLAM
}

// search is the state of the mapper while the robot is lost. Mapping is suspended until the robot has been found on one of
// the floors, or is known to be on none.
type search struct {
	*mapper
	reason reason
	answer answer
	finder locate.FloorFinder
	// When the robot was lost, it was on lastFloor, and the frame of the scans' odometry had that pose on the map.
	lastFloor uint16
	odometry  geom.Pose

	known    []knownFloor // nil until they are prepared
	began    time.Duration
	idleAt   time.Duration // when the robot last had no job, or was held
	mayDrive bool
	unknowns int // searches in a row that have ruled out every floor
	// dockFloor is a floor that the robot may have been on while it was charging, or 0.
	dockFloor uint16
	sighting  *dockSighting // the latest since the last search, or nil

	pausedUntil time.Duration
	pausedAt    *geom.Pose // in the odom frame

	// arrive, once there is a verdict, takes the first scan for which the floor's map is ready.
	arrive func(sense.Scan)
}

// startSearch suspends mapping. The caller has told the belief that the robot is lost.
func (m *mapper) startSearch(why reason) *search {
	s := &search{mapper: m, reason: why, lastFloor: m.floors.Current, began: m.node.Now(), idleAt: m.node.Now()}
	s.finder.ExactOdometry = !m.SLAM
	if why != reasonSwitchedOn {
		s.odometry = m.method.odometryFrame()
	}
	m.search, m.review = s, nil
	m.floors.status = wend_msgs.Storeys{
		Shown:    m.floors.Current,
		State:    wend_msgs.StoreysSearching,
		Searches: m.floors.status.Searches + 1,
		Mistaken: why == reasonRefuted,
	}
	m.floors.publish()
	s.prepare()
	return s
}

// prepare makes the floors' maps ready for the search. They are all stored by now, unless the disk is full.
func (s *search) prepare() {
	list, current, file := s.floors.Floors, s.floors.Current, s.store.file
	occupancy, origin := s.grid.Occupancy(), s.method.origin()
	if s.reason == reasonUnmoved {
		s.earlier.restore(occupancy)
	}
	s.earlier = earlierMap{}
	known := []knownFloor{}
	add := func(id uint16, occupancy grid.Occupancy, origin *geom.Pose) {
		if occupancy.Size() > 0 {
			known = append(known, knownFloor{id: id, m: locate.NewMap(occupancy), origin: origin})
		}
	}
	work := func() {
		add(current, occupancy, origin)
		for _, floor := range list {
			if floor.ID == current {
				continue
			}
			if stored := file.Of(floor.ID); stored != nil {
				add(floor.ID, stored.Occupancy.Grid, stored.origin())
			}
		}
	}
	s.node.Go(work, func() { s.known = known })
}

// pause holds the search until a time, or until the robot moves.
func (s *search) pause(until time.Duration) {
	s.pausedUntil, s.pausedAt, s.arrive = until, nil, nil
	s.began = s.node.Now()
}

func (s *search) paused() bool { return s.pausedUntil != 0 }

func (s *search) onScan(scan sense.Scan) {
	s.finder.Add(scan.Scan)
	if !s.atWork || s.held {
		s.idleAt = s.node.Now()
	}
	switch {
	case s.paused():
		s.watchWhilePaused(scan)
	case s.settling || s.known == nil:
	case s.arrive != nil:
		s.arrive(scan)
	case s.answer.isNew || len(s.known) == 0:
		s.enterNewFloor()
	case s.answer.floor != 0 && len(s.candidates()) == 0:
		s.enterUnmapped(s.answer.floor)
	case s.belief.SearchDue():
		s.run(scan)
	}
}

func (s *search) watchWhilePaused(scan sense.Scan) {
	if s.pausedAt == nil {
		s.pausedAt = &scan.Robot
	}
	if s.node.Now() > s.pausedUntil || scan.Robot.Dist(s.pausedAt.Point) > browsingSlack {
		s.stopBrowsing()
	}
}

// candidates returns the floors to search.
func (s *search) candidates() []knownFloor {
	return slices.DeleteFunc(slices.Clone(s.known), func(k knownFloor) bool { return s.answer.floor != 0 && k.id != s.answer.floor })
}

// hasSeenAll reports whether the robot has looked around for as long as that is of use.
func (s *search) hasSeenAll() bool {
	looked := s.node.Now() - s.idleAt
	return looked >= drivingTime || looked >= standingTime && !s.mayDrive
}

// run starts one search of the floors in the background.
func (s *search) run(scan sense.Scan) {
	candidates := s.candidates()
	var floors []locate.Floor
	for _, k := range candidates {
		floor := locate.Floor{Map: k.m, Expected: []geom.Pose{{}}, Docked: s.charging}
		if k.id == s.floors.Current {
			floor.Expected[0], floor.Unmoved = s.odometry, s.reason == reasonUnmoved
		}
		if s.charging && k.origin != nil {
			floor.Expected = append(floor.Expected, k.origin.Compose(scan.Odometry.Inverse()))
		}
		floors = append(floors, floor)
	}
	attempt := s.finder.Search(floors)
	if attempt == nil {
		return
	}
	attempt.Told, attempt.SeenAll = s.answer.floor != 0, s.hasSeenAll()
	s.belief.Search(attempt.Run, func() {
		if s.search == s && !s.paused() {
			s.conclude(attempt, candidates, scan.Robot)
		}
	})
}

// finish ends the search, with the robot at a pose on the map. Unless it has only lost track, it has been put down nearby.
func (s *search) finish(scan sense.Scan, robot geom.Pose) {
	offset := s.odometry.Global(scan.Odometry.Point).Dist(robot.Point)
	if s.reason == reasonSwitchedOn || s.floors.Current != s.lastFloor || offset > minCarry && !s.recent.passes(robot.Point) {
		s.putDown.Publish(new(convert.MapPoseMsg(s.node, robot.Compose(s.finder.PutDown()))))
		s.recent = recentTrack{}
	}
	s.search = nil
	s.floors.setState(wend_msgs.StoreysSure, "", nil)
}
