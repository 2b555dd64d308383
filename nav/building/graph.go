package building

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/search"
	"github.com/wend-robotics/wend/nav/space"
)

// maxCellSize is the longest side, in metres, of the cells of [Drivable]. A cell is also no wider than the robot's
// radius. A wall that is inflated by that radius is thicker than a cell, so no cell spans a wall.
const maxCellSize = 0.25

const (
	noNode = -1
	noLift = -1
)

// Graph is a navigation graph over all floors. Its nodes are the cells of a coarse grid on each floor, and its edges
// join the neighbours that no obstacle separates. The cabins of one lift are joined across floors.
//
// A Graph never changes, so it is safe for concurrent use.
type Graph struct {
	*Building
	floors    []floorGraph
	nodes     []node
	cabins    [][]int        // cabins holds the node behind each door of each lift, or noNode.
	doorEdges map[[2]int]int // doorEdges holds the door on the edge from one node to another.
	// drivable is true for a graph from [Drivable], which is 8-connected. One from [Cells] is 4-connected.
	drivable bool
}

// floorGraph is the part of a [Graph] on one floor.
type floorGraph struct {
	// cells holds the index of each cell's node plus one, so that zero stands for noNode.
	cells grid.Grid[int32]

	// configSpace is the robot's configuration space at the map's resolution, and passable marks its free nodes.
	// Both are nil in a graph from [Cells].
	configSpace *space.Space
	passable    *search.Uniform
}

type node struct {
	geom.Point
	floor      int
	neighbours []int32
	byDoor     bool // byDoor is true if one of its edges leads through a door.
}

func newFloorGraph(occupancy grid.Occupancy, cellSize float64) floorGraph {
	return floorGraph{cells: grid.New[int32](grid.Covering(occupancy.Origin, occupancy.Corner(), cellSize))}
}

// Cells returns the reference graph, for a robot without a size. It is a 4-connected grid of square cells with the
// given side, in which two neighbours are joined if the line between their centres is free.
func Cells(b *Building, side float64) *Graph {
	g := &Graph{Building: b}
	for floor, f := range b.Floors {
		g.floors = append(g.floors, newFloorGraph(f.Map, side))
		cells := g.floors[floor].cells
		for i := range cells.Cells {
			for j := range cells.Neighbours(i, grid.BySides) {
				if j > i && isLineFree(f.Map, cells.Point(i), cells.Point(j)) {
					g.addEdge(floor, i, j)
				}
			}
		}
	}
	g.findCabins()
	g.findDoors()
	return g
}

func isLineFree(occupancy grid.Occupancy, from, to geom.Point) bool {
	for _, p := range (geom.Path{from, to}).Densify(occupancy.Resolution / 2) {
		if !grid.IsFree(occupancy.At(p, grid.Unknown)) {
			return false
		}
	}
	return true
}

// Drivable returns the graph for a robot with a circular footprint. Its cells are coarse, which keeps searches fast.
// They are joined wherever the robot can pass at the map's own resolution, so narrow doors stay open.
func Drivable(b *Building, radius float64, margins space.Margins) *Graph {
	g := &Graph{Building: b, drivable: true}
	for floor, f := range b.Floors {
		fg := newFloorGraph(f.Map, min(maxCellSize, radius))
		fg.configSpace = space.New(radius, margins)
		fg.configSpace.Update(f.Map, nil)
		fg.passable = fg.configSpace.Passable()
		g.floors = append(g.floors, fg)
		g.addDrivableEdges(floor)
	}
	g.findCabins()
	g.findDoors()
	return g
}

// addDrivableEdges joins two cells wherever a step in the configuration space leads from one into the other.
func (g *Graph) addDrivableEdges(floor int) {
	f := g.floors[floor]
	fine := f.configSpace.Nodes()
	minClearance := float32(f.configSpace.Least())
	coarse := grid.New[int32](f.cells.Layout)
	for i := range coarse.Cells {
		coarse.Cells[i] = int32(i)
	}
	owners := coarse.Resample(fine.Layout, 0).Cells
	for i, clearance := range fine.Cells {
		if clearance < minClearance {
			continue
		}
		for j := range fine.Neighbours(i, grid.ByCorners) {
			if j > i && owners[i] != owners[j] && fine.Cells[j] >= minClearance {
				g.addEdge(floor, int(owners[i]), int(owners[j]))
			}
		}
	}
}

// addEdge joins two cells of a floor in both directions, unless they are joined already.
func (g *Graph) addEdge(floor, cellA, cellB int) {
	a := g.ensureNode(floor, cellA)
	b := g.ensureNode(floor, cellB)
	if !slices.Contains(g.nodes[a].neighbours, b) {
		g.nodes[a].neighbours = append(g.nodes[a].neighbours, b)
		g.nodes[b].neighbours = append(g.nodes[b].neighbours, a)
	}
}

// ensureNode returns the node of a cell, and creates it if there is none yet.
func (g *Graph) ensureNode(floor, cell int) int32 {
	cells := &g.floors[floor].cells
	if cells.Cells[cell] == 0 {
		g.nodes = append(g.nodes, node{Point: cells.Point(cell), floor: floor})
		cells.Cells[cell] = int32(len(g.nodes))
	}
	return cells.Cells[cell] - 1
}

func (g *Graph) findCabins() {
	for _, lift := range g.Lifts {
		var cabins []int
		for _, door := range lift.Doors {
			cabins = append(cabins, g.nodeAt(lift.cabinSpot(door)))
		}
		g.cabins = append(g.cabins, cabins)
	}
}

// nodeAt returns the node for a spot, or noNode.
func (g *Graph) nodeAt(s Spot) int {
	f := g.floors[s.Floor]
	if g.drivable {
		if fineNode := f.snap(s.Point); fineNode != noNode {
			s.Point = f.configSpace.Nodes().Point(fineNode)
		}
	}
	return int(f.cells.At(s.Point, 0)) - 1
}

// snap returns a free node of the configuration space near a point, or noNode. It is needed because a robot may stand
// nearer to a wall than any free node is.
func (f floorGraph) snap(p geom.Point) int {
	if fineNode, ok := f.configSpace.Snap(p, 2*f.configSpace.Least()); ok {
		return fineNode
	}
	return noNode
}

// Fits reports whether the robot can stand at a spot.
func (g *Graph) Fits(s Spot) bool {
	if g.drivable && !g.floors[s.Floor].configSpace.Fits(s.Point) {
		return false
	}
	return g.nodeAt(s) != noNode
}
