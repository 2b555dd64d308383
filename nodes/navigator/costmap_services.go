package navigator

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

// costmapServices serves the services of Nav2's two costmaps. Wend has one, so the local costmap is a window of it.
type costmapServices struct {
	*navigator
	sources *observationSources
}

func (c *costmapServices) serve() {
	for _, costmap := range []string{"global_costmap", "local_costmap"} {
		clearing := func(how string) string { return costmap + "/clear_" + how + "_" + costmap }
		ros.Serve(c.node, clearing("entirely"), nav2_msgs.ClearEntireCostmap, c.clearEntirely)
		ros.Serve(c.node, clearing("around"), nav2_msgs.ClearCostmapAroundRobot, c.clearAroundRobot)
		ros.Serve(c.node, clearing("around_pose"), nav2_msgs.ClearCostmapAroundPose, c.clearAroundPose)
		ros.Serve(c.node, clearing("except"), nav2_msgs.ClearCostmapExceptRegion, c.clearExceptRegion)
		ros.Serve(c.node, costmap+"/get_cost_"+costmap, nav2_msgs.GetCost, c.getCost)
	}
	// BasicNavigator calls these by names that Nav2's own costmaps do not have.
	ros.Serve(c.node, "global_costmap/clear_costmap_around_pose", nav2_msgs.ClearCostmapAroundPose, c.clearAroundPose)
	ros.Serve(c.node, "local_costmap/clear_costmap_around_robot", nav2_msgs.ClearCostmapAroundRobot, c.clearAroundRobot)
	ros.Serve(c.node, "local_costmap/clear_costmap_around_pose", nav2_msgs.ClearCostmapAroundPose, c.clearAroundPose)
	ros.Serve(c.node, "local_costmap/clear_costmap_except_region", nav2_msgs.ClearCostmapExceptRegion, c.clearExceptRegion)
	ros.Serve(c.node, "global_costmap/get_costmap", nav2_msgs.GetCostmap, c.getGlobal)
	ros.Serve(c.node, "local_costmap/get_costmap", nav2_msgs.GetCostmap, c.getLocal)
}

func (c *costmapServices) clearEntirely(*nav2_msgs.ClearEntireCostmapRequest) *nav2_msgs.ClearEntireCostmapResponse {
	c.obstacles.clear()
	c.sources.forget(func(geom.Point) bool { return true })
	return &nav2_msgs.ClearEntireCostmapResponse{}
}

func (c *costmapServices) clearAroundRobot(r *nav2_msgs.ClearCostmapAroundRobotRequest) *nav2_msgs.ClearCostmapAroundRobotResponse {
	robot, err := c.locator.Pose()
	c.clearSquare(robot.Point, err, float64(r.ResetDistance), true)
	return &nav2_msgs.ClearCostmapAroundRobotResponse{}
}

func (c *costmapServices) clearAroundPose(r *nav2_msgs.ClearCostmapAroundPoseRequest) *nav2_msgs.ClearCostmapAroundPoseResponse {
	centre, err := c.locator.OnMap(r.Pose.Header.FrameID, r.Pose.Pose)
	c.clearSquare(centre.Point, err, r.ResetDistance, true)
	return &nav2_msgs.ClearCostmapAroundPoseResponse{}
}

func (c *costmapServices) clearExceptRegion(r *nav2_msgs.ClearCostmapExceptRegionRequest) *nav2_msgs.ClearCostmapExceptRegionResponse {
	robot, err := c.locator.Pose()
	c.clearSquare(robot.Point, err, float64(r.ResetDistance), false)
	return &nav2_msgs.ClearCostmapExceptRegionResponse{}
}

// clearSquare drops the marks inside a square, or those outside it. The responses cannot carry an error, so that is logged.
func (c *costmapServices) clearSquare(centre geom.Point, noCentre error, side float64, inside bool) {
	if noCentre != nil {
		c.node.Log().Warn("the costmap was not cleared: " + noCentre.Error())
		return
	}
	if !(side >= 0) || math.IsNaN(centre.Len()) {
		c.node.Log().Warn("the costmap was not cleared: reset_distance is negative, or the request has a NaN")
		return
	}
	chosen := func(p geom.Point) bool {
		inSquare := max(math.Abs(p.X-centre.X), math.Abs(p.Y-centre.Y)) <= side/2
		return inSquare == inside
	}
	c.obstacles.marks = slices.DeleteFunc(c.obstacles.marks, func(m mark) bool { return chosen(m.at) })
	c.obstacles.surroundings.forget(chosen)
	c.sources.forget(chosen)
}

func (c *costmapServices) getGlobal(*nav2_msgs.GetCostmapRequest) *nav2_msgs.GetCostmapResponse {
	return c.respond(c.scene().costs())
}

// getLocal returns an empty costmap while the map or the pose is unknown.
func (c *costmapServices) getLocal(*nav2_msgs.GetCostmapRequest) *nav2_msgs.GetCostmapResponse {
	s := c.scene()
	if s.floor.Size() == 0 {
		return c.respond(grid.Grid[uint8]{})
	}
	window, ok := c.localWindow(s.floor)
	if !ok {
		return c.respond(grid.Grid[uint8]{})
	}
	return c.respond(s.costsIn(window))
}

// getCost returns the cost at a point or, with use_footprint, the highest under the footprint there. It is -1 off the map.
func (c *costmapServices) getCost(r *nav2_msgs.GetCostRequest) *nav2_msgs.GetCostResponse {
	s := c.scene()
	at := geom.NewPose(float64(r.X), float64(r.Y), float64(r.Theta))
	if s.floor.Size() == 0 || !isFinite(at.X, at.Y, at.Yaw) || isOutside(s.floor, at) {
		return &nav2_msgs.GetCostResponse{Cost: -1}
	}
	costs := s.costsIn(around(s.floor, at.Point, c.Radius))
	cost := costs.At(at.Point, unknownCost)
	for i := range costs.Cells {
		if r.UseFootprint && c.robot.Distance(at.Local(costs.Point(i))) <= 0 {
			cost = max(cost, costs.Cells[i])
		}
	}
	return &nav2_msgs.GetCostResponse{Cost: float32(cost)}
}

func (c *costmapServices) respond(costs grid.Grid[uint8]) *nav2_msgs.GetCostmapResponse {
	header := convert.Header(c.node, convert.MapFrame)
	return &nav2_msgs.GetCostmapResponse{Map: nav2_msgs.Costmap{Header: header, Data: costs.Cells, Metadata: nav2_msgs.CostmapMetaData{
		MapLoadTime: header.Stamp, UpdateTime: header.Stamp, Layer: "master",
		Resolution: float32(costs.Resolution), SizeX: uint32(costs.Width), SizeY: uint32(costs.Height),
		Origin: convert.PoseMsg(geom.Pose{Point: costs.Origin}),
	}}}
}
