package world

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Changing is what makes one day in a world differ from the next.
type Changing struct {
	Doors []Door

	changes  []change
	doorways []Shape
}

// OnDay returns the world as it is on a day, counted from 1: its furniture has moved, things lie about, and doors may be shut.
// The day alone decides that. Call it on a world as [Load] returns it, which stays as it is.
func (w *World) OnDay(day int) *World {
	if len(w.changes) == 0 {
		return w
	}
	today := *w
	today.Furniture, today.Low, today.Doors = slices.Clone(w.Furniture), slices.Clone(w.Low), slices.Clone(w.Doors)
	for i := range today.Doors {
		random := rand.New(rand.NewPCG(uint64(day), uint64(maxChanges+i)))
		today.Doors[i].ShutAllDay = random.Float64() < today.Doors[i].shutDays
	}
	// What seldom moves comes first, so that it stays put wherever the chairs are.
	changes := slices.SortedStableFunc(slices.Values(w.changes), func(a, b change) int { return b.period() - a.period() })
	for i, c := range changes {
		today.apply(c, rand.New(rand.NewPCG(uint64((day-1)/c.period()), uint64(i))))
	}
	today.Solid = w.Walls.Clone()
	fillShapes(today.Solid, today.Furniture, true)
	return &today
}

func (w *World) apply(c change, random *rand.Rand) {
	for _, list := range [][]Shape{w.Furniture, w.Low} {
		for i, piece := range list {
			if piece.isCalled(c.Move) {
				list[i], _ = w.findPlace(piece, c, random)
			}
		}
	}
	if c.Drop == nil {
		return
	}
	for range c.count() {
		dropped, found := w.findPlace(*c.Drop, c, random)
		dropped.Name = "" // It is no piece of the furniture that moves.
		switch {
		case !found:
		case dropped.IsLow():
			w.Low = append(w.Low, dropped)
		default:
			w.Furniture = append(w.Furniture, dropped)
		}
	}
}

// findPlace returns a shape at a random place near its own, where it stands free. If it finds none, it returns the shape as it is.
func (w *World) findPlace(home Shape, c change, random *rand.Rand) (placed Shape, found bool) {
	const tries = 200
	taken := w.takenFloor(home)
	for range tries {
		at := home.Pose().Add(geom.Polar(c.Within*math.Sqrt(random.Float64()), 2*math.Pi*random.Float64()))
		placed = home
		placed.At = [2]float64{at.X, at.Y}
		placed.Yaw += c.Turn * (2*random.Float64() - 1)
		isWall := func(p geom.Point) bool { return w.Walls.At(p, true) }
		if placed.avoids(taken) && !slices.ContainsFunc(geom.Path{home.Pose().Point, at}.Densify(taken.Resolution/2), isWall) {
			return placed, true
		}
	}
	return home, false
}

// avoids reports whether no cell of a mask lies within the shape's whole outline.
func (s Shape) avoids(m grid.Mask) bool {
	s.Legs = 0
	for i := range s.Cells(m.Layout) {
		if m.Cells[i] {
			return false
		}
	}
	return true
}

// takenFloor returns where nobody would put a piece: on anything else, in the way through a door, or before a dock.
func (w *World) takenFloor(piece Shape) grid.Mask {
	const doorGap, dockGap = 0.5, 0.5 // m
	taken := w.Walls.Clone()
	others := slices.DeleteFunc(slices.Concat(w.Furniture, w.Low), func(s Shape) bool { return s == piece })
	fillShapes(taken, slices.Concat(others, w.Stairs, w.Glass), true)
	for _, doorway := range w.doorways {
		taken.Fill(taken.Around(geom.Polygon(doorway.Outline()), doorGap), true)
	}
	for _, d := range w.Doors {
		if d.Open != nil {
			taken.FillDisc(d.Shut.Pose().Lerp(d.Open.Pose().Point, 0.5), d.Shut.Size[0], true)
		}
	}
	for _, dock := range append(slices.Clone(w.OtherDocks), w.Dock) {
		taken.Fill(taken.Around(geom.Polygon{dock.Point, dock.Ahead(-approachLength)}, dockGap), true)
	}
	if w.Start != nil {
		taken.FillDisc(w.Start.Point, 2*dockGap, true)
	}
	return taken
}
