package run

// This file runs several couriers, and adds up what they do.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/score"
	"github.com/wend-robotics/wend/stack"
)

func (r *Run) startFleet(c stack.Config, seed uint64, others []Node) error {
	if len(others) > 0 {
		return errors.New("robots: a fleet takes neither Python classes nor nodes of your own")
	}
	f, err := stack.StartFleet(r.Graph, c)
	if err != nil {
		return err
	}
	r.Fleet = f
	r.Recorder = NewFleetRecorder(f, seed)
	r.dispatcher = f.Dispatcher.FullName()
	for _, recorder := range r.crew {
		opts := recorder.Config.Options
		n, err := r.Graph.NewNode("operator", ros.NodeOptions{Namespace: opts.Namespace, Remap: opts.Remap})
		if err != nil {
			return err
		}
		r.Operator = cmp.Or(r.Operator, n)
		recorder.Listen(n)
	}
	return r.CheckParameters()
}

// NewFleetRecorder gives each robot a recorder, and returns the first, which speaks for them all.
func NewFleetRecorder(f *stack.Fleet, seed uint64) *Recorder {
	var lead *Recorder
	for _, s := range f.Robots {
		recorder := NewRecorder(s, seed)
		lead = cmp.Or(lead, recorder)
		recorder.lead, recorder.orders = lead, lead.orders
		lead.crew = append(lead.crew, recorder)
	}
	lead.isDay = true
	return lead
}

// ListenLive is [Recorder.Listen] on the simulator of each robot.
func (r *Recorder) ListenLive() {
	for _, each := range r.everyone() {
		each.Nodes[0].Post(func() { each.Listen(each.Nodes[0]) })
	}
}

// everyone returns the recorders of all robots.
func (r *Recorder) everyone() []*Recorder {
	if r.crew == nil {
		return []*Recorder{r}
	}
	return r.crew
}

// RobotReport is one robot's share of a fleet's work.
type RobotReport struct {
	Name          string  `json:"name"`
	Delivered     int     `json:"delivered"`
	Distance      float64 `json:"distance_m"`
	Energy        float64 `json:"energy_wh"`
	LowestBattery float64 `json:"lowest_battery"`
	DockedTime    float64 `json:"docked_time_s"`
	// GaveWay is the time for which it waited for other robots, in all and at most at once.
	GaveWay        float64 `json:"gave_way_s"`
	LongestGaveWay float64 `json:"longest_gave_way_s"`
}

// noteGivingWay takes the robot's state, each time that it is published.
func (r *Recorder) noteGivingWay(state string) {
	r.givingWay.set(state == wend_msgs.DeliveryStatusGivingWay, r.Truth.State().Time)
}

// addCrew turns the report of a fleet's first robot into that of them all.
func (r *Recorder) addCrew(report *Report) {
	var squares, samples float64
	for i, each := range r.crew {
		totals, h := each.Truth.Totals(), each.Truth.House()
		own := RobotReport{
			Name: each.Config.Options.Namespace, Delivered: len(h.Delivered), Distance: round(score.Distance(each.Truth.Trace())),
			Energy: round(totals.Energy), LowestBattery: round(totals.LowestBattery), DockedTime: round(totals.DockedTime),
		}
		for span := range slices.Chunk(append(slices.Clone(each.givingWay), report.SimTime), 2) {
			own.GaveWay = round(own.GaveWay + span[len(span)-1] - span[0])
			own.LongestGaveWay = round(max(own.LongestGaveWay, span[len(span)-1]-span[0]))
		}
		report.Robots = append(report.Robots, own)
		squares, samples = squares+each.squaredErrorSum, samples+each.poseSamples
		if i == 0 {
			continue
		}
		report.Distance, report.Energy = round(report.Distance+own.Distance), round(report.Energy+own.Energy)
		report.LowestBattery, report.DockedTime = min(report.LowestBattery, own.LowestBattery), min(report.DockedTime, own.DockedTime)
		report.Contacts += totals.Contacts
		report.DeepestContact = round(max(report.DeepestContact, totals.DeepestContact))
		report.MovedIntoWalkers += totals.MovedIntoWalkers
		report.WalkedInto += totals.WalkedInto
		report.Docked = report.Docked && each.Truth.State().Docked
		report.Home = report.Docked
		report.Warnings = append(report.Warnings, slices.DeleteFunc(each.warnings.messages(), func(w string) bool {
			return slices.Contains(report.Warnings, w)
		})...)
		report.Conduct = report.Add(h.Conduct)
	}
	report.PoseError = round(math.Sqrt(squares / max(samples, 1)))
}

// shares says how many orders each robot has delivered.
func (d *Delivery) shares() string {
	var counts []string
	for _, robot := range d.Robots {
		counts = append(counts, strconv.Itoa(robot.Delivered))
	}
	return fmt.Sprintf("%d robots delivered %s", len(d.Robots), strings.Join(counts, ", "))
}
