package dashboard

// This file follows the robots of the fleet that this one belongs to.

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

var namespaceForm = regexp.MustCompile(`^/$|^(/[A-Za-z_]\w*)+$`)

// fleet is nil for a robot that works alone, even if it can hear a fleet.
type fleet struct {
	members     map[string]*member // by namespace; one that falls silent stays
	assignments *wend_msgs.Assignments
	place       service[*wend_msgs.PlaceOrderRequest, *wend_msgs.PlaceOrderResponse]
	cancel      service[*wend_msgs.CloseOrderRequest, *wend_msgs.CloseOrderResponse]
	// stopping is true from a stop on this page until its release. A robot that joins meanwhile is stopped too.
	stopping bool
}

// member is one robot of the fleet, which may be the dashboard's own.
type member struct {
	orderServices
	name     string
	stops    *ros.Publisher[*std_msgs.Bool]
	triggers map[string]trigger // pause and resume
	// owesStop is true until the robot has confirmed a stop, which is repeated meanwhile.
	owesStop bool

	report  *wend_msgs.Courier // nil for a robot that only the dispatcher has named
	heardAt time.Duration
	control wend_msgs.Control
	status  wend_msgs.DeliveryStatus
	orders  []wend_msgs.DetailedOrder
}

func (d *Dashboard) namespace() string { return path.Dir(d.node.FullName()) }

func (d *Dashboard) watchFleet() {
	ros.Subscribe(d.node, courier.ReportTopic, courier.QoS(), func(report *wend_msgs.Courier) {
		if d.fleet == nil && report.Name == d.namespace() {
			d.joinFleet()
		}
		if d.fleet == nil || !namespaceForm.MatchString(report.Name) {
			return
		}
		m := d.admit(report.Name)
		m.report, m.heardAt = report, d.node.Now()
		d.showRobots()
	})
}

func (d *Dashboard) joinFleet() {
	d.fleet = &fleet{
		members: map[string]*member{},
		place:   newService(d.node, "/dispatcher/place", wend_msgs.PlaceOrder),
		cancel:  newService(d.node, "/dispatcher/cancel", wend_msgs.CloseOrder),
	}
	d.notify(aboutRound, "") // From now on, the robot's row has that.
	d.refreshGraph()
	ros.Subscribe(d.node, "/dispatcher/orders", ros.LatchedQoS(), d.onAssignments)
}

// admit returns the robot of a namespace, and connects to it if it is new.
func (d *Dashboard) admit(name string) *member {
	if m := d.fleet.members[name]; m != nil {
		return m
	}
	n, delivery := d.node, path.Join(name, "delivery")
	m := &member{
		orderServices: newOrderServices(n, delivery),
		name:          name,
		stops:         ros.Advertise[*std_msgs.Bool](n, path.Join(name, "emergency_stop"), ros.DefaultQoS()),
		triggers:      map[string]trigger{},
		owesStop:      d.fleet.stopping,
	}
	for _, verb := range []string{"pause", "resume"} {
		m.triggers[verb] = newService(n, path.Join(delivery, verb), std_srvs.Trigger)
	}
	d.fleet.members[name] = m
	ros.Subscribe(n, path.Join(name, controlTopic), ros.LatchedQoS(), func(c *wend_msgs.Control) { d.onMemberControl(m, c) })
	ros.Subscribe(n, path.Join(name, "delivery_status"), ros.LatchedQoS(), func(s *wend_msgs.DeliveryStatus) { m.status = *s })
	ros.Subscribe(n, path.Join(name, "delivery_orders"), ros.LatchedQoS(), func(o *wend_msgs.DetailedOrders) { m.orders = o.Orders })
	return m
}

// all returns the robots by name, with robot10 after robot9.
func (f *fleet) all() []*member {
	return slices.SortedFunc(maps.Values(f.members), func(a, b *member) int {
		stemA, stemB := strings.TrimRight(a.name, "0123456789"), strings.TrimRight(b.name, "0123456789")
		if stemA != stemB {
			return strings.Compare(stemA, stemB)
		}
		if len(a.name) != len(b.name) {
			return len(a.name) - len(b.name)
		}
		return strings.Compare(a.name, b.name)
	})
}

// robotNamed takes a namespace with or without its leading slash.
func (d *Dashboard) robotNamed(name string) (*member, error) {
	if d.fleet == nil {
		return nil, httpError{http.StatusNotFound, "robot: this one is in no fleet; leave it out"}
	}
	m := d.fleet.members[path.Join("/", name)]
	if m == nil {
		return nil, httpError{http.StatusNotFound, fmt.Sprintf("robot: the fleet has none called %.70q", name)}
	}
	return m, nil
}

func (d *Dashboard) isSilent(m *member) bool {
	return m.report == nil || d.node.Now()-m.heardAt > courier.Silence
}

// shortName is a namespace as people say it.
func shortName(namespace string) string {
	if namespace == "/" {
		return namespace
	}
	return strings.TrimPrefix(namespace, "/")
}

// refreshFleet does the fleet's periodic work.
func (d *Dashboard) refreshFleet() {
	if d.fleet != nil {
		d.repeatFleetStop()
		d.showRobots()
		d.showFleetOrders()
	}
}

func (d *Dashboard) showRobots() {
	d.cache.set("fleet", object{
		"own": shortName(d.namespace()), "dispatcher": d.isServed(d.fleet.place.name), "robots": mapSlice(d.fleet.all(), d.describeMember),
	})
}

func (d *Dashboard) describeMember(m *member) object {
	robot := object{
		"name": shortName(m.name), "silent": d.isSilent(m), "message": m.status.Message,
		"stopped": m.stopped(), "paused": m.control.Paused, "driven": m.control.State == wend_msgs.ControlDrivenByHand,
	}
	if m.report == nil {
		return robot
	}
	robot["state"], robot["charging"] = m.report.State, m.report.Charging
	if m.report.Floor != "" {
		robot["floor"], robot["pose"] = m.report.Floor, newPose(convert.Pose(m.report.Pose))
	}
	if m.report.Battery >= 0 {
		robot["battery"] = number(min(m.report.Battery, 1))
	}
	return robot
}
