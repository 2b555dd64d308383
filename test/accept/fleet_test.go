//go:build accept

package accept_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
)

// writeDay returns a file of orders that come at random over some seconds. One in four takes two compartments.
func writeDay(t *testing.T, seed, orders int, span float64, from, to []string) string {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	text := []byte("time,from,to,size\n")
	for range orders {
		pickUp, room := from[random.IntN(len(from))], to[random.IntN(len(to))]
		text = fmt.Appendf(text, "%.0f,%s,%s,%d\n", span*random.Float64(), pickUp, room, 1+random.IntN(4)/3)
	}
	path := filepath.Join(t.TempDir(), "day.csv")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// grandDay has two pick-up places on the ground floor of grand_hotel, and orders for all the floors above.
func grandDay(t *testing.T, seed, orders int, span float64) string {
	t.Helper()
	var rooms []string
	for i := range 180 {
		rooms = append(rooms, fmt.Sprintf("%d%02d", 2+i/20, 1+i%20))
	}
	return writeDay(t, seed, orders, span, []string{"109", "109", "112"}, rooms)
}

func serveDay(t *testing.T, world, day string, robots, seed int) run.Report {
	t.Helper()
	r, _, _ := simulate(t, "deliver", world, seed, "--orders", day, "--robots", fmt.Sprint(robots), "--sensors", "realistic")
	t.Logf("%s  %+v", r.Summary(), r.Robots)
	faults := len(r.Failed) + r.DeliveredTwice + r.Overfilled + r.RobotContacts + r.PeopleHit + r.SessionsHeld + r.DoorsHeld
	if !r.Done() || !r.Docked || faults > 0 || r.LowestBattery <= 0 || len(r.Delivered) != len(r.Orders) {
		t.Errorf("%+v", r.Conduct)
	}
	return r
}

// TestFleetDay has the orders of a day come within three hours, which keeps five robots busy.
func TestFleetDay(t *testing.T) {
	for i := range cmp.Or(*seedCount, 10) {
		seed := cmp.Or(*firstSeed, 101) + i
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			serveDay(t, "grand_hotel", grandDay(t, seed, 300, 3*3600), 5, seed)
		})
	}
}

// TestFleetRate compares the times in which the first orders of a backlog are delivered, so that no robot runs out of work.
func TestFleetRate(t *testing.T) {
	seed := cmp.Or(*firstSeed, 101)
	rate := func(robots, orders, counted int) float64 {
		r := serveDay(t, "grand_hotel", grandDay(t, seed, orders, 0), robots, seed)
		var times []float64
		for _, o := range r.Orders {
			times = append(times, o.Waited)
		}
		slices.Sort(times)
		return 3600 * float64(counted) / times[counted-1]
	}
	one, four := rate(1, 24, 16), rate(4, 96, 64)
	t.Logf("one robot delivers %.1f orders an hour, and four %.1f", one, four)
	expectAtMost(t, "three times one robot's rate over that of four", 3*one/four, 1)
}

func TestFleetRMF(t *testing.T) {
	dir := t.TempDir()
	execute(t, *wend, "world", "import", find(t, "rmf/hotel.building.yaml")[0], "--out", dir)
	rooms := []string{"lobby", "restaurant", "L2_room1", "L2_room15", "L2_master_suite", "L3_room1", "L3_room15", "L3_master_suite"}
	seed := cmp.Or(*firstSeed, 101)
	r := serveDay(t, filepath.Join(dir, "building.yaml"), writeDay(t, seed, 100, 3600, []string{"kitchen", "shop"}, rooms), 3, seed)
	t.Logf("doors passed %d, lift rides %d", r.DoorsPassed, r.LiftRides)
	if r.DoorsPassed == 0 || r.LiftRides == 0 {
		t.Error("want doors and lifts to be used")
	}
}
