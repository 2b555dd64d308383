package cover

// This file has the robot clean what lies behind the doors of a hallway as its strokes pass them.
// It then need not travel from room to room, nor back along a corridor.

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

const (
	// A room is a hallway if it has two doors to unfinished floor, or has one and is hallwayLength metres from corner to corner.
	hallwayLength = 7.0
	// minBehindDoor is the least space for the robot's centre, in m², that has to be seen behind a door.
	minBehindDoor = 0.15
	// besideDoor is how far, in metres, a side trip reaches to what is not behind its door, such as the room opposite.
	besideDoor = 2.0
)

// sideTrip is a job that waits while the robot cleans the rooms behind a door.
type sideTrip struct {
	job   *Job
	claim *claim
	floor grid.Mask // what the job keeps to itself meanwhile
	door  geom.Point
}

// advanceRoom is [Job.Advance] for the dry pass of a room. One that is no hallway is finished first, and left by its door.
func (it *itinerary) advanceRoom(j *Job, v View) (pending grid.Mask, more bool) {
	floor := j.area.On(v.Space.Map())
	doors := it.doors(v.Space, floor)
	if !j.isHallway && len(doors) > 0 {
		low, high := floor.Bounds(true)
		j.isHallway = len(doors) > 1 || low.Dist(high) >= hallwayLength
		j.exit, j.doorway = &doors[0], nil
		if j.isHallway {
			j.exit = it.destination()
		}
	}
	pending, more = j.Advance(v)
	if j.isHallway && j.isOnTour() {
		for _, door := range doors {
			j.breakAt(door)
		}
	}
	return pending, more
}

// doors returns the middle of each opening through which the robot can drive from an area to unfinished floor.
func (it *itinerary) doors(s *space.Space, own grid.Mask) (doors geom.Path) {
	beyond := grid.Convert(s.Nodes().Resample(own.Layout, 0), func(clearance float32) bool { return float64(clearance) >= s.Least() })
	grid.Keep(beyond, own, false)
	grid.Keep(beyond, it.finished, false)
	threshold := grid.Grow(own, own.Resolution)
	for patch := range grid.Patches(beyond, grid.BySides) {
		if beyond.Area(len(patch)) < minBehindDoor {
			continue
		}
		opening := slices.DeleteFunc(patch, func(cell int) bool { return !threshold.Cells[cell] })
		if len(opening) > 0 {
			slices.Sort(opening)
			doors = append(doors, beyond.Point(opening[len(opening)/2]))
		}
	}
	return doors
}

// breakAt puts a door into the queue, where the strokes come nearest to it.
func (j *Job) breakAt(door geom.Point) {
	nearest, index, along := math.Inf(1), -1, 0.0
	for i, s := range j.queue {
		driven := 0.0
		for k := 1; k < len(s.path); k++ {
			a, b := s.path[k-1], s.path[k]
			p := a.Lerp(b, door.Project(a, b))
			if p.Dist(door) < nearest {
				nearest, index, along = p.Dist(door), i, driven+a.Dist(p)
			}
			driven += a.Dist(b)
		}
	}
	if index < 0 {
		return
	}
	whole := j.queue[index].path
	before, after := cut(whole, along)
	parts := []stroke{{path: before}, {path: geom.Path{door}, isDoor: true}, {path: after}}
	switch {
	case along < maxCleanStretch:
		parts = []stroke{parts[1], {path: whole}}
	case after.Length() < maxCleanStretch:
		parts = []stroke{{path: whole}, parts[1]}
	}
	j.queue = slices.Replace(j.queue, index, index+1, parts...)
}

func (j *Job) isAtDoor() bool { return len(j.queue) > 0 && j.queue[0].isDoor }

// beginSideTrip sets aside a job that is at a door.
func (it *itinerary) beginSideTrip(j *Job) {
	trip := sideTrip{job: j, claim: it.claim, floor: j.areaCells.Clone(), door: j.queue[0].path[0]}
	j.queue = j.queue[1:]
	grid.Keep(trip.floor, it.finished, false)
	paint(it.finished, trip.floor, true)
	it.trips, it.claim = append(it.trips, trip), nil
}

// endSideTrip returns the job that was set aside last.
func (it *itinerary) endSideTrip() *Job {
	trip := it.trips[len(it.trips)-1]
	it.trips, it.claim = it.trips[:len(it.trips)-1], trip.claim
	paint(it.finished, trip.floor, false)
	// What has been mapped behind the door is no reason to plan anew.
	trip.job.cramped = slices.DeleteFunc(trip.job.cramped, func(p geom.Point) bool { return it.finished.At(p, false) })
	return trip.job
}

// destination returns where the robot goes when no room is left: back to the door, or home.
func (it *itinerary) destination() *geom.Point {
	if len(it.trips) == 0 {
		return it.home
	}
	return new(it.trips[len(it.trips)-1].door)
}

// scope returns the reachable nodes that are for now. During a side trip, the others have to wait.
func (it *itinerary) scope(front *wavefront) grid.Mask {
	if len(it.trips) == 0 {
		return front.reachable
	}
	passable := front.reachable.Clone()
	for _, trip := range it.trips {
		paint(passable, trip.floor, false)
	}
	door := *it.destination()
	behind := grid.Flood(passable, slices.Collect(passable.Disc(door, 2*passable.Resolution))...)
	front.markNear(behind, besideDoor)
	return behind
}
