package sim

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

// traverse is the reference ray cast, which visits every cell.
func traverse(solid grid.Mask, from, direction geom.Point, maxRange float64) float64 {
	for i, distance := range solid.Ray(from, direction) {
		if distance > maxRange {
			break
		}
		if solid.Cells[i] {
			return distance
		}
	}
	return math.Inf(1)
}

func TestRayMarchingAgreesWithGridTraversal(t *testing.T) {
	w, err := world.Load("flat", world.Options{NoDock: true})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	field := newRayField(w.Solid)
	for range 50000 {
		from := geom.Point{X: random.Float64() * w.Solid.Corner().X, Y: random.Float64() * w.Solid.Corner().Y}
		direction := geom.Polar(1, 7*random.Float64())
		maxRange := 6 * random.Float64()
		got := field.raycast(from, direction, maxRange)
		want := traverse(w.Solid, from, direction, maxRange)
		agree := got == want || math.Abs(got-want) < 1e-5
		if !agree {
			t.Fatalf("from %v along %v: %g, want %g", from, direction, got, want)
		}
	}
}

func TestNoRaySlipsThroughADiagonalWall(t *testing.T) {
	const side = 20
	solid := grid.New[bool](grid.Layout{Resolution: 0.05, Width: side, Height: side})
	for i := range solid.Cells {
		c := solid.Cell(i)
		solid.Cells[i] = c.X%(side-1) == 0 || c.Y%(side-1) == 0 || c.X+c.Y == side-1
	}
	b := bundle{rays: []ray{
		{solid.Centre(grid.Cell{X: 2, Y: 2}), geom.Polar(1, math.Pi/4)},
		{solid.Centre(grid.Cell{X: 17, Y: 17}), geom.Polar(1, -3*math.Pi/4)},
	}}
	for i, got := range b.cast(newRayField(solid), 10) {
		if want := 7.5 * math.Sqrt2 * solid.Resolution; math.Abs(got-want) > 1e-6 {
			t.Errorf("ray %d goes %g m, want %g", i, got, want)
		}
	}
}
