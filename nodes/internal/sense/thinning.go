package sense

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
)

// thinner chooses the scans that are worth matching. Scans from nearly the same pose show the same view, so matching them all
// would cost several times as much, and add nothing.
type thinner struct {
	period   time.Duration // the running mean of the time between scans
	previous time.Duration // the stamp of the latest scan
	keptAt   time.Duration
	keptPose geom.Pose
	// isEnclosed is true if that scan was of a room or a corridor, and not of a hall.
	isEnclosed bool
}

// keep takes each scan in turn, and reports whether to use it.
func (t *thinner) keep(s *Scan) bool {
	const (
		slowPeriod = 100 * time.Millisecond
		memory     = 10 // scans
	)
	if t.period == 0 {
		t.period = slowPeriod
	}
	t.period += (min((s.Stamp-t.previous).Abs(), slowPeriod) - t.period) / memory
	t.previous = s.Stamp
	if t.followsTooSoon(s) || t.canCoastThrough(s) {
		return false
	}
	t.keptAt, t.keptPose = s.Stamp, s.Robot
	return true
}

// look takes the beams of a scan that has been kept.
func (t *thinner) look(beams []logodds.Beam) {
	const nearRange, minNearShare = 4, 0.8 // m, and a share
	near := 0
	for i := range beams {
		if beams[i].Hit && beams[i].Range < nearRange {
			near++
		}
	}
	t.isEnclosed = float64(near) > minNearShare*float64(len(beams))
}

// followsTooSoon thins a lidar of over 18 Hz to 10 Hz, unless the robot turns fast.
func (t *thinner) followsTooSoon(s *Scan) bool {
	const (
		fastPeriod = time.Second / 18
		interval   = 95 * time.Millisecond
		turn       = 0.15 // rad
	)
	return t.period < fastPeriod && (s.Stamp-t.keptAt).Abs() < interval && t.turned(s) < turn
}

// canCoastThrough thins exact scans to 5 Hz while the robot drives calmly, since odometry is good for such a step.
// Wheels that stand say nothing: the robot may be in someone's hands. In a hall, every scan helps to keep the map straight.
func (t *thinner) canCoastThrough(s *Scan) bool {
	const (
		interval         = 180 * time.Millisecond
		minStep, maxStep = 0.002, 0.06 // m
		turn             = 0.1         // rad
		maxJitterShift   = 0.002       // m
	)
	step := s.Robot.Dist(t.keptPose.Point)
	exact := t.isEnclosed && !s.IsNoisy() && s.JitterMotion.Linear < maxJitterShift
	return exact && (s.Stamp-t.keptAt).Abs() < interval && step > minStep && step < maxStep && t.turned(s) < turn
}

func (t *thinner) turned(s *Scan) float64 { return math.Abs(geom.Wrap(s.Robot.Yaw - t.keptPose.Yaw)) }
