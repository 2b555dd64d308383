package order

import (
	"cmp"
	"math"
	"slices"
)

// Unassigned stands for the robot of a job that none has room for.
const Unassigned = -1

// Assign shares jobs among robots, and returns the index of each job's robot. The most pressing job goes first, to the robot
// to whose waiting it adds least. No robot gets more than limit jobs in all, or one that is too large for it.
//
// Each robot's times must know the places of all the jobs.
func Assign(robots []Errands, jobs []Job, limit int) []int {
	robots = slices.Clone(robots)
	plans, costs := make([][]Visit, len(robots)), make([]float64, len(robots))
	for i, e := range robots {
		robots[i].Jobs = slices.Clone(e.Jobs)
		if len(e.Jobs) < limit {
			plans[i] = e.Order(Best)
			costs[i] = e.Cost(plans[i])
		}
	}
	all := Errands{Jobs: jobs}
	byPressure := all.indices()
	slices.SortStableFunc(byPressure, func(a, b int) int { return cmp.Compare(all.pressure(b), all.pressure(a)) })

	chosen := slices.Repeat([]int{Unassigned}, len(jobs))
	for _, job := range byPressure {
		var best []Visit
		least := math.Inf(1)
		for i, e := range robots {
			if len(e.Jobs) >= limit || jobs[job].Size > e.Capacity {
				continue
			}
			e.Jobs = append(e.Jobs, jobs[job])
			plan := e.insert(plans[i], len(e.Jobs)-1)
			if added := e.Cost(plan) - costs[i]; added < least {
				chosen[job], best, least = i, plan, added
			}
		}
		if i := chosen[job]; i != Unassigned {
			robots[i].Jobs = append(robots[i].Jobs, jobs[job])
			plans[i], costs[i] = best, costs[i]+least
		}
	}
	return chosen
}
