package building

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/heap"
)

// minImprovement is the least time, in seconds, that a new path to a node must save. Less may be a rounding error.
const minImprovement = 1e-9

// Pace is the cost model that turns a route into seconds.
type Pace struct {
	Speed  float64   // Speed is the driving speed, in m/s.
	Waits  []float64 // Waits holds the fixed seconds of a ride in each lift. It is +Inf for a lift that must not be used.
	Storey float64   // Storey is the seconds that a ride takes for each floor up or down.
	// Doors holds the seconds that each door costs a route, or +Inf for one that is shut. It may be nil.
	// On a graph from [Drivable], [Graph.Times] ignores it.
	Doors []float64
}

// atDoor returns the seconds that a door costs, which may be noDoor.
func (p Pace) atDoor(door int) float64 {
	if door == noDoor || p.Doors == nil {
		return 0
	}
	return p.Doors[door]
}

// afterRide returns the time at which a ride between two floors ends, if the robot calls the lift at the time start.
func (p Pace) afterRide(start float64, lift, fromFloor, toFloor int) float64 {
	return start + p.Waits[lift] + p.Storey*math.Abs(float64(toFloor-fromFloor))
}

// Leg is the part of a route on one floor.
type Leg struct {
	Floor int
	Path  geom.Path  // Path runs through the centres of the graph's cells.
	Lift  int        // Lift is the index of the lift to the next leg. It has no meaning on the last leg.
	Doors []Crossing // Doors are in the order in which the leg meets them.
}

// Route is the quickest way between two spots.
type Route struct {
	Legs    []Leg
	Seconds float64
}

// Route returns the quickest route between two spots, and whether there is one. It runs A* over all floors at once.
func (g *Graph) Route(from, to Spot, p Pace) (Route, bool) {
	start, goal := g.nodeAt(from), g.nodeAt(to)
	if start == noNode || goal == noNode {
		return Route{}, false
	}
	labels := g.aStar(start, goal, p, g.heuristic(goal, p))
	if !labels[goal].reached {
		return Route{}, false
	}
	return Route{Legs: g.traceLegs(labels, goal), Seconds: labels[goal].seconds}, true
}

// label records the quickest known path to a node.
type label struct {
	seconds float64
	parent  int32 // parent is the previous node, or noNode at the start.
	lift    int32 // lift is the lift that leads here from the parent, or noLift.
	reached bool
}

// traceLegs follows the parents back from the goal, and splits that path at each ride.
func (g *Graph) traceLegs(labels []label, goal int) []Leg {
	legs := []Leg{{Floor: g.nodes[goal].floor}}
	for i := goal; i != noNode; i = int(labels[i].parent) {
		legs[0].Path = append(legs[0].Path, g.nodes[i].Point)
		parent := int(labels[i].parent)
		switch {
		case labels[i].lift != noLift:
			legs = slices.Insert(legs, 0, Leg{Floor: g.nodes[parent].floor, Lift: int(labels[i].lift)})
		case parent != noNode && g.doorBetween(parent, i) != noDoor:
			legs[0].Doors = slices.Insert(legs[0].Doors, 0, g.crossing(g.doorBetween(parent, i), g.nodes[parent].Point))
		}
	}
	for _, leg := range legs {
		slices.Reverse(leg.Path)
	}
	return legs
}

// heuristic returns an admissible estimate of the seconds from a node to the goal. The robot either drives straight
// there, or straight to a lift and straight on from a lift.
func (g *Graph) heuristic(goal int, p Pace) func(node int) float64 {
	toNearestLift := func(from int, waits []float64) float64 {
		least := math.Inf(1)
		for lift, cabins := range g.cabins {
			for _, cabin := range cabins {
				if cabin != noNode {
					least = min(least, g.straightTime(from, cabin, p.Speed)+waits[lift])
				}
			}
		}
		return least
	}
	noWaits := make([]float64, len(g.Lifts))
	liftToGoal := toNearestLift(goal, noWaits)
	return func(i int) float64 {
		return min(g.straightTime(i, goal, p.Speed), toNearestLift(i, p.Waits)+liftToGoal)
	}
}

// straightTime returns the seconds between two nodes if there were no obstacles, or +Inf if their floors differ.
// The distance is Euclidean, or Manhattan on a 4-connected graph.
func (g *Graph) straightTime(a, b int, speed float64) float64 {
	if g.nodes[a].floor != g.nodes[b].floor {
		return math.Inf(1)
	}
	d := g.nodes[a].Sub(g.nodes[b].Point)
	if g.drivable {
		return d.Len() / speed
	}
	return (math.Abs(d.X) + math.Abs(d.Y)) / speed
}

// aStar searches from start until it has expanded goal, and returns a label for every node. With noNode as the goal and
// a heuristic of zero, it is Dijkstra's algorithm and labels all that can be reached.
func (g *Graph) aStar(start, goal int, p Pace, heuristic func(node int) float64) []label {
	labels := make([]label, len(g.nodes))
	closed := make([]bool, len(g.nodes))
	var open heap.Heap
	relax := func(i, parent, lift int, seconds float64) {
		improves := !labels[i].reached || seconds < labels[i].seconds-minImprovement
		if improves && !math.IsInf(seconds, 1) {
			labels[i] = label{seconds: seconds, parent: int32(parent), lift: int32(lift), reached: true}
			closed[i] = false
			open.Push(seconds+heuristic(i), i)
		}
	}

	relax(start, noNode, noLift, 0)
	for len(open) > 0 {
		i := open.Pop().Index
		if i == goal {
			break
		}
		if closed[i] {
			continue
		}
		closed[i] = true
		here := &g.nodes[i]
		elapsed := labels[i].seconds
		for _, j := range here.neighbours {
			relax(int(j), i, noLift, elapsed+here.Dist(g.nodes[j].Point)/p.Speed+p.atDoor(g.doorBetween(i, int(j))))
		}
		for lift, cabins := range g.cabins {
			if !slices.Contains(cabins, i) {
				continue
			}
			for _, j := range cabins {
				if j != noNode {
					relax(j, i, lift, p.afterRide(elapsed, lift, here.floor, g.nodes[j].floor))
				}
			}
		}
	}
	return labels
}
