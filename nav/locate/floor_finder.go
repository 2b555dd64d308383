package locate

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

// steadyTime is how long, in seconds, a robot that was being carried must have been at rest before its view counts.
const steadyTime = 1.5

// Floor is a map on which a lost robot may be.
type Floor struct {
	Map *Map
	// Expected lists the poses that the scans' odometry frame is thought to have on the map, the likeliest first.
	// They decide between places of this floor that look alike.
	Expected []geom.Pose
	// Unmoved means that the robot has driven on this floor until now. If it is still at the first expected pose,
	// that also decides between floors that look alike.
	Unmoved bool
	// Docked means that the robot is charging. Docks seldom move, so that speaks for the expected poses.
	Docked bool
}

// FloorFinder tells on which of several floors a lost robot is, and where. It also tells when that is none of them.
// The zero value has seen no scan.
type FloorFinder struct {
	// ExactOdometry means that the robot can be only at the expected poses.
	ExactOdometry bool

	trail      Localizer // never localized, so its poses are in the odometry frame of the first scan
	steadyFrom float64   // s
	putDown    geom.Pose // the trail's first
	glances    []keyScan // since it was put down
	last       *FloorSearch
}

// Add takes the next scan, and retains it. What the robot has seen before it was last carried is forgotten.
func (f *FloorFinder) Add(scan lidar.Scan) {
	if f.trail.tracker.Carried() {
		f.trail = Localizer{epoch: f.trail.epoch + 1}
		f.steadyFrom = scan.Time + steadyTime
	}
	epoch, first := f.trail.epoch, f.trail.latest == nil
	f.trail.Add(scan)
	if first || f.trail.epoch != epoch || scan.Time < f.steadyFrom {
		f.putDown, f.glances, f.last = f.trail.tracker.Pose, nil, nil
	}
	if count := len(f.glances); count == 0 || scan.Time >= f.glances[count-1].scan.Time+glancePeriod {
		f.glances = append(f.glances[max(0, count+1-maxGlances):], keyScan{scan: scan, robot: f.trail.tracker.Pose})
	}
}

// PutDown returns the pose at which the robot was last put down, relative to its pose at the latest scan.
func (f *FloorFinder) PutDown() geom.Pose { return f.trail.tracker.Pose.To(f.putDown) }

// Search returns a search of the floors, or nil if the robot has not seen enough. Call [FloorSearch.Run] next.
// Each search goes on from the last, which must have ended.
func (f *FloorFinder) Search(floors []Floor) *FloorSearch {
	seen := f.trail.Search()
	if seen == nil || len(seen.surfels) < match.MinSurfels || f.trail.latest.Time < f.steadyFrom {
		return nil
	}
	s := &FloorSearch{floors: floors, exact: f.ExactOdometry, epoch: seen.epoch, views: seen.keyScans, surfels: seen.surfels}
	s.glances = append(slices.Clone(f.glances), s.views[len(s.views)-1])
	if f.last != nil {
		s.inherit(f.last)
	}
	f.last = s
	return s
}

// Pose returns the robot's pose at the latest scan, if it was at a place that a search has found. It returns false if the
// robot has been carried since that search began.
func (f *FloorFinder) Pose(s *FloorSearch, p Place) (geom.Pose, bool) {
	return p.Compose(s.latestPose().To(f.trail.tracker.Pose)), s.epoch == f.trail.epoch
}
