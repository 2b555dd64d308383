package run

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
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
	DoorsHeld    int       `json:"doors_held,omitzero"`
	Waiting
	Overfilled     int           `json:"overfilled"`
	DeliveredTwice int           `json:"delivered_twice"`
	Orders         []OrderReport `json:"orders"`
	Robots         []RobotReport `json:"robots,omitempty"`

	ordered []string
}

// Failure is an order that was not served.
type Failure struct {
	Room   string `json:"room"`
	Reason string `json:"reason"`
}

// onDeliveryStatus presents a delivery round as a mission, whose progress is the share of closed orders.
func (r *Recorder) onDeliveryStatus(m *wend_msgs.DeliveryStatus) {
	if m.Recharges < r.round.Recharges {
		r.earlierRecharges += r.round.Recharges
	}
	r.round = *m
	r.job = Deliver
	r.noteGivingWay(m.State)
	r.orders.update(m.Orders, r.Config.Options.Namespace, r.Truth.State().Time)
	lead := cmp.Or(r.lead, r)
	ended, _ := r.orders.count()
	status := wend_msgs.MissionStatus{State: m.State, Job: Deliver, Outcome: m.Outcome, Message: m.Message, Recharges: m.Recharges}
	if lead.isDay {
		status = lead.dayStatus()
	}
	status.Progress = float32(ended) / float32(max(len(r.orders.all), 1))
	lead.status = status
}

// awaitsOrders reports whether the robot has nothing to do until the next order of a day.
func (r *Recorder) awaitsOrders() bool {
	_, open := r.orders.count()
	return r.isDay && open == 0 && r.round.State == wend_msgs.DeliveryStatusIdle
}

func (r *Recorder) evaluateDelivery(report Report) *Result {
	h := r.Truth.House()
	trace := r.Truth.Trace()
	report.Job = Deliver
	report.World = h.Name
	report.Delivery = &Delivery{Conduct: h.Conduct, Failed: []Failure{}}
	report.Distance = round(score.Distance(trace))
	if r.crew != nil {
		r.addCrew(&report)
	}
	report.LongestInDoorway = round(report.LongestInDoorway)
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
	report.LongestInDoor = round(report.LongestInDoor)
	for _, d := range h.Doors {
		if d.Requested {
			report.DoorsHeld++
		}
	}
	handedOver := map[string][]float64{}
	for _, each := range r.everyone() {
		cargo := each.Truth.House().Cargo
		report.Overfilled += cargo.Overfilled
		for id, times := range cargo.HandedOver {
			handedOver[id] = append(handedOver[id], times...)
		}
	}
	report.Orders, report.Waiting = r.orders.judge(handedOver)
	for _, o := range report.Orders {
		if len(handedOver[o.ID]) > 1 {
			report.DeliveredTwice++
		}
		if o.State != wend_msgs.OrderCanceled {
			report.ordered = append(report.ordered, o.To)
		}
		if o.State != wend_msgs.OrderCanceled && o.State != wend_msgs.OrderDelivered {
			report.Failed = append(report.Failed, Failure{o.To, cmp.Or(o.Message, "the round ended first")})
		}
	}
	return &Result{Report: report, recorder: r, site: h.Site, states: trace}
}

func (r *Result) encodeDelivery() (map[string][]byte, error) {
	p := picture.Round{
		Title: filepath.Base(r.World) + ": " + r.Outcome, Caption: r.Headline(),
		Building: &r.site.Building, Ordered: r.ordered, Delivered: r.Delivered,
	}
	for _, trace := range r.traces() {
		var track []building.Spot
		for _, s := range trace {
			track = append(track, building.Spot{Floor: s.Floor, Pose: s.Pose})
		}
		p.Tracks = append(p.Tracks, track)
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
