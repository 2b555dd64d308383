package coverage

// This file works out which of the ordered floor a round has left, and says where that is.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// minMissedRoom is the least area, in m², that counts as a room left out. Less may lie behind a moved chair.
	minMissedRoom = 1.5
	// maxFurnitureArea is that of a double bed, in m².
	maxFurnitureArea = 4.5
	// minMissedPart is the least area, in m², that counts as a part left out of an ordered area.
	minMissedPart = 0.2
	// maxNamedRooms bounds the rooms that a message lists.
	maxNamedRooms = 5
)

func areaOf(m grid.Mask) float64 { return m.Area(m.Count(true)) }

// intersection returns a new mask, on the layout of a.
func intersection(a, b grid.Mask) grid.Mask {
	both := a.Clone()
	grid.Keep(both, b, true)
	return both
}

// union returns a new mask, on the layout of a.
func union(a, b grid.Mask) grid.Mask {
	either := a.Clone()
	for i, in := range b.Resample(a.Layout, false).Cells {
		either.Cells[i] = either.Cells[i] || in
	}
	return either
}

// shutFloor returns the free floor that obstacles keep the robot from. Keep-out zones and hazards do not count as such.
//
// The lidar cannot see into furniture, so the floor on which a sofa has been put stays free on the map.
// A patch that is no larger than a bed, and is the lesser part of its room, is taken for that and left out.
func (c *coverage) shutFloor(robot geom.Point) grid.Mask {
	shut := grid.FreeCells(c.floor.Occupancy)
	open := grid.Grow(c.space.On(c.floor.Raw).Reachable(robot), 2*c.Radius)
	grid.Keep(shut, open, false)
	labels := c.rooms.Labels.Resample(shut.Layout, 0)
	openCells := map[uint16]int{}
	for i, in := range open.Resample(shut.Layout, false).Cells {
		if in {
			openCells[labels.Cells[i]]++
		}
	}
	for patch := range grid.Patches(shut.Clone(), grid.BySides) {
		room := labels.Cells[patch[len(patch)/2]]
		if shut.Area(len(patch)) <= maxFurnitureArea && len(patch) < openCells[room] {
			shut.Fill(slices.Values(patch), false)
		}
	}
	return shut
}

// expectRooms notes the floor that a round over the whole of a stored map must visit to be complete. That is the rooms
// that are within reach, and those that the robot has been in before and that are now shut.
// A room that only a keep-out zone or a hazard cuts off is meant to be left out.
func (c *coverage) expectRooms(robot geom.Point) {
	reachable := c.space.Reachable(robot)
	shut := intersection(c.sensedFloor(), c.shutFloor(robot))
	for _, room := range c.rooms.Rooms {
		floor := c.rooms.Floor(room.ID)
		for _, part := range []grid.Mask{intersection(floor, reachable), intersection(floor, shut)} {
			if areaOf(part) >= minMissedRoom {
				c.expectedRooms = append(c.expectedRooms, intersection(grid.Grow(part, 2*c.Radius), floor))
			}
		}
	}
}

// unswept returns the part of some floor that is still free, and that the dry pass has not been on.
func (c *coverage) unswept(floor grid.Mask) grid.Mask {
	left := intersection(floor, grid.FreeCells(c.floor.Occupancy))
	grid.Keep(left, c.head.records[cover.Dry].Swept(), false)
	return left
}

// missedParts returns the expected rooms of which less than a quarter has been swept, and what is left of the ordered areas.
func (c *coverage) missedParts(robot geom.Point) (parts []grid.Mask) {
	for _, floor := range c.expectedRooms {
		if left := c.unswept(floor); 4*left.Count(true) > 3*floor.Count(true) {
			parts = append(parts, left)
		}
	}
	if c.areas == nil {
		return parts
	}
	shut, reachable := c.shutFloor(robot), c.space.Reachable(robot)
	for _, area := range c.areas {
		floor := area.On(c.floor.Occupancy)
		left := c.unswept(floor)
		if 2*left.Count(true) > floor.Count(true) {
			parts = append(parts, left)
			continue
		}
		// Slivers and strips along the walls lie close to swept floor, and do not count.
		swept := c.head.records[cover.Dry].Swept().Resample(left.Layout, false)
		remote := left.Clone()
		grid.Keep(remote, grid.Grow(swept, c.Radius), false)
		for _, part := range []grid.Mask{intersection(remote, shut), intersection(remote, reachable)} {
			if areaOf(part) >= minMissedPart {
				parts = append(parts, intersection(left, grid.Grow(part, 2*c.Radius)))
			}
		}
	}
	return parts
}

// uncleanedFloor returns the ordered floor that a finished round has left, apart from slivers.
func (c *coverage) uncleanedFloor(robot geom.Point) grid.Mask {
	dry := c.head.records[cover.Dry]
	parts := c.missedParts(robot)
	switch {
	case dry.Cleaned() == 0 && c.areas == nil:
		parts = append(parts, grid.FreeCells(c.floor.Occupancy))
	case c.couldNotMop():
		parts = append(parts, dry.Swept())
	}
	left := c.gaps()
	for _, part := range parts {
		left = union(left, part)
	}
	return left
}

func (c *coverage) couldNotMop() bool { return c.head.mode.Mop && c.surfaces.Size() == 0 }

// describe tells the owner how much floor is left, where it is, and what to do.
func (c *coverage) describe(left grid.Mask, robot geom.Point) string {
	advice := "clear the way to it and run again"
	reachesSome := func(s *space.Space) bool { return 4*areaOf(intersection(left, s.Reachable(robot))) > areaOf(left) }
	if zone, found := c.keepOut.Blocking(c.space.On(c.floor.Raw), reachesSome); found {
		advice = fmt.Sprintf("%v bars the way to it", zone)
	}
	if c.couldNotMop() {
		advice = "the robot cannot tell hard floor from carpet, so it has not mopped"
	}
	return fmt.Sprintf("%.2f m² of floor was left uncleaned%s; %s", areaOf(left), c.whereIs(left), advice)
}

// whereIs returns a phrase such as " in kitchen and hall", with the largest share first. It is empty if no room has the floor.
func (c *coverage) whereIs(floor grid.Mask) string {
	cells := map[string]int{}
	for _, room := range c.rooms.Rooms {
		own := c.rooms.Floor(room.ID)
		part := intersection(floor.Resample(floor.Crop(geom.Path{own.Origin, own.Corner()}, 0), false), own)
		// A fringe beyond a doorway is not worth a name.
		if areaOf(part) >= min(minMissedPart, areaOf(floor)/maxNamedRooms) {
			cells[room.Name] = part.Count(true)
		}
	}
	names := slices.SortedFunc(maps.Keys(cells), func(a, b string) int { return cmp.Or(cells[b]-cells[a], cmp.Compare(a, b)) })
	if len(names) > maxNamedRooms {
		names = append(names[:maxNamedRooms-1], fmt.Sprint(len(names)-maxNamedRooms+1, " more rooms"))
	}
	switch last := len(names) - 1; last {
	case -1:
		return ""
	case 0:
		return " in " + names[0]
	default:
		return " in " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
