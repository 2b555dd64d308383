package slam

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
)

const (
	// keyScanSpacing is the side, in metres, of the squares in each of which a submap keeps only the latest scan.
	keyScanSpacing = 0.4
	// keyScanWeight is how many scans a key scan counts as, so that a single one can decide a cell of the occupancy grid.
	keyScanWeight = 3
	// packedUnit is the resolution, in metres, of a packedBeam. It lets the longest beam fit into 16 bits.
	packedUnit = 0.0016
)

// submap is a rigid local map of what was seen from around one origin, in the frame of that origin.
//
// A copy of a submap is a snapshot, because the data that it refers to is replaced and never modified.
type submap struct {
	surface  match.Surface // for scan matching
	keyScans []*keyScan    // for drawing occupancy grids

	parent     int            // the submap that the robot was in when this one was created
	fromParent match.Estimate // the front end's estimate of this submap's pose in the parent's frame

	scanCount        int // the number of scans that have been inserted
	scanCountAtMatch int // scanCount when the submap's constraints were last updated
}

// keyScan is a scan that a submap keeps, so that the occupancy grid can be redrawn after a loop closure.
type keyScan struct {
	time      float64    // s
	restored  bool       // whether it is from an earlier run
	viewpoint viewpoint  // a newer scan from the same viewpoint replaces this one
	robot     geom.Pose  // in the submap's frame
	origin    geom.Point // the lidar's position in the robot's frame
	beams     []packedBeam
}

// viewpoint is a discretized pose: a column, a row, and the heading in quarter turns.
type viewpoint [3]int

// viewpointOf returns the viewpoint of a scan. The heading counts only if the lidar does not see all around.
func viewpointOf(scan lidar.Scan, robot geom.Pose) viewpoint {
	quarterTurns := 0
	if isOneSided(scan) {
		quarterTurns = int(math.Round(robot.Yaw/(math.Pi/2))) & 3
	}
	cell := grid.Layout{Resolution: keyScanSpacing}.CellAt(robot.Point)
	return viewpoint{cell.X, cell.Y, quarterTurns}
}

func isOneSided(scan lidar.Scan) bool {
	var directionSum geom.Point
	for _, b := range scan.Beams {
		directionSum = directionSum.Add(b.Direction)
	}
	return directionSum.Len() > 0.2*float64(len(scan.Beams))
}

// packedBeam is the vector from the lidar to a beam's end, in multiples of packedUnit. The lowest bit of x is set if the
// beam hit something.
type packedBeam struct{ x, y int16 }

func packBeam(b logodds.Beam) packedBeam {
	end := b.Direction.Scale(min(b.Range/packedUnit, math.MaxInt16))
	p := packedBeam{x: int16(math.Round(end.X)) &^ 1, y: int16(math.Round(end.Y))}
	if b.Hit {
		p.x |= 1
	}
	return p
}

func (p packedBeam) end() geom.Point {
	return geom.Point{X: float64(p.x), Y: float64(p.y)}.Scale(packedUnit)
}

func (p packedBeam) hit() bool { return p.x&1 == 1 }

// insert adds a scan and its surfels, which were taken with the robot at the given pose in the submap's frame.
func (s *submap) insert(scan lidar.Scan, surfels []match.Surfel, robot geom.Pose) {
	s.surface = s.surface.Merge(match.Transform(surfels, robot))
	s.scanCount++

	added := &keyScan{
		time:      scan.Time,
		viewpoint: viewpointOf(scan, robot),
		robot:     robot,
		origin:    scan.Origin,
		beams:     make([]packedBeam, len(scan.Beams)),
	}
	for i, b := range scan.Beams {
		added.beams[i] = packBeam(b)
	}
	replaced := func(old *keyScan) bool { return old.viewpoint == added.viewpoint }
	s.keyScans = slices.DeleteFunc(slices.Clone(s.keyScans), replaced)
	s.keyScans = append(s.keyScans, added)
}

// draw inserts the scan into an occupancy grid in which its submap has the given pose. It returns the buffer for reuse.
func (k *keyScan) draw(m *logodds.Map, submapPose geom.Pose, buffer []logodds.Beam) ([]logodds.Beam, error) {
	robot := submapPose.Compose(k.robot)
	heading := geom.Polar(1, robot.Yaw)
	beams := buffer[:0]
	for _, b := range k.beams {
		end := b.end().Turn(heading)
		length := end.Len()
		if length > 0 {
			beams = append(beams, logodds.Beam{Direction: end.Scale(1 / length), Range: length, Hit: b.hit()})
		}
	}
	return beams, m.InsertWeighted(robot.Global(k.origin), beams, keyScanWeight)
}

// occupancy returns a coarse occupancy grid of the submap, in its own frame.
func (s *submap) occupancy() grid.Occupancy {
	p := logodds.Defaults()
	p.Resolution = 0.1
	m := logodds.New(p)
	var buffer []logodds.Beam
	for _, scan := range s.keyScans {
		buffer, _ = scan.draw(m, geom.Pose{}, buffer) // A single submap is never too large.
	}
	return m.Occupancy()
}
