// Package mapper is the node that builds the map. It takes odometry as the true pose.
package mapper

import (
	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/ros/tf"
)

type params struct {
	logodds.Params
	Period float64 `param:"publish_period" range:"0.1 0.9" doc:"s between maps, while the map changes"`
}

// Start runs the node.
func Start(n *ros.Node) error {
	p := params{Params: logodds.Defaults(), Period: 0.5}
	if err := n.Declare(&p); err != nil {
		return err
	}
	m := logodds.New(p.Params)
	sense.NewLocator(n).OnScan(convert.OdomFrame, func(scan sense.Scan) {
		if err := m.Insert(scan.Origin, scan.Beams); err != nil {
			n.Log().Warn("dropping a scan", "error", err)
		}
	})
	maps, frames := ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.LatchedQoS()), tf.NewBroadcaster(n)
	published := 0
	n.Every(ros.Seconds(p.Period), func() {
		// Dated ahead, so that it holds for every stamp until the next one comes.
		header := convert.Header(n, convert.MapFrame)
		header.Stamp = ros.Stamp(n.ROSTime() + ros.Seconds(p.Period))
		frames.Send(convert.TransformMsg(header, convert.OdomFrame, geom.Pose{}))
		if m.Version() != published {
			published = m.Version()
			maps.Publish(convert.GridMsg(n, m.Occupancy()))
		}
	})
	return nil
}
