// Package explorer is the node for frontier-based exploration.
// It sends the navigator to one frontier after another, until none is left within reach.
package explorer

import (
	"errors"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/frontier"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/scout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	Radius float64 `param:"radius" range:"0.05 1.5" doc:"m, of the circular footprint; with a polygon, it is that of the circumscribed disc"`
	space.Margins
	lookout.Waiting
}

// mapLag is how long the map takes to show what the robot sees.
const mapLag = 1500 * time.Millisecond

type explorer struct {
	params
	node       *ros.Node
	locator    *sense.Locator
	floor      *sense.Map
	scout      *scout.Scout
	driver     knownfloor.Driver
	forget     func(hazard.List)
	storey     uint16 // the floor of the home that the map is of
	isCleaning bool   // whether the mission's job is to clean

	// Only the task in the slot uses the fields below it.
	slot   ros.Slot
	space  *space.Space
	finder frontier.Finder
	// explored is the floor that the finder's blacklist is of.
	explored uint16
	// hasSetOut is true once the navigator has taken the robot toward a frontier.
	hasSetOut bool
	persistence
}

// Start runs the node.
func Start(n *ros.Node) error {
	p := params{Frames: convert.DefaultFrames(), Radius: drive.Vacuum().Radius, Margins: space.DefaultMargins()}
	p.Waiting = lookout.DefaultWaiting()
	if err := n.Declare(&p); err != nil {
		return err
	}
	e := &explorer{params: p, locator: sense.NewLocator(n, p.Frames), floor: sense.NewMap(n), space: space.New(p.Radius, p.Margins)}
	e.node, e.driver, e.forget = n, knownfloor.NewDriver(n), lookout.Forgetter(n)
	e.scout = scout.New(n, e.floor, e.driver)
	ros.Subscribe(n, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) {
		e.isCleaning = m.Job == wend_msgs.RunMissionGoalClean && m.State != wend_msgs.MissionStatusIdle
	})
	state.OnFloors(n, func(m *wend_msgs.Storeys) { e.storey = m.Shown })
	handover.SignAs(n, "explore")
	ros.ServeAction(n, "explore", wend_msgs.Explore, e.serve)
	return nil
}

// serve runs one goal of the action explore.
func (e *explorer) serve(
	t *ros.Task, goal *wend_msgs.ExploreGoal, feedback func(*wend_msgs.ExploreFeedback),
) (*wend_msgs.ExploreResult, error) {
	report := func() { feedback(&wend_msgs.ExploreFeedback{MappedM2: float32(e.floor.FreeArea())}) }
	visits, err := e.explore(t, goal.Resume, report)
	result := &wend_msgs.ExploreResult{Visits: visits}
	if err != nil {
		result.ErrorMsg = err.Error()
		return result, err
	}
	result.ErrorMsg = e.shortfall(t, visits)
	return result, t.Err()
}

// explore visits frontiers until none is left. If it resumes, it keeps the blacklist of the last goal.
func (e *explorer) explore(t *ros.Task, resume bool, report func()) (visits uint32, err error) {
	if err := e.slot.Take(t); err != nil {
		return 0, err
	}
	defer e.scout.Halt(t)
	if !resume || e.explored != e.storey {
		e.finder, e.explored, e.hasSetOut, e.persistence = frontier.Finder{}, e.storey, false, persistence{}
	}
	if err := e.scout.MapBlindSectors(t, e.locator); err != nil {
		return 0, err
	}
	waitedForMap := false
	for {
		target, err := e.nextTarget(t)
		report()
		noTarget := errors.Is(err, space.ErrNoRoute) || errors.Is(err, space.ErrStartBlocked)
		switch {
		case noTarget && !waitedForMap:
			// The latest scans may yet show a frontier, or a way to one.
			e.scout.Halt(t)
			waitedForMap = true
			err = t.Sleep(mapLag)
		case errors.Is(err, space.ErrNoRoute):
			var more bool
			more, err = e.persist(t)
			if !more {
				return visits, err
			}
		case err == nil:
			visits++
			waitedForMap = false
			err = e.scout.Visit(t, target, e.finder.Blacklist)
			e.hasSetOut = e.hasSetOut || e.scout.Refusal == ""
			if e.scout.Refusal != "" {
				e.refused, e.refusal = append(e.refused, target.Unknown), e.scout.Refusal
			}
		}
		if err != nil {
			return visits, err
		}
	}
}

// nextTarget searches the latest map on a background goroutine, and publishes the frontiers that it finds.
func (e *explorer) nextTarget(t *ros.Task) (target frontier.Target, err error) {
	m, err := e.floor.Await(t)
	if err != nil {
		return target, err
	}
	pose, err := e.locator.Await(t)
	if err != nil {
		return target, err
	}
	var cells []geom.Point
	mayPersist := !e.isCleaning
	canceled := t.Compute(func() {
		e.space.Update(m, nil)
		if mayPersist {
			e.noteFreeFloor(m)
		}
		target, cells, err = e.finder.Next(e.space, pose)
		if errors.Is(err, space.ErrStartBlocked) {
			target, cells, err = e.finder.Next(e.space, e.beside(pose))
		}
	})
	if canceled != nil {
		return target, canceled
	}
	e.scout.PublishFrontier(cells)
	return target, err
}

// beside returns the nearest pose at which the robot fits, if that is close. A pet or a hazard may hem the robot in on the map,
// and the navigator then gets it out.
func (e *explorer) beside(robot geom.Pose) geom.Pose {
	nodes, best := e.space.Nodes(), robot
	nearest := 4 * e.space.Least()
	for i := range nodes.Disc(robot.Point, nearest) {
		if p := nodes.Point(i); float64(nodes.Cells[i]) >= e.space.Least() && p.Dist(robot.Point) < nearest {
			best.Point, nearest = p, p.Dist(robot.Point)
		}
	}
	return best
}
