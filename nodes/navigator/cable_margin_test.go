package navigator

import (
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

func TestAWayPastACableLeadsOutOfACornerButNeverIn(t *testing.T) {
	wall := strings.Repeat("#", 62) + " "
	floor := &sense.Map{Raw: sketch.Fine(0.1, wall+strings.Repeat("#"+strings.Repeat(".", 60)+"# ", 14)+wall)}
	cable := geom.Point{X: 1.6, Y: 0.5}
	floor.Hazards = hazard.List{{Kind: wend_msgs.HazardCable, Point: cable, Radius: 0.75}}
	costmap := space.New(0.165, space.DefaultMargins()).On(floor.WithHazards(floor.Hazards))
	corner, room := geom.Point{X: 0.4, Y: 0.5}, geom.Point{X: 5, Y: 0.5}

	for robot, leastDistance := range map[geom.Point]float64{corner: 0.6, {X: 1.45, Y: 0.5}: 0.14} {
		way := wayPastCables(costmap, floor, nil, robot, room)
		isNearCable := func(p geom.Point) bool { return p.Dist(cable) < leastDistance }
		if len(way) == 0 || way.End().X < cable.X || !costmap.Fits(way.End()) || slices.ContainsFunc(way, isNearCable) {
			t.Errorf("from %v the way is %v; want it to pass the cable at %g m", robot, way, leastDistance)
		}
	}
	if way := wayPastCables(costmap, floor, nil, room, corner); way != nil {
		t.Errorf("a way leads into the corner: %v", way)
	}
}
