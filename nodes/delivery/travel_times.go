package delivery

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
)

// doorWait is the seconds that a route counts for a door.
const doorWait = 5

// pace returns the estimates for planning. A lift's wait grows by penalty seconds for each of its failures.
func (d *delivery) pace(penalty float64) building.Pace {
	p := building.Pace{Speed: d.Estimate.Speed, Storey: d.Estimate.Storey, Doors: d.doors.waits(doorWait)}
	for lift := range d.graph.Lifts {
		p.Waits = append(p.Waits, d.Estimate.LiftWait+penalty*d.lifts.penaltyFactor(lift))
	}
	return p
}

// travelTimes is a table of seconds. Its rows are the robot's position, the home dock and the stops, and its columns
// are all docks and rooms. A time is +Inf if there is no route.
type travelTimes struct {
	docks    []building.Spot
	column   map[building.Spot]int
	rows     map[building.Spot][]float64
	here     building.Spot
	fromHere []float64
}

// planningPace is the pace by which stops are ordered and their times estimated.
func (d *delivery) planningPace() building.Pace { return d.pace(liftRetryDelay.Seconds()) }

// timesCache holds the rows of [travelTimes] that were computed with one pace. Only one task may use it.
type timesCache struct {
	pace building.Pace
	rows map[building.Spot][]float64
}

// setPace empties the cache if the pace has changed, and reports whether it has.
func (c *timesCache) setPace(pace building.Pace) (changed bool) {
	changed = c.rows == nil || pace.Storey != c.pace.Storey || !slices.Equal(pace.Waits, c.pace.Waits)
	if changed {
		*c = timesCache{pace: pace, rows: map[building.Spot][]float64{}}
	}
	return changed
}

// computeTravelTimes fills the table on a background goroutine. It reuses the cache's rows, and adds to them.
func (d *delivery) computeTravelTimes(t *ros.Task, cache timesCache, here building.Spot, stops []stop) (*travelTimes, error) {
	times := &travelTimes{docks: d.usableDocks(), column: map[building.Spot]int{}, rows: cache.rows, here: here}
	places := slices.Clone(d.graph.Docks)
	for _, room := range d.graph.Rooms {
		places = append(places, room.Spot)
	}
	for i, place := range places {
		times.column[place] = i
	}
	origins := d.destinations(stops)
	err := t.Compute(func() {
		times.fromHere = d.graph.Times(here, places, cache.pace)
		for _, origin := range origins {
			if times.rows[origin] == nil {
				times.rows[origin] = d.graph.Times(origin, places, cache.pace)
			}
		}
	})
	return times, err
}

// between returns the seconds from one place to another. A way to the robot's position is looked up in reverse.
func (t *travelTimes) between(from, to building.Spot) float64 {
	if to == t.here {
		from, to = to, from
	}
	switch from {
	case to:
		return 0
	case t.here:
		return t.fromHere[t.column[to]]
	}
	return t.rows[from][t.column[to]]
}

// viaDock returns the dock on the quickest way from one place to another that passes a dock, and the seconds before
// and after it. If no dock can be reached, toDock is +Inf.
func (t *travelTimes) viaDock(from, to building.Spot) (best building.Spot, toDock, fromDock float64) {
	toDock = math.Inf(1)
	for _, dock := range t.docks {
		before := t.between(from, dock)
		after := zeroIfUnreachable(t.between(to, dock))
		if before+after < toDock+fromDock {
			best = dock
			toDock, fromDock = before, after
		}
	}
	return best, toDock, fromDock
}

// zeroIfUnreachable leaves a route that does not exist out of a plan's cost. One example is the way home while all
// lifts are excluded.
func zeroIfUnreachable(seconds float64) float64 {
	if math.IsInf(seconds, 1) {
		return 0
	}
	return seconds
}
