package run_test

import (
	"math"
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Until the lidar is calibrated, all the scans of a turn count as blurred.
func TestARobotThatIsCarriedInATurnStopsAtOnce(t *testing.T) {
	t.Parallel()
	const world = "size: [7, 4]\ndock: [0.35, 1.6, 3.1416]\nwalls: [{from: [4.5, 0], to: [4.5, 2.8]}]"
	r := startWith(t, world, realistic, stack.Config{}, 1)
	var wrong time.Duration
	r.Operator.Spawn(func(task *ros.Task) {
		const tick = 100 * time.Millisecond
		_ = task.Until(time.Minute, func() bool { return math.Abs(r.Truth.State().Velocity.Angular) > 1 })
		r.Truth.Carry(geom.NewPose(5.5, 1, 1))
		for ; task.Sleep(tick) == nil; wrong += tick {
			if _, localized := r.PoseError(); !localized {
				return
			}
		}
	})
	clean(t, r)
	if wrong > 500*time.Millisecond {
		t.Errorf("it went on for %v with a wrong pose", wrong)
	}
}
