package world

import (
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

const leafThickness = 0.05 // m

// Door is a leaf that opens and shuts. It is not in [World.Solid].
type Door struct {
	// Shut and Open are the leaf in its two positions. Open is nil for a door that has no room to swing, and so slides.
	Shut Shape
	Open *Shape
	// The door is open and shut in turn, for these times. If they are zero, it stays open.
	OpenFor, ShutFor Span
	ShutAllDay       bool

	shutDays float64
}

// Leaf returns what is solid of the door in one of its positions.
func (d Door) Leaf(shut bool) []Shape {
	switch {
	case shut:
		return []Shape{d.Shut}
	case d.Open != nil:
		return []Shape{*d.Open}
	}
	return nil
}

// Sweeps reports whether the leaf may pass within a distance of p as it moves.
func (d Door) Sweeps(p geom.Point, distance float64) bool {
	if d.Open == nil {
		return d.Shut.within(distance, p)
	}
	between := d.Shut.Pose().Lerp(d.Open.Pose().Point, 0.5)
	return Near([]Shape{d.Shut, *d.Open}, distance, p) || p.Dist(between) < distance+0.65*d.Shut.Size[0]
}

// hangDoor fits a leaf into a doorway. Of the four ways to hang it, it takes one in which the leaf swings freely.
// As a joiner would, it prefers the one that opens toward a wall.
func (w *World) hangDoor(doorway Shape, c change) Door {
	frame, width, depth := doorway.Pose(), doorway.Size[0], doorway.Size[1]
	if depth > width {
		frame.Yaw += math.Pi / 2
		width, depth = depth, width
	}
	name := fmt.Sprintf("leaf %d of %s", len(w.Doors)+1, doorway.Name)
	d := Door{
		Shut:    Shape{Name: name, At: doorway.At, Size: [2]float64{width, leafThickness}, Yaw: frame.Yaw},
		OpenFor: c.OpenFor, ShutFor: c.ShutFor, shutDays: c.ShutDays,
	}
	inFrame := func(x, y, sizeX, sizeY float64) Shape {
		at := frame.Global(geom.Point{X: x, Y: y})
		return Shape{Name: name, At: [2]float64{at.X, at.Y}, Size: [2]float64{sizeX, sizeY}, Yaw: frame.Yaw}
	}
	const (
		passage = 0.6 // m that stay free beyond the open leaf
		behind  = 0.6 // m behind it in which a wall counts
	)
	mostBehind := -1
	for _, corner := range unitSquare {
		hinge, side := 2*corner.X, 2*corner.Y
		swing := inFrame(0, side*(depth+width+passage+leafThickness)/2, width-leafThickness, width+passage-leafThickness)
		meetsDoor := slices.ContainsFunc(w.Doors, func(other Door) bool { return other.Sweeps(swing.Pose().Point, width/2) })
		if w.solidCells(swing) > 0 || meetsDoor {
			continue
		}
		cells := w.solidCells(inFrame(hinge*(width+behind)/2, side*(depth+width)/2, behind, width))
		if cells > mostBehind {
			mostBehind = cells
			d.Open = new(inFrame(hinge*(width+leafThickness)/2, side*(depth+width)/2, leafThickness, width))
		}
	}
	return d
}

func (w *World) solidCells(s Shape) (n int) {
	for i := range s.Cells(w.Solid.Layout) {
		if w.Solid.Cells[i] {
			n++
		}
	}
	return n
}
