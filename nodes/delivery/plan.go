package delivery

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
)

// plan is the rest of a round.
type plan struct {
	stops  []stop
	method string // method is the method of package order that gave the sequence of the stops.
	stale  bool   // stale is true if that sequence must be chosen again.

	// If chargeAt is not nil, the robot first goes to that dock and charges to chargeTarget.
	chargeAt     *building.Spot
	chargeTarget float64

	cache timesCache
}

// step is a phase of an order. The zero value is none.
type step struct{ id, phase string }

// stop is a step in a plan.
type stop struct {
	step
	order   storedOrder // order is as it was when the plan was made.
	room    string
	spot    building.Spot
	arrival time.Duration // arrival is an estimate, in the time that the robot has not been held.
}

// indexOfStop returns the index of the stop for a step, or -1.
func indexOfStop(stops []stop, wanted step) int {
	return slices.IndexFunc(stops, func(s stop) bool { return s.step == wanted })
}

// pendingStops returns a new list of those that are still to be done.
func (d *delivery) pendingStops(stops []stop) []stop {
	return slices.DeleteFunc(slices.Clone(stops), func(s stop) bool { return !d.queue.isPending(s.step) })
}

// destinations returns the spots of the stops, followed by the home dock.
func (d *delivery) destinations(stops []stop) []building.Spot {
	var spots []building.Spot
	for _, s := range stops {
		spots = append(spots, s.spot)
	}
	return append(spots, d.homeDock())
}

// outdatePlan has the sequence chosen again at the next stop, and the arrival times estimated again at once.
func (d *delivery) outdatePlan() {
	d.plan.stale = true
	d.forecast.due = true
}

// replan fails the open orders that cannot be delivered, puts the others in sequence, and places the charging stops.
// It keeps the previous sequence unless that is stale.
func (d *delivery) replan(t *ros.Task, here building.Spot) error {
	d.forecast.suspended = true
	defer func() { d.forecast.suspended = false }()
	d.forecast.epoch++
	if err := d.failImpossible(); err != nil {
		return err
	}
	stops := d.openStops()
	d.forecast.due = false
	wasStale := d.plan.stale || d.plan.method != d.Order
	d.plan.method = d.Order
	d.plan.stale = false // An order that arrives during the computation sets this again.
	if d.plan.cache.setPace(d.planningPace()) {
		d.plan.stale = true
	}
	times, err := d.computeTravelTimes(t, d.plan.cache, here, stops)
	if err != nil {
		return err
	}
	stops, err = d.dropInfeasible(stops, times)
	if err != nil {
		return err
	}

	isNew := func(s stop) bool { return indexOfStop(d.plan.stops, s.step) < 0 }
	if wasStale || d.plan.stale || slices.ContainsFunc(stops, isNew) {
		d.plan.stale = false
		stops, err = d.sequence(t, stops, times)
		if err != nil {
			return err
		}
	} else {
		previous := d.plan.stops
		slices.SortStableFunc(stops, func(a, b stop) int { return indexOfStop(previous, a.step) - indexOfStop(previous, b.step) })
	}
	d.plan.stops = stops
	d.plan.chargeAt, d.plan.chargeTarget = d.schedule(stops, times, d.control.WorkTime())
	d.publishStatus()
	return nil
}

// openStops returns the stops of each open order whose rooms are in the building.
func (d *delivery) openStops() (stops []stop) {
	for _, o := range d.queue.Open {
		if d.checkRooms(o) != nil {
			continue
		}
		phases := []string{o.Phase}
		if o.Phase == toLoad {
			phases = append(phases, toDeliver)
		}
		for _, phase := range phases {
			room, _ := d.graph.Room(o.place(phase))
			stops = append(stops, stop{step: step{o.ID, phase}, order: o, room: room.Name, spot: room.Spot})
		}
	}
	return stops
}

// checkRooms returns an error if an order has yet to go to a room that is not in the building.
func (d *delivery) checkRooms(o storedOrder) error {
	_, err := d.graph.Find(o.place(o.Phase))
	if err == nil && o.Phase == toLoad {
		_, err = d.graph.Find(o.Room)
	}
	return err
}

// failImpossible fails the open orders whose rooms are not in the building, or for which the robot has no room.
func (d *delivery) failImpossible() error {
	for _, o := range slices.Clone(d.queue.Open) {
		cause := d.checkRooms(o)
		if o.Phase == toLoad && o.Size > d.usableCompartments() {
			cause = fmt.Errorf("it takes %d compartments, and only %d can be used", o.Size, d.usableCompartments())
		}
		if cause == nil {
			continue
		}
		if err := d.giveUp(o.ID, cause.Error()); err != nil {
			return err
		}
	}
	return nil
}

// giveUp is [delivery.failOrder] while planning. It returns errReplan if the order goes back, which is a new stop.
func (d *delivery) giveUp(id, reason string) error {
	err := d.failOrder(id, reason)
	if err == nil && d.queue.isNext(step{id, toReturn}) {
		return errReplan
	}
	return err
}

// dropInfeasible fails the orders that no lift reaches or that are out of the battery's range, and returns the other stops.
func (d *delivery) dropInfeasible(stops []stop, times *travelTimes) (feasible []stop, err error) {
	policy := d.energyPolicy()
	for _, s := range stops {
		_, toDock, _ := times.viaDock(s.spot, s.spot)
		roundTrip := 2*zeroIfUnreachable(toDock) + d.Estimate.HandOver
		switch {
		case !d.queue.isPending(s.step):
		case math.IsInf(times.between(times.here, s.spot), 1):
			err = d.giveUp(s.id, "no lift goes to floor "+d.floorName(s.spot.Floor)+d.lifts.exclusionReasons())
		case d.knowsStateOfCharge() && policy.OutOfRange(roundTrip):
			err = d.giveUp(s.id, "a full battery does not last there and back")
		}
		if err != nil {
			return nil, err
		}
	}
	return d.pendingStops(stops), nil
}

// schedule fills in the arrival at each stop. If the robot must charge before the first, it returns where, and how far.
func (d *delivery) schedule(stops []stop, times *travelTimes, departure time.Duration) (chargeAt *building.Spot, target float64) {
	handOver := d.Estimate.HandOver
	var legs []order.Leg
	var docks []building.Spot
	from := times.here
	for _, to := range d.destinations(stops) {
		dock, toDock, fromDock := times.viaDock(from, to)
		docks = append(docks, dock)
		legs = append(legs, order.Leg{
			Direct:   zeroIfUnreachable(times.between(from, to)) + handOver,
			ToDock:   toDock,
			FromDock: zeroIfUnreachable(fromDock) + handOver,
		})
		from = to
	}
	steps := d.energyPolicy().Schedule(legs, d.stateOfCharge())

	for i, step := range steps {
		departure += ros.Seconds(step.RechargeTime) + ros.Seconds(step.TravelTime)
		stops[i].arrival = departure - ros.Seconds(handOver)
	}
	if len(steps) > 0 && steps[0].Recharge {
		return &docks[0], steps[0].Target
	}
	return nil, 0
}
