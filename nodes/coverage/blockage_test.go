package coverage

import (
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// twoRooms returns a first sight of two rooms of 3 m², with a row of cells of 10 cm between them. The robot is in the lower.
func twoRooms(between string) scene {
	wall, room := strings.Repeat("#", 22)+" ", strings.Repeat("#"+strings.Repeat(".", 20)+"# ", 15)
	m := sketch.Fine(0.1, wall+room+strings.Repeat(between+" ", 2)+room+wall)
	s := scene{
		space: space.New(0.165, space.DefaultMargins()), tenancies: tenancies{Grid: grid.New[tenancy](m.Layout)},
		fixed: grid.New[bool](m.Layout), low: grid.New[bool](m.Layout), wanted: grid.Convert(m, func(int8) bool { return true }),
		robot: geom.Point{X: 1.1, Y: 0.6}, radius: 0.165, width: 0.3, leastArea: 0.04,
	}
	s.space.Update(m, nil)
	return s
}

func TestARowOfStrangersIsChairs(t *testing.T) {
	for between, want := range map[string]int{
		"#######...##...#######": 1,
		"#...##...##...##...###": 0,
	} {
		if found, _ := twoRooms(between).blockages(); len(found) != want {
			t.Errorf("%s has %d blockages, want %d", between, len(found), want)
		}
	}
}

func TestAStrangerMayTouchAZone(t *testing.T) {
	s := twoRooms("############...#######")
	m := s.space.Map()
	for i := range m.Cells {
		p := m.Point(i)
		s.fixed.Cells[i] = p.X > 0.7 && p.X < 1 && p.Y > 1.6 && p.Y < 1.8
	}
	if found, _ := s.blockages(); len(found) != 1 {
		t.Errorf("%d blockages, want 1", len(found))
	}
}

func TestASpeckThatBarsADoorIsABlockageUnlessItMayBeALeg(t *testing.T) {
	for name, c := range map[string]struct {
		isLow     bool
		robot     geom.Point // when the door was free
		blockages int
	}{
		"low":                  {true, geom.Point{X: 1.1, Y: 0.3}, 1},
		"missed from afar":     {false, geom.Point{X: 1.1, Y: 0.3}, 0},
		"not there from close": {false, geom.Point{X: 1.1, Y: 1.3}, 1},
	} {
		s := twoRooms("########......########")
		s.tenancies.update(s.space.Map(), 0)
		s.tenancies.noteClear(c.robot)
		m := s.space.Map().Clone()
		mark := m.Index(m.CellAt(geom.Point{X: 1.11, Y: 1.71}))
		m.Cells[mark] = grid.Occupied
		s.space.Update(m, nil)
		s.low.Cells[mark] = c.isLow
		if found, _ := s.blockages(); len(found) != c.blockages {
			t.Errorf("%s: %d blockages, want %d", name, len(found), c.blockages)
		}
	}
}

func TestTheFaceOfAWallIsNoNewcomerButADoorIs(t *testing.T) {
	for name, c := range map[string]struct{ row, cells int }{"a face": {2, 0}, "a door": {34, 12}} {
		s := twoRooms("########......########")
		m := s.space.Map().Clone()
		s.tenancies.update(s.space.Map(), 0)
		for column := 16; column < 28; column++ {
			m.Cells[m.Index(grid.Cell{X: column, Y: c.row})] = grid.Occupied
		}
		s.space.Update(m, nil)
		cells := 0
		for _, b := range s.newcomers() {
			cells += len(b.cells)
		}
		if cells != c.cells {
			t.Errorf("%s makes newcomers of %d cells, want %d", name, cells, c.cells)
		}
	}
}
