package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	// Unmapped obstacles are marked in the costmap within markingRange metres. The time headway applies within
	// headwayRange metres. A person that far off is not marked, and will have walked on before the robot arrives.
	markingRange = 1.5
	headwayRange = 3
	// Hits within mappedTolerance metres of a mapped obstacle are ignored.
	// The tolerance grows by tolerancePerNoise times the range noise in excess of nominalNoise.
	mappedTolerance   = 0.05
	tolerancePerNoise = 3
	nominalNoise      = 0.01 // m

	// hazardStopTime is how long the robot counts as stopped after a report of a cliff or a cable.
	hazardStopTime  = 500 * time.Millisecond
	contactLifetime = time.Minute

	// A mover within touchingGap metres of the footprint explains a bump. One within companyGap is in reach of a blind move.
	touchingGap, companyGap = 0.3, 2.5
)

// obstacleLayer is the costmap's obstacle layer. It marks what the lidar or the bumper detects and the map does not show,
// such as a new, thin or low object. Marks are cleared by age, and not by ray tracing.
type obstacleLayer struct {
	node    *ros.Node
	locator *sense.Locator
	// floor is the static layer, with the hazards and the keep-out zones drawn in.
	floor   *sense.Map
	costmap *space.Space
	// surroundings is the same for the planners and controllers that do not use the costmap.
	surroundings *surroundings
	// unknownGoals are the goals of a trip that may cross unknown space, which then counts as free in the costmap.
	unknownGoals []geom.Pose
	optimistic   grid.Occupancy
	optimisticOf *int8 // the first cell of the map that optimistic was made of

	radius, paneWidth float64  // m
	timeHeadway       *float64 // the live parameter
	scanLifetime      time.Duration

	marks    []mark
	local    localScan
	odomHits []geom.Point // the last scan, in the odom frame
	distant  []geom.Point // the unmapped hits of the last scan beyond markingRange
	// otherPoints returns what the sensors other than the main lidar show, in the map frame.
	otherPoints func() []geom.Point

	// Either is true while the bumper is pressed: jostled if something that moves has done that.
	bumped, jostled bool
	bumpIsLeft      bool
	found           *ros.Publisher[*wend_msgs.Hazards] // nil with a bumper
	spin            wheelSpin
	causes          bumpCauses
	forget          func(hazard.List)
	// atHazardUntil is set when the base has stopped for a cliff or a cable, or the wheels have spun.
	atHazardUntil time.Duration
	onCliff       func() // called for each report of a cliff
}

type mark struct {
	at      geom.Point
	origin  origin
	expires time.Duration
}

// origin is the evidence for a mark.
type origin int

const (
	fromScan    origin = iota
	fromContact        // a bump, or a gap that is too narrow
	fromGlass          // a pane that is only assumed
)

func newObstacleLayer(n *ros.Node, locator *sense.Locator, p *params) *obstacleLayer {
	o := &obstacleLayer{
		node: n, locator: locator, floor: sense.NewMap(n), costmap: space.New(p.Radius, p.Margins),
		radius: p.Radius, paneWidth: p.PaneWidth, timeHeadway: &p.TimeHeadway, scanLifetime: ros.Seconds(p.ObstacleMemory),
		otherPoints: func() []geom.Point { return nil }, forget: lookout.Forgetter(n),
	}
	if !p.HasBumper {
		o.found = ros.Advertise[*wend_msgs.Hazards](n, "hazard_found", ros.DefaultQoS())
	}
	locator.OnScan(o.onScan)
	locator.DozeOnDock(func() bool { return o.surroundings.users == 0 })
	ros.Subscribe(n, "bumper", ros.SensorQoS(), o.onBumper)
	ros.Subscribe(n, "hazard_found", ros.DefaultQoS(), o.onHazards)
	var known hazard.List
	revision := 0
	o.floor.OnChange = func() {
		if revision == o.floor.Revision {
			return
		}
		revision = o.floor.Revision
		o.unmark(slices.DeleteFunc(known, o.floor.Hazards.Has))
		known = slices.Clone(o.floor.Hazards)
	}
	return o
}

