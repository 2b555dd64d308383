package dashboard

// This file stops and pauses a whole fleet. A request succeeds only if every robot that it is for has confirmed it.

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

func (m *member) stopped() bool { return m.control.State == wend_msgs.ControlStopped }

func (d *Dashboard) onMemberControl(m *member, c *wend_msgs.Control) {
	wasStopped := m.stopped()
	m.control = *c
	m.owesStop = m.owesStop && !m.stopped()
	if wasStopped && !m.stopped() && !m.owesStop {
		d.fleet.stopping = false // The release may have come from another robot's page.
	}
	d.showRobots()
	d.showControl()
}

// repeatFleetStop reaches a robot that was out of reach at the stop, once it is back.
func (d *Dashboard) repeatFleetStop() {
	for _, m := range d.fleet.members {
		if m.owesStop {
			m.stops.Publish(&std_msgs.Bool{Data: true})
		}
	}
}

// setFleetStop never repeats a release, which could undo a later stop.
func (d *Dashboard) setFleetStop(t *ros.Task, on bool) error {
	d.fleet.stopping = on
	robots := d.fleet.all()
	for _, m := range robots {
		m.owesStop = on && (!m.stopped() || d.isSilent(m))
		m.stops.Publish(&std_msgs.Bool{Data: on})
	}
	missing := d.unconfirmed(t, robots, func(m *member) bool { return m.stopped() == on })
	switch {
	case missing == "":
		return nil
	case on:
		return httpError{http.StatusGatewayTimeout, missing + " did not confirm the stop, and may still move; it is sent again every second"}
	}
	return httpError{http.StatusGatewayTimeout, missing + " did not confirm the release, and may still be stopped"}
}

// unconfirmed waits for the robots that are heard, and names those that are silent or not done.
func (d *Dashboard) unconfirmed(t *ros.Task, robots []*member, done func(*member) bool) string {
	d.awaitControl(t, func() bool {
		return !slices.ContainsFunc(robots, func(m *member) bool { return !d.isSilent(m) && !done(m) })
	})
	var names []string
	for _, m := range robots {
		if d.isSilent(m) || !done(m) {
			names = append(names, shortName(m.name))
		}
	}
	return strings.Join(names, ", ")
}

// holdFleet pauses or resumes the robot of a name, or all if that is empty.
func (d *Dashboard) holdFleet(t *ros.Task, verb, name string) error {
	robots, err := d.addressed(name)
	if err != nil {
		return err
	}
	d.cancelGoalOf(robots)
	d.refreshGraph()
	answered := map[*member]bool{}
	var refusals []string
	for _, m := range robots {
		// A call would wait for a robot that is away, and set it going when nobody expects that.
		if d.isSilent(m) || !d.isServed(m.triggers[verb].name) {
			continue
		}
		m.triggers[verb].client.Call(&std_srvs.TriggerRequest{}).Then(func(r *std_srvs.TriggerResponse, err error) {
			answered[m] = err == nil
			if err == nil && !r.Success {
				refusals = append(refusals, shortName(m.name)+": "+r.Message)
			}
			d.showControl()
		})
	}
	missing := d.unconfirmed(t, robots, func(m *member) bool { return answered[m] })
	slices.Sort(refusals)
	switch {
	case missing != "":
		return httpError{http.StatusGatewayTimeout, strings.Join(append(refusals, fmt.Sprintf("%s did not confirm the %s", missing, verb)), "; ")}
	case len(refusals) > 0:
		return httpError{http.StatusConflict, strings.Join(refusals, "; ")}
	}
	return nil
}

// addressed returns the robot of a name, or the whole fleet if that is empty.
func (d *Dashboard) addressed(name string) ([]*member, error) {
	if name == "" {
		return d.fleet.all(), nil
	}
	m, err := d.robotNamed(name)
	return []*member{m}, err
}

// cancelGoalOf ends a viewer's navigation goal if its robot, which is the dashboard's own, is among some.
func (d *Dashboard) cancelGoalOf(robots []*member) {
	if slices.Contains(robots, d.fleet.members[d.namespace()]) {
		d.cancelGoal()
	}
}
