package order

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Aboard is the [Job.PickUp] of a job that the robot already carries.
	Aboard = -1

	// horizon is how many jobs are planned together. The rest follow one by one.
	horizon = 24
	// A job's weight grows by its first value every ageing seconds, so that none waits for ever.
	ageing = 600
	// Missing a deadline costs as much as waiting lateCost seconds more, and each second past it counts lateFactor times.
	lateCost   = 1800
	lateFactor = 5
	maxPasses  = 6
)

// Job is something to take from one place to another. The places are indices into [Errands.Times].
type Job struct {
	PickUp, DropOff int
	Size            int
	Weight          float64 // what a second of its waiting costs
	Waited          float64 // s until now
	Deadline        float64 // s from now; +Inf if there is none
}

func (j Job) urgency() float64 { return j.Weight * (1 + j.Waited/ageing) }

// cost returns that of an arrival, in seconds from now.
func (j Job) cost(arrival float64) float64 {
	if arrival > j.Deadline {
		arrival += lateCost + lateFactor*(arrival-max(j.Deadline, 0))
	}
	return j.urgency() * arrival
}

// Visit is one end of a job.
type Visit struct {
	Job   int
	Loads bool
}

// Errands is a pickup and delivery problem for one robot with a capacity.
type Errands struct {
	// Times holds the finite seconds between any two places. The robot is at the first.
	Times Table
	// Service is the seconds that each visit takes.
	Service float64
	// Capacity is what the robot holds when empty. No job may be larger.
	Capacity int
	// Jobs are in the order in which they came.
	Jobs []Job
}

// Order returns visits that do all jobs and never overfill the robot. [Best] seeks the least weighted waiting, by cheapest
// insertion and then by relocating jobs. [Nearest] goes to the nearest visit that fits, and [Given] does one job after another.
func (e Errands) Order(method string) []Visit {
	jobs := e.indices()
	takesRoom := func(job int) bool { return e.Jobs[job].PickUp == Aboard && e.Jobs[job].Size > 0 }
	slices.SortStableFunc(jobs, func(a, b int) int {
		switch {
		case takesRoom(a) && !takesRoom(b):
			return -1
		case takesRoom(b) && !takesRoom(a):
			return 1
		case method == Given:
			return 0
		}
		return cmp.Compare(e.pressure(b), e.pressure(a))
	})
	switch method {
	case Given:
		return e.oneByOne(jobs)
	case Nearest:
		return e.nearestFirst(e.oneByOne(jobs))
	}
	carried := len(slices.DeleteFunc(slices.Clone(jobs), func(job int) bool { return !takesRoom(job) }))
	planned := min(len(jobs), max(horizon, carried))
	return append(e.improve(e.oneByOne(jobs[:carried]), jobs[:planned]), e.oneByOne(jobs[planned:])...)
}

func (e Errands) indices() []int {
	jobs := make([]int, len(e.Jobs))
	for i := range jobs {
		jobs[i] = i
	}
	return jobs
}

// pressure is what it costs to put a job off for half an hour.
func (e Errands) pressure(job int) float64 { return e.Jobs[job].cost(lateCost) - e.Jobs[job].cost(0) }

func (e Errands) oneByOne(jobs []int) (visits []Visit) {
	for _, job := range jobs {
		if e.Jobs[job].PickUp != Aboard {
			visits = append(visits, Visit{Job: job, Loads: true})
		}
		visits = append(visits, Visit{Job: job})
	}
	return visits
}

func (e Errands) place(v Visit) int {
	if v.Loads {
		return e.Jobs[v.Job].PickUp
	}
	return e.Jobs[v.Job].DropOff
}

// change returns by how much a visit changes the load.
func (e Errands) change(v Visit) int {
	if v.Loads {
		return e.Jobs[v.Job].Size
	}
	return -e.Jobs[v.Job].Size
}

func (e Errands) initialLoad() (load int) {
	for _, job := range e.Jobs {
		if job.PickUp == Aboard {
			load += job.Size
		}
	}
	return load
}

// Cost returns the weighted waiting of the jobs that some visits do. It is +Inf if they overfill the robot.
func (e Errands) Cost(visits []Visit) float64 { return e.cost(visits, e.initialLoad(), math.Inf(1)) }

// cost gives up, with +Inf, once it is past a bound.
func (e Errands) cost(visits []Visit, load int, bound float64) (sum float64) {
	at, elapsed := 0, 0.0
	for _, v := range visits {
		next := e.place(v)
		elapsed += e.Times[at][next]
		load += e.change(v)
		if !v.Loads {
			sum += e.Jobs[v.Job].cost(elapsed)
		}
		if v.Loads && load > e.Capacity || sum > bound {
			return math.Inf(1)
		}
		at = next
		elapsed += e.Service
	}
	return sum
}

// improve moves each of some jobs to its cheapest place among the visits, or adds it there, until that no longer helps.
func (e Errands) improve(visits []Visit, jobs []int) []Visit {
	least := math.Inf(1)
	for range maxPasses {
		for _, job := range jobs {
			others := slices.DeleteFunc(visits, func(v Visit) bool { return v.Job == job })
			visits = e.insert(others, job)
		}
		cost := e.Cost(visits)
		if cost > least*(1-epsilon) {
			break
		}
		least = cost
	}
	return visits
}

// insert returns new visits with a job at its cheapest place.
func (e Errands) insert(visits []Visit, job int) (best []Visit) {
	load, least := e.initialLoad(), math.Inf(1)
	var trial []Visit
	for dropOff := len(visits); dropOff >= 0; dropOff-- {
		for pickUp := dropOff; pickUp >= 0; pickUp-- {
			trial = slices.Insert(append(trial[:0], visits...), dropOff, Visit{Job: job})
			if e.Jobs[job].PickUp != Aboard {
				trial = slices.Insert(trial, pickUp, Visit{Job: job, Loads: true})
			}
			cost := e.cost(trial, load, least)
			if best == nil || cost < least {
				best, least = slices.Clone(trial), cost
			}
			if e.Jobs[job].PickUp == Aboard {
				break
			}
		}
	}
	return best
}

func (e Errands) nearestFirst(left []Visit) (visits []Visit) {
	at, load := 0, e.initialLoad()
	loaded := map[int]bool{}
	for len(left) > 0 {
		nearest, least := 0, math.Inf(1)
		for i, v := range left {
			possible := v.Loads && load+e.change(v) <= e.Capacity || !v.Loads && (loaded[v.Job] || e.Jobs[v.Job].PickUp == Aboard)
			if seconds := e.Times[at][e.place(v)]; possible && seconds < least-epsilon {
				nearest, least = i, seconds
			}
		}
		v := left[nearest]
		visits, left = append(visits, v), slices.Delete(left, nearest, nearest+1)
		at, load, loaded[v.Job] = e.place(v), load+e.change(v), true
	}
	return visits
}