// unmark drops the contacts at hazards that have been forgotten, so that the robot can try those places again.
func (o *obstacleLayer) unmark(forgotten hazard.List) {
	for _, h := range forgotten {
		o.marks = slices.DeleteFunc(o.marks, func(m mark) bool { return m.origin != fromScan && m.at.Dist(h.Point) < o.radius+o.paneWidth })
	}
}

func (o *obstacleLayer) onScan(scan sense.Scan) {
	o.odomHits = o.odomHits[:0]
	heading := geom.Polar(1, scan.Robot.Yaw)
	for _, b := range scan.Beams {
		if b.Hit {
			o.odomHits = append(o.odomHits, scan.End(b).Turn(heading).Add(scan.Robot.Point))
		}
	}
	// This uses the latest transform to the map, because the one at the scan's stamp would lack the latest correction.
	robot, err := o.locator.OnMap(o.locator.Odom, convert.PoseMsg(scan.Robot))
	if err != nil {
		return
	}
	o.surroundings.onScan(scan, robot)
	if o.locator.Lost() {
		o.surroundings.forgetStatic()
		return
	}
	if o.found != nil {
		o.watchWheels(fix{scan.Stamp, scan.Robot, robot})
	}
	o.local.update(scan, robot, o.radius, 2*o.scanLifetime)
	if !scan.Blurred {
		o.markScan(scan, robot)
		o.watchBumpCauses(scan, robot)
	}
	if o.local.updatedAt == scan.Stamp {
		o.local.include(o.otherPoints(), robot.Point, o.radius+localScanRange)
	}
}

func (o *obstacleLayer) onBumper(m *wend_msgs.Bumper) {
	wasBumped := o.bumped
	robot, err := o.locator.Pose()
	// A person who walks into the robot is nothing to back away from, or to remember. The base waits until they have gone.
	pressed := m.Left || m.Right
	o.jostled = pressed && !wasBumped && (o.jostled || o.surroundings.hasMoverWithin(touchingGap))
	o.bumped = pressed && !o.jostled
	if !o.bumped || err != nil {
		return
	}
	o.bumpIsLeft = m.Left
	contact := robot.Global(sense.BumperContact(m, o.radius))
	o.markContact(contact)
	if !wasBumped {
		o.markGlass(robot.Point, contact)
		o.causes.watch(contact, o.node.Now())
	}
}

func (o *obstacleLayer) onHazards(m *wend_msgs.Hazards) {
	for _, h := range m.Hazards {
		if h.Kind == wend_msgs.HazardCliff || h.Kind == wend_msgs.HazardCable {
			o.atHazardUntil = o.node.Now() + hazardStopTime
		}
		if h.Kind == wend_msgs.HazardCliff {
			o.onCliff()
		}
	}
	for _, h := range convert.Hazards(m) {
		at, err := o.locator.OnMap(m.Header.FrameID, convert.PoseMsg(geom.Pose{Point: h.Point}))
		if err == nil && h.Kind == wend_msgs.HazardEcho {
			o.causes.watch(at.Point, o.node.Now())
		}
	}
}

// atHazard reports whether the base has just stopped for a cliff or a cable.
func (o *obstacleLayer) atHazard() bool { return o.node.Now() < o.atHazardUntil }

// mustBackUp reports whether a bump, a cliff or a cable keeps the robot from driving on.
func (o *obstacleLayer) mustBackUp() bool { return o.bumped || o.atHazard() }

// markScan drops the expired marks, and marks the scan's unmapped hits.
func (o *obstacleLayer) markScan(scan sense.Scan, robot geom.Pose) {
	o.marks = slices.DeleteFunc(o.marks, func(m mark) bool { return m.expires <= o.node.Now() })
	o.distant = o.distant[:0]
	heading := geom.Polar(1, robot.Yaw)
	tolerance := mappedToleranceOf(scan)
	maxRange := markingRange
	if *o.timeHeadway > 0 {
		maxRange = headwayRange
	}
	for _, b := range scan.Beams {
		if !b.Hit || b.Range > maxRange {
			continue
		}
		behindSurface := scan.Origin.Add(b.Direction.Scale(b.Range + sense.MarkDepth))
		p := behindSurface.Turn(heading).Add(robot.Point)
		if !o.isUnmapped(p, tolerance) {
			continue
		}
		if b.Range > markingRange {
			o.distant = append(o.distant, p)
		} else {
			o.mark(p, fromScan, o.scanLifetime)
		}
	}
}

