package navigator

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

func TestTheFloorUnderTheRobotIsKnown(t *testing.T) {
	s := surroundings{robot: motion.Robot{Body: drive.Vacuum()}}
	m := grid.Occupancy{Layout: grid.Layout{Resolution: 0.1, Width: 5, Height: 1}}
	m.Cells = []int8{grid.Unknown, grid.Occupied, grid.Unknown, grid.Free, grid.Unknown}
	got := s.withKnownFootprint(m, geom.NewPose(0.25, 0.05, 0))
	if want := []int8{grid.Unknown, grid.Occupied, grid.Free, grid.Free, grid.Unknown}; !slices.Equal(got.Cells, want) {
		t.Errorf("got %v, want %v", got.Cells, want)
	}
	if m.Cells[2] != grid.Unknown {
		t.Error("the published map has been changed")
	}
}

// scanOfPerson returns a scan from the origin, in which there is nothing but a disc.
func scanOfPerson(at geom.Point) (scan sense.Scan) {
	const radius = 0.2
	for degree := -180; degree < 180; degree++ {
		b := logodds.Beam{Direction: geom.Polar(1, float64(degree)*math.Pi/180), Range: 10}
		along, aside := at.Dot(b.Direction), at.Cross(b.Direction)
		if along > 0 && math.Abs(aside) < radius {
			b.Range, b.Hit = along-math.Sqrt(radius*radius-aside*aside), true
		}
		scan.Beams = append(scan.Beams, b)
	}
	return scan
}

func TestATurningRobotKeepsTrackOfSomebodyNear(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("navigator", ros.NodeOptions{})
	layer := newObstacleLayer(n, sense.NewLocator(n, convert.DefaultFrames()), &params{Body: drive.Vacuum(), ObstacleMemory: 5})
	s := newSurroundings(layer, motion.Robot{Body: drive.Vacuum()})
	defer s.activate()()
	person := geom.Point{X: 1.5, Y: -1}
	for i := range 13 {
		graph.Run(100 * time.Millisecond)
		step, turning := geom.Point{Y: 0.1}, i >= 10
		if turning {
			step = geom.Point{X: -0.1} // The person turns too.
		}
		person = person.Add(step)
		scan := scanOfPerson(person)
		scan.Stamp, scan.Blurred = n.ROSTime(), turning
		s.onScan(scan, geom.Pose{})
	}
	if movers := s.movers(0); len(movers) != 1 || movers[0].Position.Dist(person) > 0.15 {
		t.Errorf("the person is at %.2f; got %.2f", person, movers)
	}
}
