// Package coverage is the node that serves the action cover: it drives the cleaning head over the floor that was ordered.
// The package cover does the coverage path planning, and the navigator drives the paths.
package coverage

import (
	"maps"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/nav/keepout"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
	"github.com/wend-robotics/wend/nodes/internal/scout"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

// stateParams is an alias, because params cannot embed two types that are named Params.
type stateParams = state.Params

type params struct {
	convert.Frames
	cover.Params
	space.Margins
	wheels.Topics
	stateParams
	WheelBase    float64 `param:"wheel_base" range:"0.05 1.2" doc:"m between the left and right wheels"`
	Acceleration float64 `param:"acceleration" range:"0.1 5" doc:"m/s², for each wheel"`
	ordered.Spots
	BounceSpeed float64 `param:"bounce_speed,live" range:"0.02 1.5" doc:"m/s"`
	lookout.Waiting
}

func defaultParams() params {
	body := drive.Vacuum()
	return params{
		Frames: convert.DefaultFrames(), Params: cover.Defaults(), Margins: space.DefaultMargins(),
		WheelBase: body.WheelBase, Acceleration: body.Acceleration, Spots: ordered.DefaultSpots(), BounceSpeed: 0.3,
		Waiting: lookout.DefaultWaiting(),
	}
}

const feedbackPeriod = time.Second

type coverage struct {
	params
	node       *ros.Node
	strategies map[string]cover.Strategy
	locator    *sense.Locator
	floor      *sense.Map
	surfaces   grid.Occupancy // see [cover.Knowledge]
	rooms      rooms.Plan
	keepOut    keepout.Zones
	head       *head
	blind      *blindDriver
	scout      *scout.Scout
	driver     knownfloor.Driver
	lanes      *ros.Publisher[*nav_msgs.Path]
	notOrdered *ros.Publisher[*nav_msgs.OccupancyGrid]
	uncleaned  *ros.Publisher[*nav_msgs.OccupancyGrid]
	missed     *ros.Publisher[*std_msgs.Bool] // whether a round over missed floor is being driven

	forget        func(hazard.List)
	dock          *geom.Pose // nil until it is known
	revisits      revisits
	stall         stall
	lastMap       grid.Occupancy // as the last run has left it, or else the first that came
	lastObstacles hazard.List    // the low ones that the last run has left

	// Only the task in the slot changes the fields below it.
	slot          ros.Slot
	space         *space.Space
	round         *cover.Round
	strategy      cover.Strategy
	areas         []cover.Area // nil if the whole floor was ordered
	spaceMargins  space.Margins
	barriers      int         // the value of floor.Revision at the last refresh
	storedMap     bool        // whether the map is from an earlier run
	expectedRooms []grid.Mask // see [coverage.expectRooms]

	// Feedback reads these instead of the round, which a background goroutine may be using.
	workArea   float64 // m² that all passes together must sweep
	mappedArea float64 // m²
}

// Start runs the node with Wend's own strategies.
func Start(n *ros.Node) error { return StartWith(n, nil) }

// StartWith is [Start] with more strategies, which an order can then name.
func StartWith(n *ros.Node, strategies map[string]cover.Strategy) (err error) {
	c := &coverage{node: n, params: defaultParams(), strategies: cover.Strategies()}
	maps.Copy(c.strategies, strategies)
	if err := n.Declare(&c.params); err != nil {
		return err
	}
	c.locator = sense.NewLocator(n, c.Frames)
	c.floor = sense.NewMap(n)
	c.space, c.spaceMargins = space.New(c.Radius, c.Margins), c.Margins
	c.head, err = newHead(n, c.locator, c.params, c.onOtherFloor)
	if err != nil {
		return err
	}
	c.blind = newBlindDriver(n, c.locator, &c.params)
	handover.SignAs(n, "cover")
	c.driver = knownfloor.NewDriver(n)
	c.scout = scout.New(n, c.floor, c.driver)
	c.lanes = ros.Advertise[*nav_msgs.Path](n, "lanes", ros.LatchedQoS())
	c.notOrdered = ros.Advertise[*nav_msgs.OccupancyGrid](n, "not_ordered", ros.LatchedQoS())
	c.uncleaned = ros.Advertise[*nav_msgs.OccupancyGrid](n, "uncleaned", ros.LatchedQoS())
	c.missed = ros.Advertise[*std_msgs.Bool](n, "missed_round", ros.LatchedQoS())
	ros.Subscribe(n, "zones", ros.LatchedQoS(), func(m *wend_msgs.Zones) { c.keepOut = convert.KeepOut(m.Zones) })
	ros.Subscribe(n, "rooms", ros.LatchedQoS(), func(m *wend_msgs.Rooms) { c.rooms = convert.Rooms(m) })
	ros.Subscribe(n, "surfaces", ros.LatchedQoS(), func(m *nav_msgs.OccupancyGrid) {
		if g, ok := convert.Grid(m); ok {
			c.surfaces = g
		}
	})
	c.prepareRevisits()
	ros.ServeAction(n, "cover", wend_msgs.Cover, c.serve)
	return nil
}

// onOtherFloor ends the round, which was planned on the last floor's map.
func (c *coverage) onOtherFloor() {
	c.node.Spawn(func(t *ros.Task) {
		if c.slot.Take(t) == nil {
			c.round = nil
			c.publishUncleaned(grid.Mask{})
			c.lanes.Publish(&nav_msgs.Path{Header: convert.Header(c.node, convert.MapFrame)})
		}
	})
}

// serve runs one goal of the action cover. A goal that resumes goes on with the last round, if there is one.
func (c *coverage) serve(t *ros.Task, goal *wend_msgs.CoverGoal, feedback func(*wend_msgs.CoverFeedback)) (*wend_msgs.CoverResult, error) {
	if err := c.slot.Take(t); err != nil {
		return nil, err
	}
	if !goal.Resume || c.round == nil {
		robot, err := c.refresh(t)
		if err != nil {
			return &wend_msgs.CoverResult{ErrorMsg: err.Error()}, err
		}
		if err := c.accept(goal, robot.Point); err != nil {
			return &wend_msgs.CoverResult{Refused: true, ErrorMsg: err.Error()}, err
		}
	}
	c.publishUncleaned(grid.Mask{})
	reports := c.node.Every(feedbackPeriod, func() { feedback(c.progress()) })
	defer reports.Stop()

	watching := c.node.Every(watchPeriod, c.watchIfDue)
	defer watching.Stop()

	err := c.finish(t)
	c.lastMap, c.lastObstacles = c.floor.Raw, lookout.LowObstacles(c.floor.Hazards)
	c.scout.Halt(t)
	c.head.switchOff()
	c.head.publishCleaned()
	var robot geom.Pose
	if err == nil {
		robot, err = c.refresh(t)
	}
	if err != nil {
		return c.result(err), err
	}
	return c.conclude(c.outOfPocket(robot.Point)), nil
}
