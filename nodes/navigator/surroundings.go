package navigator

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/tracking"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

const (
	// A controller is told of the map for lookaheadTime of travel at top speed, and maxLookahead at most.
	lookaheadTime = 4.0 // s
	maxLookahead  = 4.5 // m
	// No obstacle can be wallDepth metres inside the footprint.
	wallDepth = 0.04
	// moverMargin allows, in metres, for the error of a track.
	moverMargin = 0.1
	// Scans are tracked at up to the control rate, and a blurred one only after maxTrackingGap without any.
	minTrackingGap = controlPeriod - 10*time.Millisecond
	maxTrackingGap = 400 * time.Millisecond
	maxBlur        = 0.1 // rad; a scan with more is not tracked at all
	// Blur misplaces one who is within watchedRange metres by less than they can swerve in maxTrackingGap, so no scan is skipped then.
	watchedRange = 2.0
	// A map that has changed within liveMapAge is being made, and may show the people who have passed.
	liveMapAge = 5 * time.Second
)

// surroundings is the view of the planners and controllers that work with points in place of cells, and that allow for
// motion. It joins the tracked scans with the map, the marks and the other sensors.
type surroundings struct {
	layer *obstacleLayer
	robot motion.Robot
	reach float64 // m from the robot within which the map counts
	// Scans are tracked only while the view has users. Pure pursuit is none, so a vacuum saves the work as it cleans.
	users int

	tracker        tracking.Tracker
	trackedAt      time.Duration
	lastPose       geom.Pose      // the robot's at that time
	outside, beams []logodds.Beam // buffers

	mapVersion   *int8 // the first cell of the last map, since each new map has new cells
	mapChangedAt time.Duration

	surface   mapSurface
	view      motion.Surroundings
	viewStale bool
}

func newSurroundings(layer *obstacleLayer, robot motion.Robot) *surroundings {
	s := &surroundings{layer: layer, robot: robot, mapChangedAt: -liveMapAge}
	s.reach = robot.Radius + min(lookaheadTime*robot.MaxSpeed, maxLookahead)
	s.view.Seen = func(p geom.Point) bool { return layer.floor.Raw.At(p, grid.Unknown) != grid.Unknown }
	s.clear()
	return s
}

// activate starts the tracking, which goes on until release is called.
func (s *surroundings) activate() (release func()) {
	s.users++
	return func() {
		s.users--
		if s.users == 0 {
			s.clear()
		}
	}
}

// forgetStatic keeps only the tracks, so that a robot which is lost still knows who is coming.
func (s *surroundings) forgetStatic() { s.forget(func(geom.Point) bool { return true }) }

// forget drops the static obstacles that are chosen.
func (s *surroundings) forget(chosen func(geom.Point) bool) {
	s.tracker.Forget(chosen)
	s.viewStale = true
}

func (s *surroundings) hasMovers() bool { return len(s.tracker.Trail()) > 0 }

func (s *surroundings) clear() {
	s.tracker = tracking.Tracker{Memory: 2 * s.layer.scanLifetime.Seconds()}
	s.viewStale = true
}

func (s *surroundings) onScan(scan sense.Scan, robot geom.Pose) {
	gap := (scan.Stamp - s.trackedAt).Abs()
	if s.users == 0 || gap < minTrackingGap || scan.JitterMotion.Angular > maxBlur {
		return
	}
	if scan.Blurred && gap < maxTrackingGap && !s.hasMoverWithin(watchedRange) {
		return
	}
	s.trackedAt, s.lastPose = scan.Stamp, robot
	// A post on the robot would seem to move, until the calibrator has found it.
	s.outside = slices.DeleteFunc(append(s.outside[:0], scan.Beams...), func(b logodds.Beam) bool {
		return b.Hit && s.isUnder(geom.Pose{}, scan.End(b), wallDepth/2)
	})
	scan.Beams = s.outside
	var origin geom.Point
	origin, s.beams = scan.Place(robot, s.beams)
	s.tracker.Update(scan.Stamp.Seconds(), origin, s.beams)
	s.viewStale = true
}

// movers returns them where they will be after some seconds.
func (s *surroundings) movers(delay float64) []motion.Mover {
	return s.tracker.Movers(s.layer.node.ROSTime().Seconds()+delay, *s.layer.timeHeadway > 0)
}

