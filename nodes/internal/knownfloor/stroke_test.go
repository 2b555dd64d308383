package knownfloor_test

import (
	"math"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/ros"
)

var (
	loop  = geom.Path{{}, {X: 4.6}, {X: 4.6, Y: 2}, {Y: 2}, {}}
	lanes = geom.Path{{}, {X: 3}, {X: 3, Y: 0.25}, {Y: 0.25}}
)

func TestAnotherNavigatorGetsDensePathsThatDoNotPassTheirEnds(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("client", ros.NodeOptions{})
	goals := knownfloor.NewGoals(n)
	for name, c := range map[string]struct {
		path  geom.Path
		parts int
	}{"a loop": {loop, 2}, "lanes": {lanes, 1}, "a spot": {geom.Path{{X: 1}}, 1}} {
		parts := goals.Follow(n, c.path)
		at, length := c.path[0], 0.0
		for _, goal := range parts {
			for _, p := range convert.Path(goal.Path) {
				if p.Dist(at) > 0.0501 || goal.ControllerID != "" {
					t.Fatalf("%s: a step from %v to %v, for the controller %q", name, at, p, goal.ControllerID)
				}
				length += p.Dist(at)
				at = p
			}
		}
		if len(parts) != c.parts || math.Abs(length-c.path.Length()) > 1e-6 {
			t.Errorf("%s: %d parts of %.2f m in all", name, len(parts), length)
		}
	}

	knownfloor.Offer(n)
	graph.Run(time.Second)
	if whole := goals.Follow(n, loop); len(whole) != 1 || whole[0].ControllerID != knownfloor.ID {
		t.Errorf("Wend's navigator gets %d goals", len(whole))
	}
}
