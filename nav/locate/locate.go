// Package locate localizes a robot on a known map. It does the job of AMCL: pose tracking, global localization, and
// relocalization after the robot has been kidnapped.
//
// It tracks the pose by scan matching. Where a particle filter samples poses and may miss the right one, relocalization
// here searches all poses by branch and bound. It therefore knows when two places look alike, and the robot stays lost
// until it has seen something that tells them apart.
package locate

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/mat3"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	// If the tracking score is at most searchScore, a search checks the pose while tracking continues.
	searchScore = 0.65
	// If the tracking score is at most lostScore, the robot is lost.
	lostScore = 0.2
	// scoreMemory is the number of scans over which the tracking score is averaged.
	scoreMemory = 4

	// While the robot is lost, it keeps a scan every keyScanSpacing metres, and the last maxKeyScans of those.
	keyScanSpacing = 0.5
	maxKeyScans    = 20
)

// Localizer estimates the pose of one robot on one map.
type Localizer struct {
	known           *Map
	initialOdomPose geom.Pose // the assumed pose of the odometry frame on the map, before the first scan

	// tracker holds the pose on the map. While the robot is lost, it continues from the last estimate.
	tracker     match.Tracker
	latest      *lidar.Scan
	localized   bool
	score       float64  // a running mean of how well the map explains the scans, up to 1
	information mat3.Mat // the inverse covariance of the latest match

	// epoch advances whenever the robot is lost or found. A search from an earlier epoch is stale.
	epoch int

	// These fields are reset whenever the robot is lost.
	hasInitialPose bool          // whether the tracker's pose comes from [Localizer.Suggest] and is not yet checked
	localMap       match.Surface // what the robot has seen while lost, for scan matching
	keyScans       []keyScan
}

// keyScan is a scan with the tracker's pose at that scan.
type keyScan struct {
	scan  lidar.Scan
	robot geom.Pose
}

// New returns a localizer that is lost. The odometry argument is the assumed pose of the scans' odometry frame on the
// map. It decides between places that look alike.
func New(m *Map, odometry geom.Pose) *Localizer {
	return &Localizer{known: m, initialOdomPose: odometry}
}

// Pose returns the robot's pose at the latest scan. The pose is valid only if found is true.
func (l *Localizer) Pose() (pose geom.Pose, found bool) { return l.tracker.Pose, l.localized }

// Covariance returns the covariance of x, y and yaw at the latest scan.
func (l *Localizer) Covariance() [3][3]float64 {
	// The weak prior bounds the covariance in a direction that the scan does not constrain.
	weakPrior := mat3.Information(0.5, 0.2)
	// No pose is more accurate than the map's resolution allows.
	mapCovariance := mat3.Information(l.known.occupancy.Resolution/4, 0.003).Inverse()
	c := l.information.Add(weakPrior).Inverse().Add(mapCovariance)
	return [3][3]float64{c[0], c[1], c[2]}
}

// Suggest sets a rough initial pose, as the topic initialpose does. The robot is lost until a search has confirmed it.
func (l *Localizer) Suggest(pose geom.Pose) {
	l.setLost()
	l.hasInitialPose = true
	l.tracker.Pose = pose
	if l.latest == nil {
		// This keeps the first scan from replacing the pose with the one that odometry gives.
		l.latest = &lidar.Scan{}
	}
}

// Add updates the pose with the next scan. The scan is retained, so the caller must not change its beams afterwards.
func (l *Localizer) Add(scan lidar.Scan) {
	l.tracker.Predict(scan)
	if l.latest == nil {
		l.tracker.Pose = l.initialOdomPose.Compose(scan.Odometry)
	}
	l.latest = &scan

	if l.isKidnapped(scan) {
		l.setLost()
	}
	if l.localized {
		l.trackOnMap(scan)
	}
	// Tracking may just have lost the robot.
	if !l.localized {
		l.trackWhileLost(scan)
	}
}

// isKidnapped reports whether the robot has been carried elsewhere. Call it once the tracker has predicted the scan's pose.
func (l *Localizer) isKidnapped(scan lidar.Scan) bool {
	t := &l.tracker
	return t.Kidnapped() || l.localized && !t.LiesOn(&l.known.surface) && t.MatchesNowhereNear(scan, &l.known.surface)
}

// trackOnMap matches a scan against the map, and declares the robot lost if the map no longer explains the scans.
func (l *Localizer) trackOnMap(scan lidar.Scan) {
	fit := l.tracker.Correct(&l.known.surface)
	l.information = fit.Information
	score := l.known.score(scan, l.tracker.Pose, whileTracking)
	l.score += (score - l.score) / scoreMemory
	if !(l.score > lostScore) {
		l.setLost()
	}
}

// trackWhileLost matches a scan against the earlier ones, and collects key scans. Their relative poses are then accurate
// enough for a search to score them all together.
func (l *Localizer) trackWhileLost(scan lidar.Scan) {
	l.tracker.Correct(&l.localMap)
	robot := l.tracker.Pose
	count := len(l.keyScans)
	if count == 0 || robot.Dist(l.keyScans[count-1].robot.Point) > keyScanSpacing {
		l.keyScans = slices.Clone(l.keyScans[max(0, count+1-maxKeyScans):])
		l.keyScans = append(l.keyScans, keyScan{scan: scan, robot: robot})
		l.localMap = l.localMap.Merge(match.Transform(l.tracker.Surfels, robot))
	}
}

// MatchPosition returns the robot's position at a scan that is too blurred by rotation to be added. It reports false if
// the scan does not match the map. It does not change the localizer.
func (l *Localizer) MatchPosition(scan lidar.Scan) (position geom.Point, ok bool) {
	return l.tracker.MatchPosition(scan, &l.known.surface)
}

// AddBlurred takes a scan that is too blurred by rotation for [Localizer.Add]. It can show only that the robot has been carried.
func (l *Localizer) AddBlurred(scan lidar.Scan) {
	if l.localized && l.tracker.CarriedWhileTurning(scan, &l.known.surface) {
		l.setLost()
	}
}

func (l *Localizer) setLost() {
	l.localized = false
	l.hasInitialPose = false
	l.localMap = match.Surface{}
	l.keyScans = nil
	l.epoch++
}

// Search returns the relocalization search that is due, or nil. A search is due while the robot is lost, and while the
// map explains the scans poorly. Call [Search.Run] and then [Localizer.Apply].
func (l *Localizer) Search() *Search {
	trackingWell := l.localized && l.score > searchScore
	nothingSeen := !l.localized && l.keyScans == nil
	if trackingWell || nothingSeen {
		return nil
	}
	s := &Search{known: l.known, epoch: l.epoch, hasInitialPose: l.hasInitialPose, surfels: l.tracker.Surfels}
	if !l.localized {
		s.keyScans = slices.Clone(l.keyScans)
	}
	s.keyScans = append(s.keyScans, keyScan{scan: *l.latest, robot: l.tracker.Pose})
	return s
}

// Apply takes over the result of a search that has run. It ignores the search if the robot has been lost or found since
// the search was created.
func (l *Localizer) Apply(s *Search) {
	if s.epoch != l.epoch {
		return
	}
	switch {
	case l.localized && s.mislocalized:
		l.setLost()
	case !l.localized && s.found, s.drifted:
		l.localized = true
		l.score = 1
		l.tracker.Pose = s.correction.Compose(l.tracker.Pose)
		l.epoch++
	default:
		// An initial pose gets one search. The next search covers the whole map.
		l.hasInitialPose = false
	}
}