// around returns the static part of the view, for a robot at a pose.
// With unknownIsSolid, the edge of the known floor is an obstacle.
func (s *surroundings) around(robot geom.Pose, unknownIsSolid bool) motion.Surroundings {
	if s.viewStale || unknownIsSolid != s.surface.unknownIsSolid {
		s.viewStale = false
		s.view.Revision++
		s.view.Obstacles = s.obstaclesAround(robot, unknownIsSolid)
	}
	return s.view
}

func (s *surroundings) obstaclesAround(robot geom.Pose, unknownIsSolid bool) []geom.Point {
	floor := s.layer.floor
	points := s.sensed(robot)
	if floor.Size() == 0 {
		return points
	}
	// Where the lidar shows a surface, the map's coarser cells add nothing, and could only narrow a door.
	const sameSurface = 0.08 // m
	outdated := grid.New[bool](floor.Crop(geom.Path{robot.Point}, s.reach))
	for _, p := range s.tracker.Static() {
		outdated.FillDisc(p, sameSurface, true)
	}
	for _, mover := range s.moversOnMap() {
		outdated.FillDisc(mover.Position, mover.Radius+moverMargin, true)
	}
	s.surface.update(floor, robot.Point, s.reach, unknownIsSolid)
	for _, p := range s.surface.walls {
		if !outdated.At(p, true) && !s.isUnder(robot, p, wallDepth) {
			points = append(points, p)
		}
	}
	for _, p := range s.surface.restrictions {
		// A zone or a hazard that reaches under the robot must not bar the way out of it.
		if !s.isUnder(robot, p, 0) {
			points = append(points, p)
		}
	}
	return points
}

// sensed returns the static obstacles that do not come from the map.
func (s *surroundings) sensed(robot geom.Pose) []geom.Point {
	points := append(s.tracker.Static(), s.layer.pointsBeyondLidar()...)
	return slices.DeleteFunc(points, func(p geom.Point) bool { return s.isUnder(robot, p, wallDepth) })
}

// isUnder reports whether a point lies deeper than some metres in the footprint.
func (s *surroundings) isUnder(robot geom.Pose, p geom.Point, depth float64) bool {
	return p.Dist(robot.Point) < s.robot.Radius && s.robot.Distance(robot.Local(p)) < -depth
}

// hasMoverWithin reports whether something that moves is within a distance of the footprint.
func (s *surroundings) hasMoverWithin(within float64) bool {
	robot := s.lastPose
	return slices.ContainsFunc(s.tracker.Movers(s.layer.node.ROSTime().Seconds(), false), func(m motion.Mover) bool {
		return s.robot.Distance(robot.Local(m.Position)) < m.Radius+within
	})
}

// moversOnMap returns the places at which a mapper may have drawn something that has moved on since.
// A saved map has none, and its walls must hold however near a person passes.
func (s *surroundings) moversOnMap() []motion.Mover {
	cells := s.layer.floor.Raw.Cells
	now := s.layer.node.Now()
	if len(cells) > 0 && &cells[0] != s.mapVersion {
		if s.mapVersion != nil {
			s.mapChangedAt = now
		}
		s.mapVersion = &cells[0]
	}
	if now-s.mapChangedAt >= liveMapAge {
		return nil
	}
	return s.tracker.Trail()
}

// withKnownFootprint returns a map in which no cell under the robot is unknown.
// A lidar that is ahead of the centre, and blind to the rear, never sees that place while the robot only turns.
func (s *surroundings) withKnownFootprint(m grid.Occupancy, robot geom.Pose) grid.Occupancy {
	var unknown []int
	for i := range m.Disc(robot.Point, s.robot.Radius) {
		if m.Cells[i] == grid.Unknown && s.isUnder(robot, m.Point(i), 0) {
			unknown = append(unknown, i)
		}
	}
	if len(unknown) > 0 {
		m = m.Clone()
		m.Fill(slices.Values(unknown), grid.Free)
	}
	return m
}

// withoutMovers returns a map in which the cells that movers have passed through are free. Hazards and zones stay.
func (s *surroundings) withoutMovers(m grid.Occupancy) grid.Occupancy {
	movers := s.moversOnMap()
	if len(movers) == 0 {
		return m
	}
	m = m.Clone()
	for _, mover := range movers {
		for i := range m.Disc(mover.Position, mover.Radius+moverMargin) {
			byZone, byUnoutlined := s.layer.floor.DrawnNear(m.Point(i), m.Resolution/2)
			if !byZone && !byUnoutlined {
				m.Cells[i] = grid.Free
			}
		}
	}
	return m
}