func mappedToleranceOf(scan sense.Scan) float64 {
	return mappedTolerance + tolerancePerNoise*max(0, scan.Noise-nominalNoise)
}

// isUnmapped reports whether the map is free everywhere within a tolerance of p.
func (o *obstacleLayer) isUnmapped(p geom.Point, tolerance float64) bool {
	if o.floor.Size() == 0 || !grid.IsFree(o.floor.At(p, grid.Unknown)) {
		return false
	}
	for i := range o.floor.Disc(p, tolerance+o.floor.Resolution/2) {
		if !grid.IsFree(o.floor.Cells[i]) {
			return false
		}
	}
	return true
}

// withoutMapped returns those of some points that are no part of an obstacle on the map.
func (o *obstacleLayer) withoutMapped(points []geom.Point) []geom.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p geom.Point) bool { return !o.isUnmapped(p, mappedTolerance) })
}

// mark makes the cell at p an obstacle for at least a lifetime. The evidence that lasts longest gives the origin.
func (o *obstacleLayer) mark(p geom.Point, from origin, lifetime time.Duration) {
	expires := o.node.Now() + lifetime
	cell, side := o.floor.CellAt(p), o.floor.Resolution
	for i, m := range o.marks {
		if math.Abs(m.at.X-p.X) <= side && o.floor.CellAt(m.at) == cell {
			if expires > m.expires {
				o.marks[i] = mark{m.at, from, expires}
			}
			return
		}
	}
	o.marks = append(o.marks, mark{p, from, expires})
}

// markContact marks a place that has proved impassable, whatever the map and the next scans show.
func (o *obstacleLayer) markContact(p geom.Point) { o.mark(p, fromContact, contactLifetime) }

// hasContactNear reports whether a place that has proved impassable lies within a distance of p.
func (o *obstacleLayer) hasContactNear(p geom.Point, distance float64) bool {
	return slices.ContainsFunc(o.marks, func(m mark) bool { return m.origin != fromScan && m.at.Dist(p) < distance })
}

// distanceToUnmapped returns the distance from p to the nearest obstacle that the lidar shows and the map lacks.
func (o *obstacleLayer) distanceToUnmapped(p geom.Point) float64 {
	nearest := math.Inf(1)
	for _, q := range o.distant {
		nearest = min(nearest, q.Dist(p))
	}
	for _, m := range o.marks {
		if m.origin == fromScan {
			nearest = min(nearest, m.at.Dist(p))
		}
	}
	return nearest
}

// clear drops all marks, and all that is remembered of the scans.
func (o *obstacleLayer) clear() {
	o.marks = nil
	o.local = localScan{}
	o.surroundings.forgetStatic()
}

// markedPoints returns a copy of the marks' positions, and what the other sensors show.
func (o *obstacleLayer) markedPoints() []geom.Point {
	points := make([]geom.Point, len(o.marks))
	for i, m := range o.marks {
		points[i] = m.at
	}
	return append(points, o.otherPoints()...)
}

// pointsBeyondLidar is like markedPoints, without the marks that the main lidar has made.
func (o *obstacleLayer) pointsBeyondLidar() (points []geom.Point) {
	for _, m := range o.marks {
		if m.origin != fromScan {
			points = append(points, m.at)
		}
	}
	return append(points, o.otherPoints()...)
}

// updateCostmap applies the map and the marks to the costmap, and returns it. It is valid until the caller next waits.
func (o *obstacleLayer) updateCostmap() *space.Space {
	o.costmap.Update(o.staticMap(), o.markedPoints())
	return o.costmap
}
