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
	// viewCell is the side, in metres, of the squares that each keep their latest scan.
	viewCell = 0.4
	// viewWeight lets a single view decide a cell of the map.
	viewWeight = 3
	packedUnit = 0.0016 // m, so that the longest beam fits
)

// submap is what was seen from around one place, in that place's frame. A copy
// is a snapshot: nothing that it refers to ever changes.
type submap struct {
	surface match.Surface
	views   []*view

	parent int            // the submap that the robot came from
	way    match.Estimate // from there to here, as tracked

	inserts, reviewed int // scans in all, and at the last review
}

// view is a scan that is kept for drawing.
type view struct {
	time   float64
	spot   [3]int // column, row and quarter turn
	robot  geom.Pose
	origin geom.Point
	beams  []packedBeam
}

// packedBeam goes from the lidar to a beam's end, in packedUnit. The lowest bit of x says that it hit.
type packedBeam struct{ x, y int16 }

func pack(b logodds.Beam) packedBeam {
	end := b.Direction.Scale(min(b.Range/packedUnit, math.MaxInt16))
	p := packedBeam{int16(math.Round(end.X)) &^ 1, int16(math.Round(end.Y))}
	if b.Hit {
		p.x |= 1
	}
	return p
}

func (s *submap) insert(scan lidar.Scan, surfels []match.Surfel, robot geom.Pose) {
	s.surface = s.surface.Merge(match.Place(surfels, robot))
	s.inserts++

	cell := grid.Layout{Resolution: viewCell}.CellAt(robot.Point)
	v := &view{scan.Time, [3]int{cell.X, cell.Y}, robot, scan.Origin, make([]packedBeam, len(scan.Beams))}
	var facing geom.Point
	for i, b := range scan.Beams {
		facing, v.beams[i] = facing.Add(b.Direction), pack(b)
	}
	// What a lidar that does not see all round shows depends on the heading too.
	if facing.Len() > 0.2*float64(len(scan.Beams)) {
		v.spot[2] = int(math.Round(robot.Yaw/(math.Pi/2))) & 3
	}
	s.views = append(slices.DeleteFunc(slices.Clone(s.views), func(old *view) bool { return old.spot == v.spot }), v)
}

// draw adds the view to a map on which its submap is at a pose.
func (v *view) draw(m *logodds.Map, frame geom.Pose, buffer []logodds.Beam) ([]logodds.Beam, error) {
	robot := frame.Compose(v.robot)
	heading, beams := geom.Polar(1, robot.Yaw), buffer[:0]
	for _, b := range v.beams {
		end := geom.Point{X: float64(b.x), Y: float64(b.y)}.Scale(packedUnit).Turn(heading)
		if length := end.Len(); length > 0 {
			beams = append(beams, logodds.Beam{Direction: end.Scale(1 / length), Range: length, Hit: b.x&1 == 1})
		}
	}
	return beams, m.InsertWeighted(robot.Global(v.origin), beams, viewWeight)
}

// floor returns a coarse map of the submap alone.
func (s *submap) floor() grid.Occupancy {
	p := logodds.Defaults()
	p.Resolution = 0.1
	m := logodds.New(p)
	var buffer []logodds.Beam
	for _, v := range s.views {
		buffer, _ = v.draw(m, geom.Pose{}, buffer) // one submap is never too large
	}
	return m.Occupancy()
}
