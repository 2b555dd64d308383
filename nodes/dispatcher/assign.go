package dispatcher

import (
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
)

const (
	assignPeriod = 500 * time.Millisecond
	// A robot gets up to loadsAhead times as many orders as it has compartments, so that it can choose which to take together.
	loadsAhead = 2
	// unreachable stands for the seconds of a way that does not exist.
	unreachable = 1e6
)

func (d *dispatcher) keepAssigning(t *ros.Task) {
	for t.Sleep(assignPeriod) == nil {
		if d.node.Now() >= listeningTime {
			d.assign(t)
		}
	}
}

// auction is a snapshot from which robots are chosen in the background.
type auction struct {
	names  []string
	starts []building.Spot
	robots []order.Errands
	ids    []string
	jobs   []order.Job
	limit  int
}

func (d *dispatcher) assign(t *ros.Task) {
	a := d.newAuction()
	if len(a.jobs) == 0 || len(a.robots) == 0 {
		return
	}
	pace := building.Pace{Speed: d.Estimate.Speed, Storey: d.Estimate.Storey}
	pace.Waits = slices.Repeat([]float64{d.Estimate.LiftWait}, len(d.graph.Lifts))
	var chosen []int
	if t.Compute(func() { chosen = a.run(d.graph, pace, d.times) }) != nil {
		return
	}
	d.updateEach(func(e *entry) {
		if i := slices.Index(a.ids, e.ID); i >= 0 && chosen[i] != order.Unassigned {
			// An order without a pick-up place counts as on board at once.
			e.Robot, e.Committed = a.names[chosen[i]], e.PickUp == ""
		}
	})
	d.dispatch()
}

func (d *dispatcher) newAuction() auction {
	a := auction{limit: loadsAhead * d.Compartments}
	jobsOf := map[string][]order.Job{}
	for _, e := range d.book.Open {
		job := d.jobOf(e)
		jobsOf[e.Robot] = append(jobsOf[e.Robot], job)
		if e.Robot == "" {
			a.ids = append(a.ids, e.ID)
		}
	}
	a.jobs = jobsOf[""]
	for _, r := range d.present() {
		floor := d.graph.Floor(r.Floor)
		if r.Available && floor >= 0 && d.hasDock(r.Name) && len(jobsOf[r.Name]) < a.limit {
			a.names = append(a.names, r.Name)
			a.starts = append(a.starts, building.Spot{Floor: floor, Pose: convert.Pose(r.Pose)})
			a.robots = append(a.robots, order.Errands{Service: d.Estimate.HandOver, Capacity: int(r.Compartments), Jobs: jobsOf[r.Name]})
		}
	}
	return a
}

// jobOf returns what is left of an order. Its places are one more than the indices of its rooms.
// A room that the building has lost counts as the first, and the robot fails that order.
func (d *dispatcher) jobOf(e entry) order.Job {
	place := func(name string) int {
		return 1 + max(0, slices.IndexFunc(d.graph.Rooms, func(r building.Room) bool { return r.Name == name }))
	}
	now := d.node.ROSTime()
	switch {
	case e.State == wend_msgs.OrderReturning || e.State == wend_msgs.OrderUnloading:
		return e.Job(order.Aboard, place(e.PickUp), true, now)
	case e.PickUp != "" && (e.State == wend_msgs.OrderQueued || e.State == wend_msgs.OrderFetching || e.State == wend_msgs.OrderLoading):
		return e.Job(place(e.PickUp), place(e.Room), false, now)
	}
	return e.Job(order.Aboard, place(e.Room), false, now)
}

// run returns the robot for each job. It adds to the cache of the times from rooms.
func (a auction) run(g *building.Graph, pace building.Pace, cache map[building.Spot][]float64) []int {
	var rooms []building.Spot
	for _, room := range g.Rooms {
		rooms = append(rooms, room.Spot)
	}
	timesFrom := func(from building.Spot) []float64 {
		row := append([]float64{unreachable}, g.Times(from, rooms, pace)...)
		for i := range row {
			row[i] = math.Min(row[i], unreachable)
		}
		return row
	}
	jobs := slices.Clone(a.jobs)
	for _, robot := range a.robots {
		jobs = append(jobs, robot.Jobs...)
	}
	table := make(order.Table, 1+len(rooms))
	for _, job := range jobs {
		for _, place := range []int{job.PickUp, job.DropOff} {
			if place == order.Aboard {
				continue
			}
			if cache[rooms[place-1]] == nil {
				cache[rooms[place-1]] = timesFrom(rooms[place-1])
			}
			table[place] = cache[rooms[place-1]]
		}
	}
	for i := range a.robots {
		a.robots[i].Times = slices.Clone(table)
		a.robots[i].Times[0] = timesFrom(a.starts[i])
	}
	return order.Assign(a.robots, a.jobs, a.limit)
}
