package homeassistant

import (
	"math"
	"reflect"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// restingPeriod is the least time between pictures that differ only in the map's cells, which flicker even on the dock.
const restingPeriod = time.Minute

// painter keeps a picture of the floor that the robot is on.
type painter struct {
	node    *ros.Node
	robot   *robot
	locator *sense.Locator
	period  time.Duration // 0 for no pictures

	home     picture.Home // as it is now
	hasMap   bool
	painted  picture.Home
	painting bool
	png      []byte // nil before the first map

	checkedAt, paintedAt time.Time
}

func newPainter(n *ros.Node, settings params, r *robot) *painter {
	p := &painter{node: n, robot: r, period: ros.Seconds(settings.PicturePeriod)}
	if p.period == 0 {
		return p
	}
	p.locator = sense.NewLocator(n, settings.Frames)
	sense.OnMap(n, func(g grid.Occupancy) {
		p.home.Floor = g
		p.hasMap = true
	})
	sense.OnMapTopic(n, "cleaned", func(g grid.Occupancy) { p.home.Cleaned = g })
	sense.OnZones(n, func(zones sense.Zones) {
		p.home.KeepOut = zones[wend_msgs.ZoneKeepOut]
		p.home.NoMop = zones[wend_msgs.ZoneNoMop]
	})
	ros.Subscribe(n, "dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) { p.home.Dock = new(convert.Pose(m.Pose)) })
	return p
}

// paintIfDue paints in the background, if the period has passed and there is something new to see.
func (p *painter) paintIfDue() {
	if !p.hasMap || p.painting || p.robot.browsing() || time.Since(p.checkedAt) < p.period {
		return
	}
	p.checkedAt = time.Now()
	p.home.Plan = p.robot.plan
	p.placeRobot()
	home, before := p.home, p.painted
	if time.Since(p.paintedAt) < restingPeriod && home.Floor.Layout == before.Floor.Layout {
		before.Floor = home.Floor
	}
	first := p.png == nil
	var png []byte
	var err error
	p.painting = true
	p.node.Go(func() {
		if first || !reflect.DeepEqual(home, before) {
			png, err = home.PNG()
		}
	}, func() {
		p.painting = false
		if err != nil {
			p.node.Log().Warn("cannot draw the map: " + err.Error())
		}
		if png != nil {
			p.png, p.painted, p.paintedAt = png, home, time.Now()
		}
	})
}

// placeRobot ignores the jitter of a robot that stands still.
func (p *painter) placeRobot() {
	const minShift, minTurn = 0.05, 0.2 // m, rad
	at, err := p.locator.Pose()
	shown := p.home.Robot
	switch {
	case err != nil:
		p.home.Robot = nil
	case shown == nil || at.Dist(shown.Point) > minShift || math.Abs(geom.Wrap(at.Yaw-shown.Yaw)) > minTurn:
		p.home.Robot = &at
	}
}
