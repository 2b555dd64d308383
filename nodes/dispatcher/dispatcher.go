// Package dispatcher is the node that runs a fleet of couriers. It gives each order to a robot, and lets one robot at a time
// use a lift, a door or a narrow passage. docs/fleet.md describes what survives which failure.
package dispatcher

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/nodes/internal/webhook"
	"github.com/wend-robotics/wend/ros"
)

// listeningTime is how long a dispatcher that has just started hears the robots out before it decides anything.
const listeningTime = 2500 * time.Millisecond

type (
	courierParams = courier.Params
	webhookParams = webhook.Params
)

type params struct {
	courierParams
	webhookParams
	drive.Body
	space.Margins
	courier.LiftParams
	Folder string `param:"state_folder" doc:"folder that stores the orders; if empty, ~/.local/state/wend and the namespace"`
}

// robot is what the dispatcher knows of one.
type robot struct {
	wend_msgs.Courier
	heardAt, availableAt time.Duration
}

type dispatcher struct {
	params
	node   *ros.Node
	graph  *building.Graph
	file   *state.File[book]
	book   book
	robots map[string]*robot

	traffic traffic
	times   map[building.Spot][]float64 // from rooms to all rooms; only the assigning task uses it

	dispatches   *ros.Publisher[*wend_msgs.Dispatch]
	listings     *ros.Publisher[*wend_msgs.Assignments]
	lastDispatch *wend_msgs.Dispatch
}

// Start runs the node. It calls load with the robots' radius, which is a parameter.
func Start(n *ros.Node, load func(radius float64) (*building.Building, error)) error {
	d := &dispatcher{node: n, robots: map[string]*robot{}, times: map[building.Spot][]float64{}}
	d.params = params{courierParams: courier.DefaultParams(), Body: drive.Vacuum(), Margins: space.DefaultMargins()}
	if err := n.Declare(&d.params); err != nil {
		return err
	}
	b, err := load(d.Radius)
	if err != nil {
		return err
	}
	d.graph = building.Drivable(b, d.Radius, d.Margins)
	if err := d.graph.Check(); err != nil {
		return fmt.Errorf("%s: %w", b.Name, err)
	}
	folder, err := courier.StateFolder(n, d.Folder)
	if err != nil {
		return err
	}
	file, earlier, err := state.Open[book](n, state.Params{Folder: folder}, "dispatcher")
	if err != nil {
		return err
	}
	d.file, d.book = file, *cmp.Or(earlier, &book{})
	d.traffic = traffic{spacing: 2*d.Radius + claimGap}

	d.dispatches = ros.Advertise[*wend_msgs.Dispatch](n, courier.DispatchTopic, courier.QoS())
	d.listings = ros.Advertise[*wend_msgs.Assignments](n, "~/orders", ros.LatchedQoS())
	d.publishOrders()
	d.serveOrders()
	d.freeLifts()
	ros.Subscribe(n, courier.ReportTopic, courier.QoS(), d.onReport)
	faults.Warn(n, d.warnings)
	n.Every(time.Second, func() {
		d.takeBack()
		d.lastDispatch = nil
		d.dispatch()
	})
	n.Spawn(d.keepAssigning)
	return webhook.Start(n, d.webhookParams, d)
}

func (d *dispatcher) onReport(m *wend_msgs.Courier) {
	r := d.robots[m.Name]
	if r == nil {
		r = &robot{}
		d.robots[m.Name] = r
	}
	r.Courier, r.heardAt = *m, d.node.Now()
	if m.Available {
		r.availableAt = d.node.Now()
	}
	d.follow(m)
	d.assignDock(m)
	d.dispatch()
}

// isSilent is also true of a robot that has not been heard since the start, once it has had the time.
func (d *dispatcher) isSilent(name string) bool {
	return d.node.Now()-cmp.Or(d.robots[name], &robot{}).heardAt > courier.Silence
}

// present returns the robots that are not silent, by name.
func (d *dispatcher) present() (robots []*robot) {
	for _, name := range slices.Sorted(maps.Keys(d.robots)) {
		if !d.isSilent(name) {
			robots = append(robots, d.robots[name])
		}
	}
	return robots
}

// dispatch publishes the decisions if they have changed.
func (d *dispatcher) dispatch() {
	if d.node.Now() < listeningTime {
		return
	}
	m := &wend_msgs.Dispatch{Granted: d.traffic.grant(d.claims()), Docks: d.book.Docks}
	for _, e := range d.book.Open {
		if e.Robot != "" {
			a := e.msg()
			a.Pin = e.PIN
			m.Assignments = append(m.Assignments, a)
		}
	}
	if !reflect.DeepEqual(m, d.lastDispatch) {
		d.lastDispatch = m
		d.dispatches.Publish(m)
	}
}

func (d *dispatcher) warnings() map[string]string {
	warnings := map[string]string{}
	for name, r := range d.robots {
		switch {
		case d.isSilent(name):
			warnings["silent "+name] = name + " has fallen silent; the orders that it has not begun to load go to others"
		case r.Floor != "" && !d.hasDock(name):
			warnings["no dock "+name] = name + " gets no orders, because no dock is left for it; put it on one, or add to other_docks"
		}
	}
	return warnings
}
