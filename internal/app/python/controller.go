package python

import (
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/motion"
)

type controller struct {
	*method
	robot    motion.Robot
	revision int // of the obstacles that Python has
}

func (c *controller) SetPath(path motion.Path, s motion.State) {
	r := c.robot
	robot := map[string]any{
		"radius": r.Radius, "footprint": pointsOf(r.Polygon), "wheel_base": r.WheelBase, "max_speed": r.MaxSpeed,
		"reverse_speed": r.ReverseSpeed, "acceleration": r.Acceleration, "period": r.Period,
	}
	c.revision = -1 // The navigator counts anew for each trip.
	// The next step returns any error.
	_ = c.call("set_path", map[string]any{"robot": robot, "path": posesOf(path), "state": c.state(s)}, new(any), nil)
}

func (c *controller) Step(s motion.State) (drive.Twist, error) {
	var command [2]float64
	err := c.call("step", map[string]any{"state": c.state(s)}, &command, nil)
	return drive.Twist{Linear: command[0], Angular: command[1]}, err
}

func (c *controller) state(s motion.State) map[string]any {
	var movers []float64
	for _, m := range s.Movers {
		movers = append(movers, m.Position.X, m.Position.Y, m.Velocity.X, m.Velocity.Y, m.Radius)
	}
	state := map[string]any{
		"pose": poseOf(s.Pose), "velocity": [2]float64{s.Velocity.Linear, s.Velocity.Angular}, "ahead": posesOf(s.Ahead),
		"speed_limit": s.SpeedLimit(s.Pose.Point), "turn_rate": s.TurnRate, "gap": s.Gap, "movers": Array(movers), "scan": c.latestScan(),
	}
	if s.Revision != c.revision {
		c.revision = s.Revision
		state["obstacles"] = pointsOf(s.Obstacles)
	}
	return state
}
