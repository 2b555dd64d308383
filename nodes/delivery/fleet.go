package delivery

// This file keeps a robot of a fleet in step with the dispatcher.

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

// fleet is what a robot knows of the dispatcher and of the other robots.
type fleet struct {
	name    string
	reports *ros.Publisher[*wend_msgs.Courier]

	dispatch wend_msgs.Dispatch
	heardAt  time.Duration
	others   []neighbour

	wantsToLoad string
	claims      []*claim
	serial      int
	waitsAt     *building.Spot
}

type neighbour struct {
	wend_msgs.Courier
	heardAt time.Duration
}

// joinFleet does nothing for a robot that works alone.
func (d *delivery) joinFleet() {
	if !d.InFleet {
		return
	}
	d.fleet = &fleet{name: path.Dir(d.node.FullName()), heardAt: d.node.Now()}
	d.fleet.reports = ros.Advertise[*wend_msgs.Courier](d.node, courier.ReportTopic, courier.QoS())
	ros.Subscribe(d.node, courier.DispatchTopic, courier.QoS(), d.onDispatch)
	ros.Subscribe(d.node, courier.ReportTopic, courier.QoS(), d.onNeighbour)
	d.node.Every(claimPollPeriod, d.releaseWhatIsBehind)
	d.node.Every(time.Second, func() {
		if d.hasLostDispatcher() {
			d.handBack(nil)
		}
	})
}

func (d *delivery) hasLostDispatcher() bool {
	return d.fleet != nil && d.node.Now()-d.fleet.heardAt > courier.Silence
}

func (d *delivery) onNeighbour(m *wend_msgs.Courier) {
	f, now := d.fleet, d.node.Now()
	f.others = slices.DeleteFunc(f.others, func(o neighbour) bool { return o.Name == m.Name || now-o.heardAt > courier.Absence })
	if m.Name != f.name {
		f.others = append(f.others, neighbour{*m, now})
	}
}

func (d *delivery) isSilent(other neighbour) bool {
	return d.node.Now()-other.heardAt > courier.Silence
}

func (d *delivery) isOnThisFloor(other neighbour) bool {
	return strings.EqualFold(other.Floor, d.floorName(d.floor))
}

// silentRobotNear reports whether a robot that may be dead was last heard of beside a point of this floor.
func (d *delivery) silentRobotNear(p geom.Point) bool {
	return slices.ContainsFunc(d.fleet.others, func(other neighbour) bool {
		return d.isSilent(other) && d.graph.Floor(other.Floor) == d.floor && convert.Pose(other.Pose).Dist(p) < 4*d.Radius
	})
}

// assignment returns the zero value unless the dispatcher has given this robot an order.
func (f *fleet) assignment(id string) wend_msgs.Assignment {
	for _, a := range f.dispatch.Assignments {
		if a.Order.ID == id && a.Robot == f.name {
			return a
		}
	}
	return wend_msgs.Assignment{}
}

// onDispatch acts on what is new. What the disk does not take is tried again with the next message.
func (d *delivery) onDispatch(m *wend_msgs.Dispatch) {
	f := d.fleet
	f.dispatch, f.heardAt = *m, d.node.Now()
	for _, c := range f.claims {
		c.Held = c.Held || slices.Contains(m.Granted, c.ID)
	}
	d.handBack(func(id string) bool { return f.assignment(id).Robot != "" })
	if dock := slices.Index(m.Docks, f.name); dock >= 0 && dock < len(d.graph.Docks) && dock != d.home {
		d.home = dock
		d.outdatePlan()
	}
	for _, a := range m.Assignments {
		if a.Robot == f.name {
			d.takeAssignment(a)
		}
	}
}

