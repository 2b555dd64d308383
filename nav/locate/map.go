package locate

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/match"
)

const (
	// occupiedThreshold is map_server's usual occupied_thresh, in percent. It matters for maps that are not trinary.
	occupiedThreshold = 65
	// hitTolerance is the distance, in metres, within which a mapped obstacle explains a lidar return.
	hitTolerance = 0.1
)

// Map is an occupancy grid that has been prepared for scan matching. It is immutable, so goroutines can share it.
type Map struct {
	occupancy    grid.Occupancy
	occupied     grid.Mask
	walls        grid.Mask              // occupied, without what stands alone and is small enough to be moved
	nearOccupied grid.Mask              // the cells within hitTolerance of an occupied cell
	surface      match.Surface          // the outlines of the obstacles
	field        *match.LikelihoodField // nil if the surface is empty
}

// NewMap prepares an occupancy grid for localization. It takes about as long as [Search.Run].
func NewMap(occupancy grid.Occupancy) *Map {
	m := &Map{occupancy: occupancy}
	m.occupied = grid.Convert(occupancy, func(v int8) bool { return v >= occupiedThreshold })
	m.walls = withoutMovables(m.occupied)
	m.nearOccupied = grid.Grow(m.occupied, max(hitTolerance, occupancy.Resolution))
	m.surface = match.NewSurface(m.extractSurfels())
	if len(m.surface.Surfels) > 0 {
		m.field = match.NewLikelihoodField(m.surface.Surfels)
	}
	return m
}

func withoutMovables(occupied grid.Mask) grid.Mask {
	const maxMovable = 1.5 // m across the bounding box; an armchair has less
	walls := occupied.Clone()
	for patch := range grid.Patches(occupied, grid.ByCorners) {
		var cells geom.Path
		for _, i := range patch {
			cells = append(cells, occupied.Point(i))
		}
		low, high := cells.Bounds()
		walls.Fill(slices.Values(patch), low.Dist(high) > maxMovable)
	}
	return walls
}

func (m *Map) hasMovableAt(p geom.Point) bool {
	return m.occupied.At(p, false) && !m.walls.At(p, false)
}

// extractSurfels returns a surfel for each visible face of an occupied cell. The staircase of cells along a slanted
// wall is smoothed into a line.
func (m *Map) extractSurfels() (surfels []match.Surfel) {
	smoothingRadius := max(0.16, 2.5*m.occupied.Resolution)
	var faces, nearby []match.Surfel
	for i, occupied := range m.occupied.Cells {
		if !occupied {
			continue
		}
		faces = m.appendFaces(faces[:0], m.occupied.Cell(i))
		for _, face := range faces {
			nearby = nearby[:0]
			for j := range m.occupied.Disc(face.Point, smoothingRadius) {
				nearby = m.appendFaces(nearby, m.occupied.Cell(j))
			}
			// Faces that point the opposite way belong to the other side of the wall.
			nearby = slices.DeleteFunc(nearby, func(other match.Surfel) bool { return other.Normal.Dot(face.Normal) < 0 })
			surfels = append(surfels, smoothFace(face, nearby, 0.5*m.occupied.Resolution))
		}
	}
	return surfels
}

var cellSides = [...]grid.Cell{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// appendFaces appends a surfel for each side of an occupied cell that faces free space. One unknown cell may lie between
// the side and the free space. A cell that is not occupied has no faces.
func (m *Map) appendFaces(faces []match.Surfel, c grid.Cell) []match.Surfel {
	if !m.occupied.Get(c, false) {
		return faces
	}
	free := func(c grid.Cell) bool { return grid.IsFree(m.occupancy.Get(c, grid.Unknown)) }
	for _, side := range cellSides {
		first := grid.Cell{X: c.X + side.X, Y: c.Y + side.Y}
		second := grid.Cell{X: c.X + 2*side.X, Y: c.Y + 2*side.Y}
		if !m.occupied.Get(first, true) && (free(first) || free(second)) {
			normal := geom.Point{X: float64(side.X), Y: float64(side.Y)}
			centre := m.occupancy.Centre(c).Add(normal.Scale(m.occupancy.Resolution / 2))
			faces = append(faces, match.Surfel{Point: centre, Normal: normal, Weight: 1})
		}
	}
	return faces
}

// smoothFace projects a face onto the line through the nearby faces. It leaves the face unchanged if their root mean
// square distance from that line reaches the tolerance, as at a corner.
func smoothFace(face match.Surfel, nearby []match.Surfel, tolerance float64) match.Surfel {
	var pointSum, normalSum geom.Point
	for _, f := range nearby {
		pointSum = pointSum.Add(f.Point)
		normalSum = normalSum.Add(f.Normal)
	}
	centroid := pointSum.Scale(1 / float64(len(nearby)))
	normal := normalSum.Unit()

	squares := 0.0
	for _, f := range nearby {
		distance := f.Sub(centroid).Dot(normal)
		squares += distance * distance
	}
	if squares < tolerance*tolerance*float64(len(nearby)) {
		toLine := centroid.Sub(face.Point).Dot(normal)
		face.Point = face.Add(normal.Scale(toLine))
		face.Normal = normal
	}
	return face
}
