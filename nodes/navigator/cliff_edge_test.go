package navigator

import (
	"math"
	"testing"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

func TestABackUpEndsShortOfAKnownDrop(t *testing.T) {
	const radius = 0.17
	for name, c := range map[string]struct {
		kind  string
		robot geom.Pose
		ends  bool
	}{
		"the drop is close behind":     {wend_msgs.HazardCliff, geom.NewPose(-0.18, 0, math.Pi), true},
		"it is behind, at a slant":     {wend_msgs.HazardCliff, geom.NewPose(-0.13, -0.03, -2.4), true},
		"it is far behind":             {wend_msgs.HazardCliff, geom.NewPose(-0.3, 0, math.Pi), false},
		"it is ahead":                  {wend_msgs.HazardCliff, geom.NewPose(-0.13, 0, 0), false},
		"it runs along the side":       {wend_msgs.HazardCliff, geom.NewPose(-0.14, 0.04, math.Pi/2), false},
		"what is behind is only a box": {wend_msgs.HazardBump, geom.NewPose(-0.18, 0, math.Pi), false},
	} {
		var edge hazard.List
		for _, y := range []float64{-0.08, 0, 0.08} {
			edge = append(edge, hazard.Hazard{Kind: c.kind, Point: geom.Point{Y: y}})
		}
		if backsTowardDrop(c.robot, edge, radius) != c.ends {
			t.Errorf("%s: want %v", name, c.ends)
		}
	}
}
