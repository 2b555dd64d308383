package cover

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/runs"
	"github.com/wend-robotics/wend/nav/rooms"
)

// areaMargin is the width, in metres, of the border around an area that its job may drive on.
// A room can grow into half of this border.
const areaMargin = 1.0

// Area is a part of the floor. The zero value is the whole floor.
type Area struct {
	Name string
	own  grid.Mask
	// otherRooms is set only for a room. Free floor that adjoins own, and is not in another room, belongs to the area.
	otherRooms grid.Mask
	isPart     bool // see [Area.parts]
}

// Zone returns the area inside a polygon.
func Zone(name string, outline geom.Polygon, on grid.Layout) Area {
	own := grid.New[bool](on.Crop(geom.Path(outline), areaMargin))
	own.Fill(own.Around(outline, 0), true)
	return Area{Name: name, own: own}
}

// Room returns a room's area. The area grows as the floor behind furniture is mapped.
func Room(p rooms.Plan, r rooms.Room) Area {
	low, high := p.Labels.Bounds(r.ID)
	if low.X > high.X {
		return Area{Name: r.Name}
	}
	margin := geom.Point{X: areaMargin, Y: areaMargin}.Add(geom.Point{X: 0.5, Y: 0.5}.Scale(p.Labels.Resolution))
	labels := p.Labels.Resample(grid.Covering(low.Sub(margin), high.Add(margin), p.Labels.Resolution), 0)
	return Area{
		Name:       r.Name,
		own:        grid.Convert(labels, func(id uint16) bool { return id == r.ID }),
		otherRooms: grid.Convert(labels, func(id uint16) bool { return id != r.ID && id != 0 }),
	}
}

func (a Area) whole() bool { return a.Name == "" }

// parts divides a zone that lies across a wall, the largest part first. A job drives only within the margin of its area,
// so it would clean one side alone. A room, and a zone in one piece, is its own only part.
func (a Area) parts(m grid.Occupancy) []Area {
	const minPart = 0.02 // m²
	if a.isPart || a.whole() || a.otherRooms.Size() > 0 {
		return []Area{a}
	}
	floor := a.On(m)
	var patches [][]int
	for patch := range grid.Patches(floor, grid.BySides) {
		if floor.Area(len(patch)) >= minPart {
			patches = append(patches, slices.Clone(patch))
		}
	}
	if len(patches) < 2 {
		return []Area{a}
	}
	slices.SortStableFunc(patches, func(p, q []int) int { return len(q) - len(p) })
	var parts []Area
	for _, patch := range patches {
		own := grid.New[bool](floor.Layout)
		own.Fill(slices.Values(patch), true)
		parts = append(parts, Area{Name: a.Name, own: own, isPart: true})
	}
	return parts
}

// On returns the area's free cells in a map, on a layout that holds them and a margin.
func (a Area) On(m grid.Occupancy) grid.Mask {
	if a.whole() {
		return grid.FreeCells(m)
	}
	if a.own.Size() == 0 {
		return grid.Mask{}
	}
	corners := geom.Path{a.own.Point(0), a.own.Point(a.own.Size() - 1)}
	free := grid.FreeCells(m.Resample(m.Crop(corners, 0), grid.Unknown))
	own := a.own.Resample(free.Layout, false)
	grid.Keep(own, free, true)
	if a.otherRooms.Size() == 0 {
		return own
	}
	grid.Keep(free, a.otherRooms, false)
	grid.Keep(free, grid.Grow(own, areaMargin/2), true)
	var seeds []int
	for from, to := range runs.Of(own.Cells, true) {
		seeds = append(seeds, from, to-1)
	}
	return grid.Flood(free, seeds...)
}
