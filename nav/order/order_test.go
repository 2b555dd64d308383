package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func scatter(places int, seed uint64) Table {
	random, t := rand.New(rand.NewPCG(seed, 0)), make(Table, places)
	var xs, ys []float64
	for range places {
		xs, ys = append(xs, float64(random.IntN(30))), append(ys, float64(random.IntN(30)))
	}
	for i := range t {
		for j := range t {
			t[i] = append(t[i], math.Hypot(xs[i]-xs[j], ys[i]-ys[j]))
		}
	}
	return t
}

func bruteForce(t Table, tour []int, from int) float64 {
	least := t.Cost(tour)
	for i := from; i < len(tour)-1; i++ {
		tour[from], tour[i] = tour[i], tour[from]
		least = min(least, bruteForce(t, tour, from+1))
		tour[from], tour[i] = tour[i], tour[from]
	}
	return least
}

func TestBestEqualsBruteForce(t *testing.T) {
	for seed := range uint64(90) {
		table := scatter(2+int(seed%9), seed)
		given := table.Order(Given)
		for _, method := range Methods {
			if tour := table.Order(method); !slices.Equal(slices.Sorted(slices.Values(tour)), given) || tour[0] != 0 || tour[len(tour)-1] != len(tour)-1 {
				t.Fatalf("seed %d: %s gives %v", seed, method, tour)
			}
		}
		if got, want := table.Cost(table.Order(Best)), bruteForce(table, given, 1); math.Abs(got-want) > 1e-6 {
			t.Errorf("seed %d: got %g, want %g", seed, got, want)
		}
	}
}

func TestLocalSearchFindsTheOptimumOfFifteen(t *testing.T) {
	for seed := range uint64(10) {
		table := scatter(17, seed)
		if got, want := table.Cost(table.improve(table.Order(Given))), table.Cost(table.exact()); math.Abs(got-want) > 1e-6 {
			t.Errorf("seed %d: got %g, want %g", seed, got, want)
		}
	}
}

func TestNearestIsGreedy(t *testing.T) {
	at, table := []float64{0, 5, -2, 1, 1, 0}, make(Table, 6)
	for i := range at {
		for j := range at {
			table[i] = append(table[i], math.Abs(at[i]-at[j]))
		}
	}
	if got := table.Order(Nearest); !slices.Equal(got, []int{0, 3, 4, 2, 1, 5}) {
		t.Error(got)
	}
}

func TestCharges(t *testing.T) {
	// Out to 10 and 20, across the dock to -10 and -20, and back.
	legs := []Leg{{10, 0, 10}, {10, 10, 20}, {30, 20, 10}, {10, 10, 20}, {20, 20, 0}}
	for _, c := range []struct {
		left, full float64
		want       []int
		possible   bool
	}{{80, 80, nil, true}, {79, 79, []int{2}, true}, {39, 79, []int{0, 2}, true}, {-5, 80, []int{0}, true}, {39, 39, nil, false}} {
		if got, possible := Charges(legs, c.left, c.full, 5); !slices.Equal(got, c.want) || possible != c.possible {
			t.Errorf("%+v: got %v, %v", c, got, possible)
		}
	}
}
