package cover

import (
	"slices"

	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nav/space"
)

// Pass is a kind of cleaning: vacuuming or mopping.
type Pass int

// The dry pass over an area comes before the wet one.
const (
	Dry Pass = iota
	Wet
)

// wetSpacing caps [Params.CellSpacing] in a round with a wet pass.
// The lanes then overlap enough to leave no strip of dust for the mop to meet.
const wetSpacing = 0.9

// Order says what a round is to clean.
type Order struct {
	Strategy Strategy
	Areas    []Area // in the order of cleaning; if empty, the whole floor is cleaned
	Wet      bool   // whether a wet pass follows the dry one
	Explore  bool   // whether the map is incomplete; only for [Capabilities.RoomByRoom]
}

// Knowledge is the input of [Round.Advance].
type Knowledge struct {
	View                    // its Record is ignored
	Records  [2]*Record     // indexed by [Pass]
	Surfaces grid.Occupancy // free where the floor may be mopped, and occupied where it must stay dry
	Rooms    rooms.Plan     // may be empty
}

// Round carries out an [Order]. It cleans each area dry, and then wet. Going room by room,
// it breaks off the dry pass of a hallway at each door, for the rooms behind that.
type Round struct {
	params    Params
	order     Order
	areasOnly bool       // whether the order named areas
	mapless   bool       // see [Capabilities.Mapless]
	itinerary *itinerary // nil unless the round goes room by room

	started bool // whether any job has begun
	lastJob bool // whether the latest job was on the whole floor, which ends the round
	job     *Job
	pass    Pass
	target  *frontier.Target // a frontier to explore before the next job, or nil
}

// NewRound returns a round that has nothing planned yet.
func NewRound(p Params, o Order) *Round {
	if o.Wet {
		p.CellSpacing = min(p.CellSpacing, wetSpacing)
	}
	capabilities := CapabilitiesOf(o.Strategy)
	r := &Round{params: p, order: o, areasOnly: len(o.Areas) > 0, mapless: capabilities.Mapless}
	if capabilities.RoomByRoom && !r.areasOnly {
		r.itinerary = &itinerary{exploring: o.Explore}
	}
	return r
}

// Job returns the current job, or nil, and its pass.
func (r *Round) Job() (*Job, Pass) { return r.job, r.pass }

// Exploring reports whether the round still has frontiers to explore.
func (r *Round) Exploring() bool { return r.itinerary != nil && r.itinerary.exploring }

// Frontier returns the frontier cells as they were when the round last chose a room.
func (r *Round) Frontier() []geom.Point {
	if !r.Exploring() {
		return nil
	}
	return r.itinerary.frontier
}

// Area returns the name of the current area. The whole floor has no name.
func (r *Round) Area() string {
	if r.job == nil {
		return ""
	}
	return r.job.area.Name
}

// Next returns the next leg, or false if it is time to call [Round.Advance].
func (r *Round) Next(s *space.Space, robot geom.Point, records [2]*Record) (Leg, bool) {
	if r.target != nil {
		leg := Leg{Peek: r.target}
		r.target = nil
		return leg, true
	}
	if r.job == nil {
		return Leg{}, false
	}
	return r.job.Next(s, robot, records[r.pass])
}

// Blacklist excludes the frontier around a leg's Peek from further exploration.
func (r *Round) Blacklist(t frontier.Target) { r.itinerary.finder.Blacklist(t) }

// Advance plans the next stage. It returns floor to pass to [Record.AddPending], and the pass whose record that is.
// It returns false when the round is over. If called again after that, it covers the floor that has been mapped since.
func (r *Round) Advance(k Knowledge) (pending grid.Mask, pass Pass, more bool) {
	if r.job != nil && r.job.isAtDoor() && !r.job.outdated {
		r.itinerary.beginSideTrip(r.job)
		r.job = nil
	}
	if r.job == nil {
		r.startJob(k)
	}
	if r.job == nil && r.target == nil && r.isOnSideTrip() {
		r.job, r.pass = r.itinerary.endSideTrip(), Dry
		return pending, pass, true
	}
	if r.job == nil {
		return pending, pass, r.target != nil
	}
	if r.itinerary != nil {
		r.job.area = r.itinerary.current(r.job.area, k.Space.Map())
	}
	pass = r.pass
	view := k.View
	view.Record = k.Records[pass]
	if pass == Wet {
		view.Allowed = k.Surfaces
		if k.Surfaces.Size() == 0 {
			view.Allowed = grid.Occupancy{}.Resample(k.Space.Map().Layout, grid.Unknown)
		}
	}
	if r.itinerary != nil && pass == Dry && !r.job.area.whole() {
		pending, more = r.itinerary.advanceRoom(r.job, view)
	} else {
		pending, more = r.job.Advance(view)
	}
	if !more {
		r.endJob()
	}
	return pending, pass, true
}

func (r *Round) isOnSideTrip() bool { return r.itinerary != nil && len(r.itinerary.trips) > 0 }

// endJob drops the finished job, and starts the wet pass over the same area if one is due.
func (r *Round) endJob() {
	done := r.job
	r.job = nil
	if r.itinerary != nil {
		r.itinerary.leave(done.area)
	}
	if r.pass == Dry && r.order.Wet {
		r.pass = Wet
		r.job = newJob(r.params, done.strategy, done.area)
		r.job.start, r.job.exit = done.start, done.exit
	}
}

// startJob starts the dry pass over the next area.
// It starts no job if the round or a side trip is over, or if a frontier must be explored first.
func (r *Round) startJob(k Knowledge) {
	if r.lastJob {
		r.lastJob = false
		return
	}
	var area Area
	switch {
	case len(r.order.Areas) > 0:
		parts := r.order.Areas[0].parts(k.Space.Map())
		area = parts[0]
		r.order.Areas = slices.Concat(parts[1:], r.order.Areas[1:])
	case r.areasOnly:
		return
	case r.itinerary != nil:
		if r.order.Explore {
			k.Rooms = rooms.Plan{}
		}
		r.target, area = r.itinerary.next(k.Space, k.Robot, k.Rooms)
		if r.target != nil || area.whole() && r.isOnSideTrip() {
			return
		}
	}
	// The whole floor comes last. If the strategy has already covered it, only missed floor is left.
	strategy := r.order.Strategy
	if area.whole() && (r.started || r.itinerary != nil) {
		if r.mapless {
			return
		}
		strategy = nil
	}
	r.started = true
	r.lastJob = area.whole()
	r.pass = Dry
	r.job = newJob(r.params, strategy, area)
	if r.itinerary != nil {
		r.job.start, r.job.exit = r.itinerary.home, r.itinerary.destination()
	}
}
