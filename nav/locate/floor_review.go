package locate

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	// A review looks at a scan from every place that is viewSpacing metres from all earlier ones, up to maxViews.
	viewSpacing = 1
	maxViews    = 40
	// It takes decisiveViews views in a row to overturn a verdict.
	decisiveViews = 3
)

// FloorReview checks the verdict of a [FloorFinder] while the robot drives on. That verdict was reached in one room,
// which another floor may have too, and which the right floor's map may lack.
type FloorReview struct {
	taken  *Map   // the floor that the robot is thought to be on; nil for a new one
	others []*Map // the floors that a new one is thought not to be
	views  []keyScan
}

// ReviewKnownFloor returns a review of the verdict that the robot is on a map.
func ReviewKnownFloor(m *Map) *FloorReview { return &FloorReview{taken: m} }

// ReviewNewFloor returns a review of the verdict that the robot is on none of the maps.
func ReviewNewFloor(known []*Map) *FloorReview { return &FloorReview{others: known} }

// Add takes a scan with the robot's pose on the map that it is using, and may retain the scan. If a check is due, Add
// returns it. The check reports whether the verdict was wrong, and may run on a background goroutine.
func (r *FloorReview) Add(scan lidar.Scan, robot geom.Pose) (check func() bool) {
	near := func(k keyScan) bool { return k.robot.Dist(robot.Point) < viewSpacing }
	if len(r.views) >= maxViews || slices.ContainsFunc(r.views, near) {
		return nil
	}
	scan.Beams = slices.Clone(scan.Beams)
	r.views = append(r.views, keyScan{scan: scan, robot: robot})
	views := r.views
	switch {
	case len(views) < decisiveViews:
		return nil
	case r.taken != nil:
		return func() bool { return r.taken.refutedByAll(views[len(views)-decisiveViews:]) }
	}
	return func() bool { return slices.ContainsFunc(r.others, func(m *Map) bool { return m.explains(views) }) }
}

// Views returns the number of places from which the robot has looked.
func (r *FloorReview) Views() int { return len(r.views) }

func (m *Map) refutedByAll(views []keyScan) bool {
	return !slices.ContainsFunc(views, func(k keyScan) bool { return !m.compare(k.scan, k.robot).refutes() })
}

// explains reports whether the last views are surely of the map, and the earlier ones could be of a part that it lacks.
func (m *Map) explains(views []keyScan) bool {
	const maxContradicted = 0.08 // of all that the earlier views show
	first := len(views) - decisiveViews
	s := FloorSearch{floors: []Floor{{Map: m}}, views: views[first:], surfels: match.Extract(views[len(views)-1].scan)}
	s.Run()
	if !s.Recognized || len(s.Places) > 1 {
		return false
	}
	var earlier agreement
	for _, k := range views[:first] {
		earlier = earlier.add(m.compare(k.scan, s.Places[0].Compose(s.latestPose().To(k.robot))))
	}
	return earlier.contradicted <= maxContradicted*earlier.total()
}
