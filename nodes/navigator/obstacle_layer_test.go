package navigator

import (
	"math"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

func TestAMarkKeepsItsOriginToTheEnd(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("navigator", ros.NodeOptions{})
	o := newObstacleLayer(n, sense.NewLocator(n, convert.DefaultFrames()), &params{Body: drive.Vacuum(), ObstacleMemory: 5})
	o.floor.Occupancy = sketch.Map(1, "... ...")
	bump, pane := geom.Point{X: 0.5, Y: 0.5}, geom.Point{X: 2.5, Y: 0.5}
	o.mark(pane, fromGlass, glassLifetime)
	graph.Run(glassLifetime - contactLifetime)
	o.markContact(bump)
	o.mark(bump, fromScan, o.scanLifetime)
	graph.Run(contactLifetime - time.Second)

	if !o.hasContactNear(bump, 0.1) || !math.IsInf(o.distanceToUnmapped(bump), 1) {
		t.Error("an old bump counts as something that the lidar sees")
	}
	o.clearGlass()
	if left := o.markedPoints(); len(left) != 1 || left[0] != bump {
		t.Errorf("without the glass, %v is left", left)
	}
}

func TestAContactGoesWithItsHazard(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, _ := graph.NewNode("navigator", ros.NodeOptions{})
	o := newObstacleLayer(n, sense.NewLocator(n, convert.DefaultFrames()), &params{Body: drive.Vacuum()})
	ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()).Publish(convert.GridMsg(n, sketch.Map(1, "... ...")))
	hazards := ros.Advertise[*wend_msgs.Hazards](n, "hazards", ros.LatchedQoS())
	box := hazard.Hazard{Kind: wend_msgs.HazardBump, Point: geom.Point{X: 0.5, Y: 0.5}}
	step := hazard.Hazard{Kind: wend_msgs.HazardBump, Point: geom.Point{X: 2.5, Y: 0.5}}
	hazards.Publish(convert.HazardsMsg(n, convert.MapFrame, box, step))
	graph.Run(time.Second)
	o.markContact(box.Point)
	o.markContact(step.Point)

	hazards.Publish(convert.HazardsMsg(n, convert.MapFrame, step))
	graph.Run(time.Second)
	if left := o.markedPoints(); len(left) != 1 || left[0] != step.Point {
		t.Errorf("with the box forgotten, %v is left", left)
	}
}
