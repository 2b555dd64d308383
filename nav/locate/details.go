package locate

// This file tells apart the places of one floor whose walls look alike, by what stands between the walls.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// A lost robot keeps a scan every glancePeriod seconds, and the last maxGlances of those.
	glancePeriod = 1
	maxGlances   = 16
	// It takes enoughGlances for details to decide, unless the robot has seen all that it can.
	enoughGlances = 8
)

// withoutWorseInDetail drops the places of one floor at which less of the furniture in view is on the map than at another.
func (s *FloorSearch) withoutWorseInDetail(all []candidate) []candidate {
	// Comparing all with all is slow, and the legs of a desk do not choose between very many.
	const maxCompared = 8
	if len(all) < 2 || len(all) > maxCompared || len(s.glances) < enoughGlances && !s.SeenAll {
		return all
	}
	for _, c := range all {
		beatsAll := !slices.ContainsFunc(all, func(other candidate) bool { return other.Place != c.Place && !s.winsInDetail(c, other) })
		if beatsAll {
			return []candidate{c}
		}
	}
	return all
}

// winsInDetail reports whether much that the robot sees is on the map from one place and in the open from the other, and little
// the other way round. A pet is in the open from both, so it does not count. Noise can give a beam or two once, so half of the
// glances must show it.
func (s *FloorSearch) winsInDetail(c, other candidate) bool {
	const odds = 3
	m := s.floors[c.Floor].Map
	var pro, contra, telling int
	for _, glance := range s.glances {
		step := s.latestPose().To(glance.robot)
		here, there := c.Compose(step), other.Compose(step)
		var onlyHere, onlyThere int
		for _, b := range glance.scan.Beams {
			end := glance.scan.Origin.Add(b.Direction.Scale(b.Range))
			switch {
			case !b.Hit:
			case m.explainsOnly(here.Global(end), there.Global(end)):
				onlyHere++
			case m.explainsOnly(there.Global(end), here.Global(end)):
				onlyThere++
			}
		}
		pro, contra = pro+onlyHere, contra+onlyThere
		if onlyHere > onlyThere {
			telling++
		}
	}
	return pro >= odds*contra && telling >= max(2, len(s.glances)/2)
}

// explainsOnly reports whether the map has an obstacle at one point, and open floor around another.
func (m *Map) explainsOnly(p, other geom.Point) bool {
	if !m.nearOccupied.At(p, false) || m.nearOccupied.At(other, true) {
		return false
	}
	// A noisy beam, or a wall that is drawn a little off, misses by less.
	for i := range m.occupancy.Disc(other, 2*hitTolerance) {
		if !grid.IsFree(m.occupancy.Cells[i]) {
			return false
		}
	}
	return true
}
