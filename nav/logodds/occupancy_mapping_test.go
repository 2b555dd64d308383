package logodds

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

var (
	origin = geom.Point{X: 0.025, Y: 0.025}
	east   = geom.Point{X: 1}
)

func insert(t *testing.T, m *Map, times int, from geom.Point, beam Beam) {
	t.Helper()
	for range times {
		if err := m.Insert(from, []Beam{beam}); err != nil {
			t.Fatal(err)
		}
	}
}

// row returns the states of the first six cells east of the origin.
func row(m *Map) []int8 {
	return m.Occupancy().Resample(grid.Layout{Resolution: 0.05, Width: 6, Height: 1}, grid.Unknown).Cells
}

func TestLogOddsAccumulateUpToTheLimit(t *testing.T) {
	plain := Defaults()
	plain.HitDepth = 0
	for _, p := range []Params{plain, Defaults()} {
		m := New(p)
		for _, c := range []struct {
			times        int
			crossed, hit float64
			want         string
		}{
			{1, -0.4, 0.85, "??????"},
			{1, -0.8, 1.7, "????#?"},
			{1, -1.2, 2.55, "....#?"},
			{20, -5, 5, "....#?"},
		} {
			insert(t, m, c.times, origin, Beam{east, 0.18, true})
			crossed := float64(m.logOdds.At(origin, 0))
			hit := float64(m.logOdds.At(geom.Point{X: 0.225, Y: 0.025}, 0))
			if math.Abs(crossed-c.crossed)+math.Abs(hit-c.hit) > 1e-5 || !slices.Equal(row(m), sketch.Map(1, c.want).Cells) {
				t.Errorf("depth %g: log-odds %g and %g, cells %v; want %+v", p.HitDepth, crossed, hit, row(m), c)
			}
		}
	}
}

func TestNoiseDoesNotThickenAWall(t *testing.T) {
	m := New(Defaults())
	for range 20 {
		for _, noise := range []float64{-0.015, -0.005, 0.005, 0.015} {
			insert(t, m, 1, origin, Beam{east, 0.175 + noise, true})
		}
	}
	if got := row(m); !slices.Equal(got, sketch.Map(1, "....#?").Cells) {
		t.Errorf("got %v", got)
	}
}

func TestAThinLegIsClearedOnlyByBeamsThroughIt(t *testing.T) {
	m := New(Defaults())
	leg := geom.Point{X: 0.225, Y: 0.025}
	beside := geom.Point{X: 0.025, Y: 0.045}
	insert(t, m, 3, origin, Beam{east, 0.18, true})
	insert(t, m, 50, beside, Beam{east, 1, false})
	if m.Occupancy().At(leg, 0) != grid.Occupied {
		t.Error("beams beside the leg cleared it")
	}
	insert(t, m, 10, origin, Beam{east, 1, false})
	if m.Occupancy().At(leg, grid.Unknown) != grid.Free {
		t.Error("beams through the leg did not clear it")
	}
}

func TestGrowingKeepsCellsInPlaceUpToALimit(t *testing.T) {
	m := New(Defaults())
	insert(t, m, 3, origin, Beam{east, 0.18, true})
	before := row(m)
	insert(t, m, 1, geom.Point{X: -20, Y: -13}, Beam{east, 1, true})
	err := m.Insert(geom.Point{X: 1e4, Y: 1e4}, nil)
	if !errors.Is(err, ErrTooLarge) || !slices.Equal(row(m), before) {
		t.Errorf("got %v, %v", row(m), err)
	}
}

func TestADenseScanClearsWhatHasGoneFromBeforeAKnownWall(t *testing.T) {
	const wall, cat = 3.0, 2.0 // m
	m := New(Defaults())
	draw := func(times int, withCat bool) {
		for scan := range times {
			var beams []Beam
			for degree := range 360 {
				angle := (float64(degree) + math.Mod(0.37*float64(scan), 1)) * math.Pi / 180
				beams = append(beams, Beam{Direction: geom.Polar(1, angle), Range: wall, Hit: true})
				if withCat && degree < 9 {
					beams[degree].Range = cat
				}
			}
			if err := m.Insert(origin, beams); err != nil {
				t.Fatal(err)
			}
		}
	}
	ghosts := func() (cells int) {
		floor := m.Occupancy()
		for i := range floor.Disc(origin, wall-0.2) {
			if floor.Cells[i] == grid.Occupied {
				cells++
			}
		}
		return cells
	}
	draw(30, false)
	draw(30, true)
	seen := ghosts()
	draw(30, false) // Drawing every beam takes 25.
	if seen < 5 || ghosts() > 0 {
		t.Errorf("the cat had %d cells, and has left %d", seen, ghosts())
	}
}
