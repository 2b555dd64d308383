package order_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/nav/order"
)

// corridor returns errands along a line, on which place i is i seconds from the start.
func corridor(places, capacity int, jobs ...order.Job) order.Errands {
	e := order.Errands{Service: 1, Capacity: capacity, Jobs: jobs}
	for i := range places {
		e.Times = append(e.Times, nil)
		for j := range places {
			e.Times[i] = append(e.Times[i], math.Abs(float64(i-j)))
		}
	}
	return e
}

func job(pickUp, dropOff int) order.Job {
	return order.Job{PickUp: pickUp, DropOff: dropOff, Size: 1, Weight: 1, Deadline: math.Inf(1)}
}

func randomErrands(random *rand.Rand, jobs int) order.Errands {
	const places = 60
	e := corridor(places, 1+random.IntN(4))
	free := e.Capacity
	for range jobs {
		j := job(random.IntN(places), random.IntN(places))
		j.Size, j.Waited = 1+random.IntN(e.Capacity), 600*random.Float64()
		if j.Size <= free && random.IntN(3) == 0 {
			j.PickUp, free = order.Aboard, free-j.Size
		}
		e.Jobs = append(e.Jobs, j)
	}
	return e
}

func TestEveryMethodDoesEachJobWithinTheCapacity(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		e := randomErrands(random, random.IntN(30))
		for _, method := range order.Methods {
			visits := e.Order(method)
			want := 0
			for i, j := range e.Jobs {
				loads, unloads := slices.Index(visits, order.Visit{Job: i, Loads: true}), slices.Index(visits, order.Visit{Job: i})
				if unloads <= loads || (loads < 0) != (j.PickUp == order.Aboard) {
					t.Fatalf("%s: job %d is loaded at %d and unloaded at %d", method, i, loads, unloads)
				}
				want += 1 + min(loads+1, 1)
			}
			if len(visits) != want || math.IsInf(e.Cost(visits), 1) {
				t.Fatalf("%s: %v for %+v in a robot of %d", method, visits, e.Jobs, e.Capacity)
			}
		}
	}
}

// optimum tries every sequence of the visits that are left.
func optimum(e order.Errands, done, left []order.Visit) float64 {
	if len(left) == 0 {
		return e.Cost(done)
	}
	least := math.Inf(1)
	for i, v := range left {
		if v.Loads || !slices.Contains(left, order.Visit{Job: v.Job, Loads: true}) {
			least = min(least, optimum(e, append(done, v), slices.Delete(slices.Clone(left), i, i+1)))
		}
	}
	return least
}

func TestBestErrandsAreNearTheOptimum(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var found, least float64
	for range 100 {
		e := randomErrands(random, 4)
		found += e.Cost(e.Order(order.Best))
		least += optimum(e, nil, e.Order(order.Given))
	}
	if found > 1.02*least {
		t.Errorf("%.3f times the optimum", found/least)
	}
}

func TestPriorityAgeAndDeadlineComeFirst(t *testing.T) {
	for name, change := range map[string]func(*order.Job){
		"priority": func(j *order.Job) { j.Weight = 9 },
		"age":      func(j *order.Job) { j.Waited = 7200 },
		"deadline": func(j *order.Job) { j.Deadline = 55 },
	} {
		e := corridor(51, 1, job(0, 10), job(0, 50))
		if first := e.Order(order.Best)[0].Job; first != 0 {
			t.Fatal("the short job should come first")
		}
		change(&e.Jobs[1])
		if first := e.Order(order.Best)[0].Job; first != 1 {
			t.Errorf("%s: the long job should come first", name)
		}
	}
}

func BenchmarkErrands(b *testing.B) {
	e := randomErrands(rand.New(rand.NewPCG(3, 3)), 200)
	for b.Loop() {
		e.Order(order.Best)
	}
}

func TestJobsGoToTheRobotThatAddsLeastWaiting(t *testing.T) {
	near, far, small := corridor(60, 2), corridor(60, 2), corridor(60, 1)
	far.Times[0] = far.Times[50]
	large := job(2, 8)
	large.Size = 3
	got := order.Assign([]order.Errands{near, far, small}, []order.Job{job(48, 55), job(1, 20), job(49, 56), large, job(47, 57)}, 2)
	if want := []int{1, 0, 1, order.Unassigned, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
