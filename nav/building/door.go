package building

import (
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	noDoor = -1
	// widestLeaf is in metres. A wider door has two leaves.
	widestLeaf = 1.2
)

// Door is a door that opens on request. Its spot is the middle of its sill, facing through it either way.
type Door struct {
	Name string
	Spot
	Width float64 // m
	// Fire marks a door that must stay shut during a fire alarm.
	Fire bool
}

// NewDoor returns an automatic door between two jambs.
func NewDoor(name string, floor int, from, to geom.Point) Door {
	sill := geom.Pose{Point: from.Lerp(to, 0.5), Yaw: geom.Wrap(to.Sub(from).Angle() - math.Pi/2)}
	return Door{Name: name, Spot: Spot{Floor: floor, Pose: sill}, Width: from.Dist(to)}
}

// Door returns the index of the door with a name, or -1. It ignores letter case.
func (b *Building) Door(name string) int {
	return slices.IndexFunc(b.Doors, func(d Door) bool { return strings.EqualFold(d.Name, name) })
}

// Jambs returns the two ends of the sill.
func (d Door) Jambs() (geom.Point, geom.Point) {
	return d.Global(geom.Point{Y: -d.Width / 2}), d.Global(geom.Point{Y: d.Width / 2})
}

// Distance returns how far a point is from the sill.
func (d Door) Distance(p geom.Point) float64 {
	p = d.Local(p)
	return math.Hypot(p.X, max(0, math.Abs(p.Y)-d.Width/2))
}

// Swing returns how far from the sill a leaf may reach, since nothing says whether it slides.
func (d Door) Swing() float64 {
	if d.Width > widestLeaf {
		return min(d.Width/2, widestLeaf)
	}
	return d.Width
}

// Crossing is where a route goes through a door.
type Crossing struct {
	Door int // Door is an index into [Building.Doors].
	// Spot is the middle of the sill, facing the way that the route goes.
	Spot
}

// findDoors notes the edges that lead through a door.
func (g *Graph) findDoors() {
	g.doorEdges = map[[2]int]int{}
	for door, d := range g.Doors {
		cells := g.floors[d.Floor].cells
		for cell := range cells.Disc(d.Point, d.Width/2+2*cells.Resolution) {
			from := int(cells.Cells[cell]) - 1
			if from == noNode {
				continue
			}
			for _, to := range g.nodes[from].neighbours {
				a, b := d.Local(g.nodes[from].Point), d.Local(g.nodes[to].Point)
				if (a.X < 0) != (b.X < 0) && min(math.Abs(a.Y), math.Abs(b.Y)) < d.Width/2+cells.Resolution/2 {
					g.doorEdges[[2]int{from, int(to)}] = door
					g.nodes[from].byDoor = true
				}
			}
		}
	}
}

// doorBetween returns the door on the edge between two nodes, or noDoor.
func (g *Graph) doorBetween(from, to int) int {
	if !g.nodes[from].byDoor {
		return noDoor
	}
	door, found := g.doorEdges[[2]int{from, to}]
	if !found {
		return noDoor
	}
	return door
}

// crossing returns the way through a door from a point.
func (g *Graph) crossing(door int, from geom.Point) Crossing {
	c := Crossing{Door: door, Spot: g.Doors[door].Spot}
	if c.Local(from).X >= 0 {
		c.Yaw = geom.Wrap(c.Yaw + math.Pi)
	}
	return c
}

// Before returns the spot at which the robot waits for a door: clear of its swing, or as far from it as there is room.
// The graph must come from [Drivable].
func (g *Graph) Before(c Crossing) Spot { return g.onAxis(c, -1) }

// Past is like [Graph.Before] on the other side.
func (g *Graph) Past(c Crossing) Spot { return g.onAxis(c, 1) }

func (g *Graph) onAxis(c Crossing, side float64) Spot {
	const (
		gap  = 0.2  // m beyond the least clearance
		step = 0.05 // m
	)
	configSpace := g.floors[c.Floor].configSpace
	nearest := configSpace.Least() + gap/2
	distance := g.Doors[c.Door].Swing() + configSpace.Least() + gap
	for distance > nearest && !configSpace.Clear(c.Ahead(side*nearest), c.Ahead(side*distance), configSpace.Least()+gap/2) {
		distance -= step
	}
	return Spot{Floor: c.Floor, Pose: geom.Pose{Point: c.Ahead(side * distance), Yaw: c.Yaw}}
}
