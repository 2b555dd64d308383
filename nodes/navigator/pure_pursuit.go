package navigator

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/follow"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// A gap is too narrow if narrowScanLimit consecutive scans leave less than minGapShare of the edge gap,
	// or less than minPaddingShare of the padding. Of least_gap, paddingTolerance metres are for the map's error.
	minPaddingShare, paddingTolerance = 0.95, 0.012
	minGapShare                       = 0.6
	narrowScanLimit                   = 3
	// The nearest of several noisy hits is biased toward the robot. Denoising leaves residualNoiseShare of the bias
	// from noise in excess of nominalNoise.
	residualNoiseShare = 0.35
	// The clearance may seem to fall short by brakingSlack metres before the robot slows, since noise may be the cause.
	// Wheels with a command delay have less to spare.
	brakingSlack          = 0.018
	brakingSlackWithDelay = 0.003
	// minHeadwaySpeed is the speed, in m/s, below which the time headway never slows the robot.
	minHeadwaySpeed = 0.12
)

// purePursuit is the controller that drives a path exactly, with the elastic band for clearance.
// It takes the robot for its circumscribed disc, and never reverses.
type purePursuit struct {
	*follow.Follower
	navigator *navigator
	// deformedFor is the version of the local scan for which the elastic band was last updated.
	deformedFor int
	obstacles   []geom.Point // of that scan, and the keep-out zones
	// narrowScans counts the consecutive scans that have shown too little clearance ahead.
	narrowScans int
}

func isPurePursuit(c motion.Controller) bool {
	_, is := c.(*purePursuit)
	return is
}

func (p *purePursuit) SetPath(path motion.Path, s motion.State) {
	v := p.navigator
	limits := follow.Limits{Body: v.Body, Speed: s.CruiseSpeed, TurnRate: s.TurnRate, Period: controlPeriod.Seconds()}
	p.Follower = follow.New(append(geom.Path{s.Pose.Point}, path.Points()...), limits, s.Velocity)
	p.deformedFor = -1
	p.narrowScans = 0
}

func (p *purePursuit) Step(s motion.State) (drive.Twist, error) {
	speed, err := p.keepClearance(s.Pose)
	if err != nil {
		return drive.Twist{}, err
	}
	if p.navigator.TimeHeadway > 0 {
		speed = min(speed, p.navigator.headwaySpeed(s.Pose.Point))
	}
	// The second limit makes the robot slow before a slow zone, and not in it.
	p.Hold(min(speed, s.SpeedLimit(s.Pose.Point), s.SpeedLimit(s.Pose.Ahead(p.navigator.stoppingDistance()))))
	return p.Follower.Step(s.Pose)
}

// headwaySpeed returns the speed that keeps the time headway to the nearest unmapped obstacle.
// It allows for how far a person can walk during the latency of the lidar and the wheels.
func (v *navigator) headwaySpeed(robot geom.Point) float64 {
	const walkingSpeed = 1.4 // m/s
	c := v.locator.Calibration
	latency := float64(c.CommandDelay+2*c.ScanJitter) + 1.5*math.Abs(float64(c.ScanSweep))
	gap := v.obstacles.distanceToUnmapped(robot) - v.Radius - walkingSpeed*latency
	return max(minHeadwaySpeed, gap/v.TimeHeadway)
}

// keepClearance updates the elastic band for each new scan, so that the path keeps the edge gap and the padding from the
// lidar's hits. It returns the speed that is safe, or an error if the way ahead is too narrow.
func (p *purePursuit) keepClearance(pose geom.Pose) (speed float64, err error) {
	v := p.navigator
	scan := &v.obstacles.local
	padding := v.Least - paddingTolerance
	gap := max(float64(v.locator.Calibration.EdgeGap), padding)
	noise := float64(v.locator.Calibration.RangeNoise)
	bias := min(noise, nominalNoise+residualNoiseShare*(noise-nominalNoise))
	clearance := v.Radius + gap - bias

	if p.deformedFor != scan.version {
		p.deformedFor = scan.version
		p.obstacles = v.appendZoneEdges(append(p.obstacles[:0], scan.points...), pose.Point)
		bottleneck := p.Deform(p.obstacles, clearance)
		wideEnough := bottleneck.Clearance+bias >= v.Radius+max(minGapShare*gap, minPaddingShare*padding)
		// A gap through which the robot has come may be its only way out.
		if wideEnough || v.isOnTrail || v.trail.Passes(bottleneck.At) {
			p.narrowScans = 0
		} else {
			p.narrowScans++
		}
		if p.narrowScans >= narrowScanLimit {
			return 0, v.rejectGap(bottleneck)
		}
	}
	slack := brakingSlack
	if v.locator.Calibration.CommandDelay > 0 {
		slack = brakingSlackWithDelay
	}
	return p.Brake(pose, p.obstacles, clearance-slack), nil
}

// appendZoneEdges lets the elastic band mind the keep-out zones as if they were walls, apart from one that the robot is in.
// They get zonePadding more, since the robot knows its place on the map less well than its distance to a wall.
func (v *navigator) appendZoneEdges(obstacles []geom.Point, robot geom.Point) []geom.Point {
	const zonePadding = 0.015 // m
	for _, p := range v.obstacles.floor.ZoneEdges(robot, v.Radius, v.Radius+localScanRange) {
		obstacles = append(obstacles, p.Add(robot.Sub(p).Unit().Scale(zonePadding)))
	}
	return obstacles
}

// rejectGap marks a gap that is too narrow in the costmap, and returns the failure.
// A gap beside what may be a person is not marked, since it may be narrow only for a moment.
func (v *navigator) rejectGap(b follow.Bottleneck) error {
	if v.TimeHeadway > 0 && v.obstacles.distanceToUnmapped(b.At) < 2*v.Radius {
		return errBlocked
	}
	v.obstacles.markContact(b.Obstacle.Lerp(b.At, 0.25))
	return errTooNarrow
}

// passable returns the test of whether a path may lead through a point. It accepts a point at which the costmap is up to
// one cell too tight, if the cause is a keep-out zone, or an obstacle that the lidar sees or will see. The elastic band
// then keeps the true gap, which varies less than the cells do.
func (v *navigator) passable(costmap *space.Space, robot geom.Point) func(geom.Point) bool {
	o := v.obstacles
	fits := costmap.FitsLeaving(robot)
	cell := costmap.Map().Resolution
	reach := costmap.Least() + cell
	others := o.otherPoints()
	return func(p geom.Point) bool {
		if fits(p) {
			return true
		}
		// The edge gap is calibrated for the main lidar alone.
		if slices.ContainsFunc(others, func(q geom.Point) bool { return q.Dist(p) < reach }) {
			return false
		}
		beyondScan := p.Dist(robot) > localScanRange-cell
		byZone, byUnoutlined := o.floor.DrawnNear(p, reach)
		outlined := beyondScan || byZone || o.local.hasPointNear(p, reach+2*cell)
		return costmap.FitsAgain(p) && outlined && !byUnoutlined && !o.hasContactNear(p, reach)
	}
}
