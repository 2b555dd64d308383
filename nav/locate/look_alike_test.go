package locate_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/locate"
)

// bareRoom returns a room that looks the same from both ends, but for round things of a radius at some places.
func bareRoom(radius float64, things ...geom.Point) grid.Occupancy {
	const wall, row = "########################", "#......................#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 16)+wall)
	for _, at := range things {
		room.FillDisc(at, radius, grid.Occupied)
	}
	return room
}

// standing is a lost robot that looks and searches once a second.
type standing struct {
	locate.FloorFinder
	floor  locate.Floor
	random *rand.Rand
	time   float64
}

func newStanding(mapped grid.Occupancy) *standing {
	return &standing{floor: locate.Floor{Map: locate.NewMap(mapped)}, random: rand.New(rand.NewPCG(1, 1))}
}

func (r *standing) look(world grid.Occupancy, truth geom.Pose, seenAll bool) *locate.FloorSearch {
	scan := scanner.Scan(world, truth, r.random)
	scan.Time = r.time
	r.time++
	r.Add(scan)
	s := r.Search([]locate.Floor{r.floor})
	s.SeenAll = seenAll
	s.Run()
	return s
}

func TestOnlyARobotThatHasNotBeenMovedIsTakenToBeWhereItWas(t *testing.T) {
	room, truth := bareRoom(0), geom.NewPose(1.5, 1.4, 0.5)
	for offset, wantFound := range map[float64]bool{0.03: true, 0.17: false} {
		r := newStanding(room)
		r.floor.Expected, r.floor.Unmoved = []geom.Pose{{Point: truth.Ahead(offset), Yaw: truth.Yaw}}, true
		if s := r.look(room, truth, false); s.Found != wantFound {
			t.Errorf("%g m from where it was: found %v, at %v", offset, s.Found, s.Places)
		}
	}
}

func TestAPetDoesNotHideWhatTellsTheEndsOfARoomApart(t *testing.T) {
	bin, truth := geom.Point{X: 3.9, Y: 2.8}, geom.NewPose(1.5, 1.4, 0.5)
	for _, hasBin := range []bool{true, false} {
		mapped := bareRoom(0)
		if hasBin {
			mapped = bareRoom(0.08, bin)
		}
		world := mapped.Clone()
		world.FillDisc(geom.Point{X: 1.2, Y: 2.4}, 0.2, grid.Occupied)
		r := newStanding(mapped)
		var s *locate.FloorSearch
		for range 12 {
			s = r.look(world, truth, false)
		}
		if s.Found != hasBin || s.Found && s.Places[0].Dist(truth.Point) > 0.05 {
			t.Errorf("with a bin %v: found %v, at %v", hasBin, s.Found, s.Places)
		}
	}
}

func TestARobotMayBePutDownWhereTheMapHasAPet(t *testing.T) {
	plant, truth := geom.Point{X: 3.6, Y: 2.6}, geom.NewPose(1.5, 1.4, 0.5)
	world := bareRoom(0.15, plant)
	r := newStanding(bareRoom(0.15, plant, truth.Point))
	for i := range 5 {
		seenAll := i == 4
		s := r.look(world, truth, seenAll)
		if s.Found != seenAll || s.Found && s.Places[0].Dist(truth.Point) > 0.05 {
			t.Fatalf("search %d: found %v, at %v", i, s.Found, s.Places)
		}
	}
}

func TestANarrowWinMustBeRepeated(t *testing.T) {
	truth := geom.NewPose(1.5, 1.4, 0.5)
	mapped := bareRoom(0.5, geom.Point{X: 3.3, Y: 2.2}, geom.Point{X: 3.3, Y: 0.85})
	world := mapped.Clone()
	world.FillDisc(geom.Point{X: 0.8, Y: 2.4}, 0.35, grid.Occupied)
	r := newStanding(mapped)
	for i, wantFound := range []bool{false, false, true} {
		s := r.look(world, truth, false)
		if s.Found != wantFound || len(s.Places) != 1 || math.Abs(truth.To(s.Places[0].Pose).Yaw) > 0.1 {
			t.Errorf("search %d: found %v, at %v", i, s.Found, s.Places)
		}
	}
}
