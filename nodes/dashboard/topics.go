package dashboard

import (
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/visualization_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/wanted"
	"github.com/wend-robotics/wend/ros"
)

// object is a JSON object in the state, as openapi.yaml describes it.
type object = map[string]any

const posePeriod = 50 * time.Millisecond

// mirrorTopic caches each message of a topic under name.
// The conversion runs on a viewer's goroutine, and only if a viewer reads that message.
func mirrorTopic[M msgs.Message](d *Dashboard, topic string, qos ros.QoS, name string, period time.Duration, convert func(M) any) {
	ros.Subscribe(d.node, topic, qos, func(m M) { d.cache.setLazy(name, period, func() any { return convert(m) }) })
}

func (d *Dashboard) watchRobot() {
	d.node.Every(posePeriod, func() {
		if at, err := d.locator.Pose(); err == nil {
			d.cache.set("robot", newPose(at))
		} else {
			d.cache.set("robot", nil)
		}
	})
	d.locator.OnScan(func(s sense.Scan) {
		const maxHits = 360
		hits := []point{}
		at, err := d.locator.PoseAt(s.Stamp)
		stride := 1 + (len(s.Beams)-1)/maxHits
		for i := 0; i < len(s.Beams) && err == nil; i += stride {
			if s.Beams[i].Hit {
				hits = append(hits, newPoint(at.Global(s.End(s.Beams[i]))))
			}
		}
		d.cache.set("scan", hits)
	})
	sense.OnBattery(d.node, func(b sense.Battery) {
		d.cache.set("battery", object{"level": number(float32(b.Level)), "charging": b.Charging})
		if b.Charging && !d.charging {
			d.onChargingBegun()
		}
		d.charging = b.Charging
	})
	mirrorTopic(d, "water_tank", ros.SensorQoS(), "water", 0, func(m *wend_msgs.WaterTank) any {
		return number(m.LevelMl / m.CapacityMl)
	})
	faults.Listen(d.node, func(f faults.Fault) {
		const maxFaults = 50
		_, known := d.faults[f.Name]
		if f.Name == faults.EmergencyStop {
			d.onEmergencyStopFault()
		} else if known || len(d.faults) < maxFaults {
			d.faults[f.Name] = reportedFault{f, d.node.Now()}
		}
	})
}

type reportedFault struct {
	faults.Fault
	receivedAt time.Duration
}

func (d *Dashboard) showFaults() {
	maps.DeleteFunc(d.faults, func(_ string, f reportedFault) bool { return d.node.Now()-f.receivedAt > 3*faults.Period })
	d.cache.set("faults", mapSlice(slices.Sorted(maps.Keys(d.faults)), func(name string) object {
		return object{"name": name, "message": d.faults[name].Message, "stops": d.faults[name].Stops}
	}))
}

func (d *Dashboard) watchMap() {
	latched := ros.LatchedQoS()
	grid := func(m *nav_msgs.OccupancyGrid) any { return layerOf(m) }
	ros.Subscribe(d.node, "map", latched, func(m *nav_msgs.OccupancyGrid) {
		d.cache.setLazy("map", layerPeriod, func() any { return layerOf(m) })
		if occupancy, ok := convert.Grid(m); ok {
			d.knownMap = occupancy
		}
	})
	mirrorTopic(d, "cleaned", latched, "cleaned", layerPeriod, grid)
	mirrorTopic(d, "uncleaned", latched, "uncleaned", layerPeriod, grid)
	mirrorTopic(d, wanted.Dust, ros.DefaultQoS(), dustPart, 0, grid)
	ros.Subscribe(d.node, "dock_pose", latched, func(m *geometry_msgs.PoseStamped) {
		d.knownDocks = []geom.Pose{convert.Pose(m.Pose)}
		d.cache.set("dock", newPose(convert.Pose(m.Pose)))
	})
	mirrorTopic(d, "plan", latched, "plan", 0, func(m *nav_msgs.Path) any {
		return mapSlice(convert.Path(*m).Simplify(0.01), newPoint)
	})
	mirrorTopic(d, "frontiers", latched, "frontiers", layerPeriod, func(m *visualization_msgs.MarkerArray) any {
		cells := []point{}
		for _, marker := range m.Markers {
			cells = append(cells, mapSlice(marker.Points, pointOf)...)
		}
		return cells
	})
}

func (d *Dashboard) watchMission() {
	ros.Subscribe(d.node, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) {
		d.mission = *m
		d.notify(aboutMission, m.Message)
		d.cache.set("mission", object{
			"state": m.State, "job": m.Job, "order": newOrder(m.Order), "outcome": m.Outcome, "message": m.Message,
			"mapped": number(m.MappedM2), "cleaned": number(m.CleanedM2), "progress": number(m.Progress),
		})
	})
	mirrorTopic(d, "cleaning_command", ros.SensorQoS(), "modules", 0, func(m *wend_msgs.CleaningCommand) any {
		return object{"vacuum": m.Suction > 0, "mop": m.Mop}
	})
	ros.Subscribe(d.node, "history", ros.LatchedQoS(), func(m *wend_msgs.History) {
		d.history = mapSlice(m.Runs, newHistoryEntry)
		d.cache.set("history", d.history)
	})
}
