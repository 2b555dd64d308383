package logodds

import (
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

func TestOnlyWhatAppearsOnTroddenFloorIsForgottenOutOfView(t *testing.T) {
	m := New(Defaults())
	insert(t, m, 10, origin, Beam{Direction: east, Range: 2, Hit: true})
	// From further back, the robot sees a visitor where it has been, and a post on floor that it has only seen.
	from := origin.Add(geom.Point{X: 0.1, Y: -1})
	visitor, post := origin.Add(geom.Point{X: 0.1}), origin.Add(geom.Point{X: 1})
	isThere := func(p geom.Point) bool { return m.Occupancy().At(p, grid.Unknown) == grid.Occupied }
	see := func(p geom.Point, times int) {
		insert(t, m, times, from, Beam{Direction: p.Sub(from).Unit(), Range: p.Dist(from) - 0.02, Hit: true})
	}
	see(post, 20)
	see(visitor, 2*visitorMemory)
	if !isThere(visitor) {
		t.Error("a visitor in view must stay")
	}
	insert(t, m, 2*visitorMemory, from, Beam{Direction: east, Range: 1, Hit: true})
	if isThere(visitor) || !isThere(post) {
		t.Errorf("out of view, the visitor is on the map: %v; the post: %v", isThere(visitor), isThere(post))
	}
	see(visitor, 3)
	if !isThere(visitor) {
		t.Error("three hits must bring it back")
	}
}
