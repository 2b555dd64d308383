package dispatcher

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/sim/site"
)

// BenchmarkAssign gives 200 orders to 20 robots in grand_hotel, with no travel time known yet.
func BenchmarkAssign(b *testing.B) {
	const radius, robots, orders = 0.25, 20, 200
	hotel, err := site.LoadBuilding("grand_hotel", radius, nil)
	if err != nil {
		b.Fatal(err)
	}
	g := building.Drivable(hotel, radius, space.DefaultMargins())
	random := rand.New(rand.NewPCG(1, 1))
	a := auction{limit: orders / robots}
	for range robots {
		a.starts = append(a.starts, g.Rooms[random.IntN(len(g.Rooms))].Spot)
		a.robots = append(a.robots, order.Errands{Service: 10, Capacity: 4})
	}
	for range orders {
		a.jobs = append(a.jobs, courier.Terms{Size: 1}.Job(1+random.IntN(len(g.Rooms)), 1+random.IntN(len(g.Rooms)), false, 0))
	}
	for b.Loop() {
		chosen := a.run(g, building.Pace{Speed: 0.55, Storey: 3, Waits: []float64{30, 30}}, map[building.Spot][]float64{})
		if slices.Contains(chosen, order.Unassigned) {
			b.Fatal("an order has no robot")
		}
	}
	if each := b.Elapsed() / time.Duration(b.N); each > time.Second {
		b.Errorf("it takes %v, and the target is a second", each)
	}
}