func (d *delivery) takeAssignment(a wend_msgs.Assignment) {
	id := a.Order.ID
	open, ended := indexOfOrder(d.queue.Open, id), indexOfOrder(d.queue.Ended, id)
	isAnother := func(o storedOrder) bool { return !courier.IsSame(o.details(waiting), a.Order) }
	switch {
	case ended >= 0 && isAnother(d.queue.Ended[ended]) && len(stored{Ended: d.queue.Ended[ended : ended+1]}.leftOnBoard()) == 0:
		// The dispatcher has forgotten the earlier order with this id.
		_ = d.queue.update(func(s *stored) {
			s.Ended = slices.Delete(s.Ended, ended, ended+1)
			s.InRound = min(s.InRound, len(s.Ended))
		})
	case open < 0 && ended < 0:
		o := newStoredOrder(courier.TermsOf(a.Order, a.Pin))
		o.Dispatched = true
		_, _ = d.addOrder(o)
	case open >= 0 && a.Canceled && !d.queue.Open[open].Canceled && !isAnother(d.queue.Open[open]):
		_ = d.cancelOrder(id)
	}
}

// handBack drops the dispatcher's orders that the robot has not begun to load, but for those that keep, which may be nil, reports.
func (d *delivery) handBack(keep func(id string) bool) {
	isGone := func(o storedOrder) bool {
		return o.Dispatched && o.Phase == toLoad && d.progressOf(o) != arrived && (keep == nil || !keep(o.ID))
	}
	if !slices.ContainsFunc(d.queue.Open, isGone) {
		return
	}
	if d.queue.update(func(s *stored) { s.Open = slices.DeleteFunc(s.Open, isGone) }) == nil {
		d.outdatePlan()
		d.publishStatus()
	}
}

// awaitCommitment waits until the dispatcher has stored that an order goes to no other robot. Only then may it be loaded.
func (d *delivery) awaitCommitment(t *ros.Task, s stop) error {
	if !s.order.Dispatched || d.fleet == nil {
		return nil
	}
	d.fleet.wantsToLoad = s.id
	defer func() { d.fleet.wantsToLoad = "" }()
	d.report()
	isCommitted := func() bool { return d.fleet.assignment(s.id).Committed }
	_ = t.Until(2*courier.Silence, func() bool { return isCommitted() || !d.queue.isNext(s.step) })
	if t.Err() == nil && !isCommitted() {
		return errReplan
	}
	return t.Err()
}

// report tells the dispatcher and the other robots what this one does.
func (d *delivery) report() {
	f := d.fleet
	if f == nil {
		return
	}
	failed := !slices.Contains([]string{"", wend_msgs.RunMissionResultDone, wend_msgs.RunMissionResultIncomplete}, d.status.Outcome)
	m := &wend_msgs.Courier{
		Name: f.name, State: d.status.State, WantsToLoad: f.wantsToLoad, Compartments: uint8(d.usableCompartments()),
		Available: !d.control.Paused() && !failed && d.status.State != wend_msgs.DeliveryStatusStarting,
		Charging:  d.charging(), Battery: -1,
	}
	if d.control.Paused() {
		m.State = wend_msgs.DeliveryStatusPaused
	}
	if d.knowsStateOfCharge() {
		m.Battery = float32(d.stateOfCharge())
	}
	if here, known := d.whereabouts(); known && d.knowsFloor() {
		m.Floor, m.Pose = d.floorName(here.Floor), convert.PoseMsg(here.Pose)
	}
	for _, o := range slices.Concat(d.queue.Ended, d.queue.Open) {
		if o.State == "" || f.assignment(o.ID).Robot != "" {
			m.Orders = append(m.Orders, o.details(d.progressOf(o)))
		}
	}
	for _, c := range f.claims {
		m.Claims = append(m.Claims, c.Claim)
	}
	// A robot that starts in a lift has not asked for it.
	if lift := d.queue.Lift; lift != "" && !slices.ContainsFunc(f.claims, func(c *claim) bool { return c.Lift == lift }) {
		m.Claims = append(m.Claims, wend_msgs.Claim{ID: f.name + " in " + lift, Lift: lift, Held: true})
	}
	if f.waitsAt != nil {
		m.WaitsAt = []geometry_msgs.Point{convert.PoseMsg(f.waitsAt.Pose).Position}
	}
	f.reports.Publish(m)
}
