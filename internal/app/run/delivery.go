package run

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/score"
)

// Deliver is the job name of a delivery round.
const Deliver = "deliver"

// Delivery is the part of a report that only a delivery round has.
type Delivery struct {
	sim.Conduct
	Failed       []Failure `json:"failed"`
	SessionsHeld int       `json:"sessions_held"`

	ordered []string
}

// Failure is an order that was not served.
type Failure struct {
	Room   string `json:"room"`
	Reason string `json:"reason"`
}

// SendOrders adds a delivery order for each room. The run ends when their round ends.
// The node must be the one given to [Recorder.Listen].
func (r *Recorder) SendOrders(n *ros.Node, rooms []string) {
	add := ros.NewClient(n, "delivery/add", wend_msgs.AddOrder)
	r.ordersSent = len(rooms)
	n.Spawn(func(t *ros.Task) {
		// The delivery node takes orders once it has published a status.
		_ = t.Expect(time.Minute, func() bool { return r.round.State != "" })
		for _, room := range rooms {
			response, err := ros.Await(t, add.Call(&wend_msgs.AddOrderRequest{Room: room}))
			if t.Err() == nil && (err != nil || !response.Success) {
				r.outcome, r.message = "refused", "the order for "+room+" was not taken"
			}
		}
	})
}

// onDeliveryStatus presents a delivery round as a mission, whose progress is the share of closed orders.
func (r *Recorder) onDeliveryStatus(m *wend_msgs.DeliveryStatus) {
	closed := 0
	for _, o := range m.Orders {
		open := o.EtaS >= 0 || o.State == wend_msgs.OrderQueued
		if !open {
			closed++
		}
	}
	r.round = *m
	r.job = Deliver
	r.status = wend_msgs.MissionStatus{
		State: m.State, Job: Deliver, Outcome: m.Outcome, Message: m.Message, Recharges: m.Recharges,
		Progress: float32(closed) / float32(max(len(m.Orders), 1)),
	}
}

func (r *Recorder) evaluateDelivery(report Report) *Result {
	h := r.Truth.House()
	trace := r.Truth.Trace()
	report.Job = Deliver
	report.World = h.Name
	report.Delivery = &Delivery{Conduct: h.Conduct, Failed: []Failure{}}
	report.LongestInDoorway = round(report.LongestInDoorway)
	report.Distance = round(score.Distance(trace))
	for i, floor := range h.Floors {
		if report.Sensors == sim.Harsh && h.Maps[i].Size() == 0 && r.Config.FloorMaps[floor.Name].Size() == 0 {
			report.Warnings = append(report.Warnings,
				"floor "+floor.Name+" has no map, so the robot was given its exact plan; name a map in the building file")
		}
	}
	for _, l := range h.Lifts {
		if l.Session != "" {
			report.SessionsHeld++
		}
	}
	for _, o := range r.round.Orders {
		if o.State != wend_msgs.OrderCanceled {
			report.ordered = append(report.ordered, o.Room)
		}
		if o.State != wend_msgs.OrderCanceled && o.State != wend_msgs.OrderDelivered {
			report.Failed = append(report.Failed, Failure{o.Room, cmp.Or(o.Message, "the round ended first")})
		}
	}
	return &Result{Report: report, recorder: r, site: h.Site, states: trace}
}

func (r *Result) encodeDelivery() (map[string][]byte, error) {
	p := picture.Round{
		Title: filepath.Base(r.World) + ": " + r.Outcome, Caption: r.Headline(),
		Building: &r.site.Building, Ordered: r.ordered, Delivered: r.Delivered,
	}
	for _, s := range r.states {
		p.Track = append(p.Track, building.Spot{Floor: s.Floor, Pose: s.Pose})
	}
	report, reportErr := r.JSON()
	drawing, drawingErr := p.PNG()
	files := map[string][]byte{"report.json": report, "trace.csv": r.Trace(), "run.png": drawing}
	return files, errors.Join(reportErr, drawingErr)
}

func (d *Delivery) summary() string {
	const maxListed = 14
	rooms := strings.Join(d.Delivered[:min(len(d.Delivered), maxListed)], ", ")
	if len(d.Delivered) > maxListed {
		rooms += ", …"
	}
	return fmt.Sprintf("%s; lift rides %d", cmp.Or(rooms, "none"), d.LiftRides)
}
