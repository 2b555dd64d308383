package navigator

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

const (
	localScanRange   = 1.2   // m beyond the footprint
	localScanSpacing = 0.012 // m between neighbouring points
	// A lidar may miss an obstacle within lidarMinRange metres, and see past its edge. Such points are kept for closeLifetime.
	lidarMinRange = 0.2
	closeLifetime = 3 * time.Second
	// A blurred scan is used only if there has been no update for maxScanAge.
	maxScanAge  = 1500 * time.Millisecond
	sectorCount = 120
)

// localScan holds the lidar's hits near the robot, in the map frame. They are the obstacles of the elastic band.
// It is the latest scan, together with the earlier hits that the lidar cannot see at present.
type localScan struct {
	points    []geom.Point
	seenAt    []time.Duration // for each point
	updatedAt time.Duration
	version   int          // increases with each update
	fresh     []geom.Point // a buffer
}

// sectorSet says for each direction around the robot whether a scan has a beam there.
type sectorSet [sectorCount]bool

// nearBlindSpots returns the sectors that are in or near a stretch without beams. A point that is remembered
// there has drifted a little with the pose, so the beams next to the stretch do not prove that it has gone.
func (covered *sectorSet) nearBlindSpots() (near sectorSet) {
	const margin = 3 // sectors
	for blind := range sectorCount {
		if covered[blind] || covered[(blind+1)%sectorCount] {
			continue
		}
		for k := blind + 1 - margin; k <= blind+margin; k++ {
			near[(k+sectorCount)%sectorCount] = true
		}
	}
	return near
}

// update replaces the points in each direction in which a scan has a beam.
// A point that has passed into a blind spot, such as the one behind a post on the robot, is kept for blindLifetime.
func (s *localScan) update(scan sense.Scan, robot geom.Pose, radius float64, blindLifetime time.Duration) {
	if scan.Blurred && (scan.Stamp-s.updatedAt).Abs() < maxScanAge {
		return
	}
	s.updatedAt = scan.Stamp
	s.version++
	fresh, covered := nearHits(s.fresh[:0], &scan, robot, radius+localScanRange), coveredSectors(scan.Beams)
	s.fresh = fresh
	nearBlindSpot := covered.nearBlindSpots()
	hasBlindSpot := nearBlindSpot != sectorSet{}

	origin := robot.Global(scan.Origin)
	toLocal := geom.Polar(1, -robot.Yaw)
	kept := 0
	for i, p := range s.points {
		age := (scan.Stamp - s.seenAt[i]).Abs()
		offset := p.Sub(origin)
		hidden := hasBlindSpot && age < blindLifetime && nearBlindSpot[offset.Turn(toLocal).Sector(sectorCount)]
		tooClose := offset.Dot(offset) < lidarMinRange*lidarMinRange && age < closeLifetime
		replaces := func(q geom.Point) bool { return q.Dist(p) < 3*localScanSpacing }
		if (hidden || tooClose) && !slices.ContainsFunc(fresh, replaces) {
			s.points[kept] = p
			s.seenAt[kept] = s.seenAt[i]
			kept++
		}
	}
	s.points = append(s.points[:kept], fresh...)
	s.seenAt = s.seenAt[:kept]
	for range fresh {
		s.seenAt = append(s.seenAt, scan.Stamp)
	}
}

// coveredSectors takes beams in order of angle. A single sector between two beams counts as covered.
func coveredSectors(beams []logodds.Beam) (covered sectorSet) {
	narrow := math.Cos(2 * 2 * math.Pi / sectorCount)
	first := 0 // of a stretch in which no two sectors fit between two neighbours
	for i := range beams {
		if i+1 < len(beams) && i-first < sectorCount/6 && beams[i].Direction.Dot(beams[i+1].Direction) > narrow {
			continue
		}
		from, to := beams[first].Direction, beams[i].Direction
		if from.Cross(to) < 0 {
			from, to = to, from
		}
		last := to.Sector(sectorCount)
		for sector := from.Sector(sectorCount); sector != last; sector = (sector + 1) % sectorCount {
			covered[sector] = true
		}
		covered[last] = true
		first = i + 1
	}
	return covered
}

// nearHits appends a scan's hits within a range, thinned out and in the map frame.
func nearHits(hits []geom.Point, scan *sense.Scan, robot geom.Pose, maxRange float64) []geom.Point {
	origin := robot.Global(scan.Origin)
	heading := geom.Polar(1, robot.Yaw)
	previous := scan.Origin
	for i, b := range scan.Beams {
		if !b.Hit || b.Range > maxRange {
			continue
		}
		end := scan.End(b)
		if step := end.Sub(previous); step.Dot(step) < localScanSpacing*localScanSpacing {
			continue
		}
		previous = end
		distance := b.Range - thinObstacleBias(scan, i)
		hits = append(hits, origin.Add(b.Direction.Scale(distance).Turn(heading)))
	}
	return hits
}

// thinObstacleBias returns how much nearer than beam i a thin obstacle, such as a chair leg, may be.
// Denoising a scan flattens the tip of such an obstacle. The bias is zero for any other beam.
func thinObstacleBias(scan *sense.Scan, i int) float64 {
	const (
		// An obstacle is thin if the scan is minDepth further away at halfWidth to each side of it.
		halfWidth, minDepth = 0.08, 0.2 // m
		biasPerNoise        = 1.2
		minBias, maxBias    = 0.001, 0.012 // m
	)
	bias := min(biasPerNoise*(scan.Noise-nominalNoise), maxBias)
	if bias < minBias {
		return 0
	}
	beam := scan.Beams[i]
	sideways := func(k int) float64 { return scan.Beams[k].Direction.Dist(beam.Direction) * beam.Range }
	standsOut := func(step int) bool {
		k := i
		for k+step >= 0 && k+step < len(scan.Beams) && sideways(k) < halfWidth {
			k += step
		}
		return scan.Beams[k].Range > beam.Range+minDepth
	}
	if !standsOut(-1) || !standsOut(1) {
		return 0
	}
	return bias
}

// hasPointNear reports whether a point lies within a distance of p.
func (s *localScan) hasPointNear(p geom.Point, distance float64) bool {
	return slices.ContainsFunc(s.points, func(hit geom.Point) bool { return hit.Dist(p) < distance })
}

// include adds the points of other sensors within a range, until the next update. Those sensors have a memory of their own.
// Without them, the elastic band would push the path off a wall and into a low box.
func (s *localScan) include(points []geom.Point, robot geom.Point, maxRange float64) {
	const longAgo = 24 * time.Hour
	for _, p := range points {
		if p.Dist(robot) < maxRange {
			s.points = append(s.points, p)
			s.seenAt = append(s.seenAt, s.updatedAt-longAgo)
		}
	}
}
