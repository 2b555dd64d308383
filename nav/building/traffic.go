package building

// This file has what several robots in one building need to know of its floors. The graph must come from [Drivable].

import (
	"cmp"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// passingGap is the spare width, in metres, that two robots need to pass each other, beyond their least clearances.
	passingGap = 0.25
	// A berth keeps these metres from a room's spot or a dock, and from the sill of a door or a lift.
	berthToPlace = 1.4
	berthToSill  = 2.4
)

// Stretch is a part of a leg that only one robot at a time can use.
type Stretch struct {
	Path geom.Path
	// First is the index in the leg's path at which it begins.
	First int
}

// Stretches returns the narrow passages and the doorways on a leg, and its end if that is a room's spot.
// Passages that are so near that a robot could not wait between them are joined.
func (g *Graph) Stretches(leg Leg) (stretches []Stretch) {
	const joinWithin = 10 // points of the path, which is 2.5 m or more for a courier
	last := math.MinInt / 2
	for i := range leg.Path {
		isRoom := i == len(leg.Path)-1 && g.hasRoomAt(leg.Floor, leg.Path[i])
		if !isRoom && !g.isPassage(leg, leg.Path[i]) {
			continue
		}
		if i-last > joinWithin || isRoom && i-last > joinWithin/3 {
			stretches = append(stretches, Stretch{First: i})
		}
		s := &stretches[len(stretches)-1]
		s.Path, last = leg.Path[s.First:i+1], i
	}
	return stretches
}

func (g *Graph) hasRoomAt(floor int, p geom.Point) bool {
	const sameSpot = 0.4 // m
	return slices.ContainsFunc(g.Rooms, func(r Room) bool { return r.Floor == floor && r.Dist(p) < sameSpot })
}

func (g *Graph) isPassage(leg Leg, p geom.Point) bool {
	least := g.floors[leg.Floor].configSpace.Least()
	isThisDoor := func(c Crossing) bool { return g.Doors[c.Door].Distance(p) < least+g.Doors[c.Door].Swing() }
	return slices.ContainsFunc(leg.Doors, isThisDoor) || g.isNarrow(leg.Floor, p)
}

// isNarrow reports whether some line through a point meets walls on both sides that two robots could not pass between.
// A corner does that too, but a robot keeps out of those.
func (g *Graph) isNarrow(floor int, p geom.Point) bool {
	const directions = 8
	space, m := g.floors[floor].configSpace, g.Floors[floor].Map
	needed := 4*space.Least() + passingGap
	if space.Clearance(p) >= needed/2 {
		return false
	}
	toWall := func(direction geom.Point) float64 {
		for cell, entered := range m.Ray(p, direction) {
			if entered > needed || !grid.IsFree(m.Cells[cell]) {
				return entered
			}
		}
		return needed
	}
	for i := range directions {
		across := geom.Polar(1, math.Pi*float64(i)/directions)
		if toWall(across)+toWall(across.Scale(-1)) < needed {
			return true
		}
	}
	return false
}

// InSight reports whether the robot could drive straight from one point of a floor to another, through no door.
func (g *Graph) InSight(floor int, from, to geom.Point) bool {
	space := g.floors[floor].configSpace
	line := geom.Path{from, to}.Densify(space.Least())
	passes := func(d Door) bool {
		return d.Floor == floor && slices.ContainsFunc(line, func(p geom.Point) bool { return d.Distance(p) < space.Least()/2 })
	}
	return space.Clear(from, to, space.Least()/2) && !slices.ContainsFunc(g.Doors, passes)
}

// Berths returns the places within a distance of a spot at which a robot can stand without being in anybody's way, the nearest first.
// Each faces its wall. They may be out of the robot's reach, and near each other.
func (g *Graph) Berths(around Spot, within float64) (berths []Spot) {
	const leastGap, mostGap, stride = 0.04, 0.1, 4 // m beyond the least clearance, and nodes
	space := g.floors[around.Floor].configSpace
	nodes := space.Nodes()
	for i := range nodes.Disc(around.Point, within) {
		gap, cell := float64(nodes.Cells[i])-space.Least(), nodes.Cell(i)
		if gap < leastGap || gap > mostGap || (cell.X+cell.Y)%stride != 0 {
			continue
		}
		p := nodes.Point(i)
		slope := func(step geom.Point) float64 { return space.Clearance(p.Sub(step)) - space.Clearance(p.Add(step)) }
		toWall := geom.Point{X: slope(geom.Point{X: nodes.Resolution}), Y: slope(geom.Point{Y: nodes.Resolution})}
		berth := Spot{Floor: around.Floor, Pose: geom.Pose{Point: p, Yaw: toWall.Angle()}}
		if g.isOutOfTheWay(berth) {
			berths = append(berths, berth)
		}
	}
	slices.SortStableFunc(berths, func(a, b Spot) int { return cmp.Compare(a.Dist(around.Point), b.Dist(around.Point)) })
	return berths
}

func (g *Graph) isOutOfTheWay(s Spot) bool {
	isNear := func(other Spot, distance float64) bool {
		return other.Floor == s.Floor && other.Dist(s.Point) < distance
	}
	for _, l := range g.Lifts {
		if slices.ContainsFunc(l.Doors, func(door Spot) bool { return isNear(door, berthToSill) || isNear(l.cabinSpot(door), l.Depth) }) {
			return false
		}
	}
	space := g.floors[s.Floor].configSpace
	behind := s.Ahead(-2*space.Least() - passingGap/2)
	return space.Clear(s.Point, behind, space.Least()) && !g.isNarrow(s.Floor, s.Point) && !g.isNarrow(s.Floor, behind) &&
		!slices.ContainsFunc(g.Rooms, func(r Room) bool { return isNear(r.Spot, berthToPlace) }) &&
		!slices.ContainsFunc(g.Docks, func(dock Spot) bool { return isNear(dock, berthToPlace) }) &&
		!slices.ContainsFunc(g.Doors, func(d Door) bool { return d.Floor == s.Floor && d.Distance(s.Point) < berthToSill-berthToPlace/2 })
}
