package space_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const radius = 0.165

func spaceOf(m grid.Occupancy) *space.Space {
	s := space.New(radius, space.DefaultMargins())
	s.Update(m, nil)
	return s
}

// trueClearance returns the exact distance from p to the nearest solid cell or to the map's border.
func trueClearance(m grid.Occupancy, p geom.Point) float64 {
	nearest := min(p.X-m.Origin.X, p.Y-m.Origin.Y, m.Corner().X-p.X, m.Corner().Y-p.Y)
	for i := range m.Disc(p, 0.5) {
		if m.Cells[i] != grid.Free {
			d := m.Point(i).Sub(p)
			nearest = min(nearest, math.Hypot(max(0, math.Abs(d.X)-0.025), max(0, math.Abs(d.Y)-0.025)))
		}
	}
	return nearest
}

// nextLayout now and then grows a map, cuts it, or moves it by part of a cell.
func nextLayout(l grid.Layout, round int) grid.Layout {
	switch round % 5 {
	case 1:
		l.Origin, l.Width, l.Height = l.Origin.Sub(geom.Point{X: 0.35, Y: 0.15}), l.Width+10, l.Height+8
	case 3:
		l.Width -= 4
	case 4:
		l.Origin.X, l.Width = l.Origin.X-0.02, l.Width+2
	}
	return l
}

func TestClearanceStaysExactThroughUpdates(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	m := grid.New[int8](grid.Layout{Resolution: 0.05, Width: 70, Height: 50})
	s := spaceOf(m)
	for round := range 15 {
		m = m.Resample(nextLayout(m.Layout, round), grid.Free)
		m.FillDisc(m.Point(random.IntN(m.Size())), 0.1, grid.Occupied)
		m.FillDisc(m.Point(random.IntN(m.Size())), 0.1, grid.Unknown)
		m.FillDisc(m.Point(random.IntN(m.Size())), 0.6, grid.Free)
		mark := random.IntN(m.Size())
		marked := m.Clone()
		marked.Cells[mark] = grid.Occupied
		s.Update(m, []geom.Point{m.Point(mark)})
		for node, got := range s.Nodes().Cells {
			want := trueClearance(marked, s.Nodes().Point(node))
			if math.Abs(min(float64(got), 0.3)-min(want, 0.3)) > 1e-6 {
				t.Fatalf("round %d at %v: got %g, want %g", round, s.Nodes().Point(node), got, want)
			}
		}
	}
}

// twoRooms is 3 × 2 m, with a wall across at x = 1.5 m that has a door from y = 1.2 m up.
func twoRooms(door float64) grid.Occupancy {
	m := grid.New[int8](grid.Layout{Resolution: 0.05, Width: 60, Height: 40})
	for i := range m.Cells {
		if p := m.Point(i); m.Cell(i).X == 30 && (p.Y < 1.2 || p.Y > 1.2+door) {
			m.Cells[i] = grid.Occupied
		}
	}
	return m
}

var left, right = geom.Point{X: 0.5, Y: 0.5}, geom.Point{X: 2.5, Y: 0.5}

func TestPathsAreSmoothedAndKeepTheirGap(t *testing.T) {
	for door, gap := range map[float64]float64{0.4: 0.015, 0.7: 0.1} {
		m := twoRooms(door)
		path, err := spaceOf(m).Route(left, right, math.Inf(1))
		if err != nil || path[0] != left || path.End() != right || len(path) > 12 || path.Length() > 3.2 {
			t.Fatalf("door of %g m: %v, %v", door, path, err)
		}
		for _, p := range path.Densify(0.01) {
			if got := trueClearance(m, p) - radius; got < gap-0.003 {
				t.Fatalf("door of %g m: a gap of %.3f m at %v", door, got, p)
			}
		}
	}
}

func TestRouteFailuresAreNamed(t *testing.T) {
	s := spaceOf(twoRooms(0.35))
	outside := geom.Point{X: -1}
	for want, ends := range map[error][2]geom.Point{
		space.ErrNoRoute: {left, right}, space.ErrStartBlocked: {outside, left}, space.ErrGoalBlocked: {left, outside},
	} {
		if _, err := s.Route(ends[0], ends[1], math.Inf(1)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestContoursAreClosedAndKeepTheirLevel(t *testing.T) {
	m := sketch.Fine(0.5, `..... ..#.. ..... ....#`)
	s := spaceOf(m)
	loops := s.Contours(s.Reachable(left), 0.19)
	if len(loops) != 2 {
		t.Fatalf("%d loops, want the wall's and the island's", len(loops))
	}
	for _, loop := range loops {
		for _, p := range loop {
			if got := trueClearance(m, p); math.Abs(got-0.19) > 0.003 || loop[0] != loop.End() {
				t.Fatalf("%v is %.4f m from the edge, on a loop from %v to %v", p, got, loop[0], loop.End())
			}
		}
	}
}

func TestDetour(t *testing.T) {
	line := geom.Path{left, right}.Densify(0.02)
	s := spaceOf(twoRooms(0.6))
	path, whole := s.Detour(left, line)
	if !whole || path.End() != right || !s.Clear(path[len(path)/2], path[len(path)/2+1], radius) {
		t.Errorf("through the door: %v, %v", whole, path)
	}
	path, whole = spaceOf(twoRooms(0)).Detour(left, line)
	if whole || path.End().X < 1.2 || path.End().X > 1.5-radius {
		t.Errorf("with no door: %v, ends at %v", whole, path.End())
	}
}

func TestRetraceTrustsTheTrailInATightGapButNotThroughAWall(t *testing.T) {
	trail := geom.Path{left, {X: 0.9, Y: 1.375}, {X: 2.1, Y: 1.375}, right}.Densify(0.04)
	back, ok := spaceOf(twoRooms(0.35)).Retrace(trail, left)
	if !ok || back[0].X < 1.5 || back.End().X > 1.5 || back.Length() > 0.6+radius {
		t.Errorf("got %v, %v", back, ok)
	}
	back, ok = spaceOf(twoRooms(0)).Retrace(trail, left)
	if ok || back[0].X < 1.5 {
		t.Errorf("through a closed door: %v", back)
	}
}

func TestRetraceLeavesOutEarlierTriesAndEndsClearOfTheGap(t *testing.T) {
	s := spaceOf(twoRooms(0.35))
	outside, inGap, inside := geom.Point{X: 0.9, Y: 1.375}, geom.Point{X: 1.45, Y: 1.375}, geom.Point{X: 1.65, Y: 1.375}
	back, _ := s.Retrace(geom.Path{left, outside, inside, inGap, inside, inGap}.Densify(0.04), left)
	if len(back) == 0 || back.Length() > back[0].Dist(back.End())+0.1 || s.Clearance(back.End()) < s.Least()+0.05 {
		t.Errorf("got %v", back)
	}
}
