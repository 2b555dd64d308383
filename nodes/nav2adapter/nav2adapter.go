// Package nav2adapter is the node that gives Nav2 what it lacks to take the navigator's place: a map with the hazards and
// keep-out zones drawn in, and the action wander.
package nav2adapter

import (
	"errors"
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	// A lost robot makes a full turn in steps, and pauses before each for a sharp scan.
	lookSteps     = 4
	lookPause     = 700 * time.Millisecond
	lookAllowance = 10 * time.Second

	stayed = "it did not drive around to look, because Nav2 cannot drive without a pose"
)

type adapter struct {
	spin     *ros.ActionClient[*nav2_msgs.SpinGoal, *nav2_msgs.SpinResult, *nav2_msgs.SpinFeedback]
	charging bool
}

// Start runs the node.
func Start(n *ros.Node) error {
	// Nav2 inflates what its static layer has, and not what its keepout filter has. Only the first keeps the whole body out.
	restricted := ros.Advertise[*nav_msgs.OccupancyGrid](n, "restricted_map", ros.LatchedQoS())
	floor := sense.NewMap(n)
	floor.OnChange = func() { restricted.Publish(convert.GridMsg(n, floor.Occupancy)) }

	a := &adapter{spin: ros.NewActionClient(n, "spin", nav2_msgs.Spin)}
	sense.OnBattery(n, func(battery sense.Battery) { a.charging = battery.Charging })
	ros.ServeAction(n, "wander", wend_msgs.Wander, a.wander)
	return nil
}

// wander turns once on the spot, and then stands until it is canceled. A robot on its dock keeps charging instead.
func (a *adapter) wander(t *ros.Task, _ *wend_msgs.WanderGoal, _ func(*wend_msgs.WanderFeedback)) (*wend_msgs.WanderResult, error) {
	turn := &nav2_msgs.SpinGoal{TargetYaw: 2 * math.Pi / lookSteps, TimeAllowance: convert.DurationMsg(lookAllowance)}
	for step := 0; t.Sleep(lookPause) == nil; step++ {
		if step >= lookSteps || a.charging {
			continue
		}
		_, err := a.spin.Call(t, turn, nil)
		if err != nil && !errors.Is(err, ros.ErrAborted) && t.Err() == nil {
			return &wend_msgs.WanderResult{ErrorMsg: "Nav2's spin: " + err.Error()}, err
		}
	}
	return &wend_msgs.WanderResult{ErrorMsg: stayed}, t.Err()
}
