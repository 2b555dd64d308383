package coverage

// This file has the robot clean a chamber: floor behind a narrow gap that is wide enough for a round of its own.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/ros"
)

const (
	// minChamberRoom is the least unswept area, in m², that the robot's centre must have in a chamber.
	minChamberRoom = 0.3
	// A chamber gets maxChamberRounds, since the robot may be carried out of it, or find the gap shut by a pet.
	maxChamberRounds = 3
)

// wayIntoChamber returns the part of a way that leads into a chamber, or nil if it comes to none that is worth a round.
func (c *coverage) wayIntoChamber(way geom.Path, wanted grid.Mask) geom.Path {
	const runOut = 4 // points
	if way == nil {
		return nil
	}
	judged := c.space.Reachable(way[0])
	for i, p := range way {
		if judged.At(p, true) || !c.space.Fits(p) {
			continue
		}
		room := c.space.Reachable(p)
		rounds := slices.DeleteFunc(slices.Clone(c.revisits.chambers), func(entrance geom.Point) bool { return !room.At(entrance, false) })
		if len(rounds) < maxChamberRounds && areaOf(intersection(room, wanted)) >= minChamberRoom {
			return way[:min(len(way), i+1+runOut)]
		}
		judged = union(judged, room)
	}
	return nil
}

// cleanChamber runs a round from the end of the way in, and returns there.
func (c *coverage) cleanChamber(t *ros.Task, way geom.Path) error {
	robot, err := c.refresh(t)
	if err != nil || robot.Dist(way.End()) > c.Radius {
		return err
	}
	c.revisits.chambers = append(c.revisits.chambers, way.End())
	if err := c.runRoundAnew(t); err != nil {
		return err
	}
	c.head.switchOff()
	_, err = c.driver.GoTo(t, knownfloor.Start(geom.Path{way.End(), way[len(way)-2]}))
	return err
}
