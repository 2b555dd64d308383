package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

// surveyTimeout is how long a survey may go on without mapping more.
const surveyTimeout = 30 * time.Minute

// Survey fills in FloorMaps for a courier that is simulated with harsh sensors, and returns any other configuration unchanged.
// The robot that the seed gives maps each distinct floor plan by SLAM, with the lifts' doors open, no people and no events.
// Floors that have a map are skipped. Progress, if not nil, is called for each simulated second.
func (c Config) Survey(ctx context.Context, seed uint64, progress func(floor string, mappedM2 float64)) (Config, error) {
	if !slices.Contains(c.Running(), Delivery) {
		return c, nil
	}
	surveyor, err := c.surveyor()
	if err != nil || surveyor.simulatedSensors().Model != sim.Harsh {
		return c, err
	}
	var body struct {
		Radius float64 `param:"radius"`
	}
	body.Radius = sim.Defaults().Radius
	readParameters(Simulator, surveyor.Options, &body)
	s, err := site.Load(c.World, body.Radius)
	if err != nil {
		return c, err
	}
	floorMaps := map[string]grid.Occupancy{}
	maps.Copy(floorMaps, c.FloorMaps)
	for i, floor := range s.Floors {
		if s.Maps[i].Size() > 0 || floorMaps[floor.Name].Size() > 0 {
			continue
		}
		floorMaps[floor.Name] = mapOfIdenticalFloor(s, i, floorMaps)
		if floorMaps[floor.Name].Size() > 0 {
			continue
		}
		plan := *s.Worlds[i]
		plan.Dock = entrance(s, i)
		plan.Events, plan.Walkers = nil, nil
		floorMaps[floor.Name], err = surveyor.explore(ctx, &plan, seed, func(mappedM2 float64) {
			if progress != nil {
				progress(floor.Name, mappedM2)
			}
		})
		if err != nil {
			return c, fmt.Errorf("%s: floor %s: the survey did not finish: %w", c.World, floor.Name, err)
		}
	}
	c.FloorMaps = floorMaps
	return c, nil
}

// surveyor returns the configuration of the same robot, set to explore one floor with no dock and a sound, full battery.
func (c Config) surveyor() (Config, error) {
	parameters, err := c.parameters()
	if err != nil {
		return c, err
	}
	var own ros.Overrides
	for name, value := range map[string]any{
		"state_folder": "", "autostart": "explore", "use_sim_time": false, "battery.level": 1.0, "battery.health": 1.0,
		"dock.kind": "park", "dock.power": 0.0, "dock.beacon_range": 0.0,
		"controller_id": "", // Pure pursuit drives straight, which gives the sharper map.
	} {
		own.Set("/**", name, value)
	}
	surveyor := Config{Body: cmp.Or(c.Body, Courier), Planners: c.Planners, Options: ros.NodeOptions{Parameters: own.Over(parameters)}}
	if !c.simulates() {
		surveyor.Without = []string{Simulator}
	}
	return surveyor, nil
}

// entrance returns where a survey begins: on the floor's dock, or else at its first room, or else in a lift.
func entrance(s *site.Site, floor int) geom.Pose {
	for _, dock := range s.Docks {
		if dock.Floor == floor {
			return dock.Pose
		}
	}
	for _, room := range s.Rooms {
		if room.Floor == floor {
			return room.Pose
		}
	}
	for _, l := range s.Lifts {
		door, serves := l.Door(floor)
		if serves {
			return l.Cabin(door)
		}
	}
	return geom.Pose{} // A building file with such a floor is refused when it is read.
}

// mapOfIdenticalFloor returns the map of a lower floor that has the same plan, if there is one that shows this floor's entrance.
func mapOfIdenticalFloor(s *site.Site, floor int, floorMaps map[string]grid.Occupancy) grid.Occupancy {
	plan := s.Worlds[floor]
	for i, other := range s.Worlds[:floor] {
		m := floorMaps[s.Floors[i].Name]
		if other.Name == plan.Name && other.Solid.Layout == plan.Solid.Layout && m.Size() > 0 &&
			grid.IsFree(m.At(entrance(s, floor).Point, grid.Unknown)) {
			return m
		}
	}
	return grid.Occupancy{}
}

// explore returns the robot's map, placed in the plan's frame by the pose at which it began.
func (c Config) explore(ctx context.Context, plan *world.World, seed uint64, progress func(m2 float64)) (grid.Occupancy, error) {
	graph := ros.NewLockstep(seed)
	defer graph.Close()
	s, err := start(graph, c, sim.Place{World: plan})
	if err != nil {
		return grid.Occupancy{}, err
	}
	s.Truth.StopTracing()
	latest := &nav_msgs.OccupancyGrid{}
	status := &wend_msgs.MissionStatus{}
	ros.Subscribe(s.Nodes[0], "map", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) { latest = m })
	ros.Subscribe(s.Nodes[0], "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { status = m })
	var most float32
	var grewAt time.Duration
	for status.Outcome == "" && ctx.Err() == nil && graph.Now()-grewAt < surveyTimeout {
		graph.Run(time.Second)
		progress(float64(status.MappedM2))
		if status.MappedM2 > most {
			most = status.MappedM2
			grewAt = graph.Now()
		}
	}
	floor, _ := convert.Grid(latest)
	switch status.Outcome {
	// The map is whole before the robot turns back, so it need not manage to park.
	case wend_msgs.RunMissionResultDone, wend_msgs.RunMissionResultDockUnreachable, wend_msgs.RunMissionResultDockNotFound:
		return reframe.Map(floor, s.Truth.MapOrigin), nil
	case "":
		return floor, cmp.Or(ctx.Err(), errors.New("it mapped nothing new for "+surveyTimeout.String()))
	}
	return floor, errors.New(status.Outcome + ": " + status.Message)
}
