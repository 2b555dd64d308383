package delivery

import (
	"math"
	"path/filepath"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

// maxPublishedCells bounds the published maps of all floors together. The maps of a larger building are downsampled.
const maxPublishedCells = 4e6

// publishBuilding publishes the floors, rooms, docks, lifts and doors for viewers.
func publishBuilding(n *ros.Node, b *building.Building) {
	cells := 0.0
	for _, floor := range b.Floors {
		cells += float64(floor.Map.Size())
	}
	downsampling := math.Ceil(math.Sqrt(cells / maxPublishedCells))

	m := &wend_msgs.Building{Name: filepath.Base(b.Name)}
	for _, floor := range b.Floors {
		occupancy := floor.Map
		if downsampling > 1 {
			coarse := grid.Covering(occupancy.Origin, occupancy.Corner(), downsampling*occupancy.Resolution)
			occupancy = occupancy.Resample(coarse, grid.Unknown)
		}
		m.Floors = append(m.Floors, wend_msgs.Floor{Name: floor.Name, Map: *convert.GridMsg(n, occupancy)})
	}

	addPlace := func(places *[]wend_msgs.Place, name string, pose geom.Pose) {
		*places = append(*places, wend_msgs.Place{Name: name, Pose: convert.PoseMsg(pose)})
	}
	for _, room := range b.Rooms {
		addPlace(&m.Floors[room.Floor].Rooms, room.Name, room.Pose)
	}
	for _, dock := range b.Docks {
		addPlace(&m.Floors[dock.Floor].Docks, "", dock.Pose)
	}
	for _, lift := range b.Lifts {
		for _, door := range lift.Doors {
			addPlace(&m.Floors[door.Floor].Lifts, lift.Name, lift.Cabin(door.Pose))
		}
	}
	ros.Advertise[*wend_msgs.Building](n, "building", ros.LatchedQoS()).Publish(m)

	doors := &wend_msgs.Doors{}
	for _, d := range b.Doors {
		door := wend_msgs.Door{Name: d.Name, Floor: b.Floors[d.Floor].Name, Pose: convert.PoseMsg(d.Pose), Width: float32(d.Width), Fire: d.Fire}
		doors.Doors = append(doors.Doors, door)
	}
	ros.Advertise[*wend_msgs.Doors](n, "doors", ros.LatchedQoS()).Publish(doors)
}
