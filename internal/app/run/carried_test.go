package run_test

import (
	"context"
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
	ctx, stop := context.WithCancel(t.Context())
	r.Operator.Spawn(func(task *ros.Task) {
		defer stop()
		const tick = 100 * time.Millisecond
		_ = task.Until(time.Minute, func() bool { return math.Abs(r.Truth.State().Velocity.Angular) > 1 })
		r.Truth.Carry(geom.NewPose(5.5, 1, 1))
		for ; task.Sleep(tick) == nil; wrong += tick {
			if _, localized := r.PoseError(); !localized {
				return
			}
		}
	})
	r.Execute(ctx, "clean", nil)
	if wrong > 500*time.Millisecond {
		t.Errorf("it went on for %v with a wrong pose", wrong)
	}
}

func TestTheDockTellsTheEndsOfABareRoomApart(t *testing.T) {
	for _, body := range []string{"vacuum", "turtlebot4"} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			const world = room + "events: [{time: 40, carry: [0.9, 1.65, 1]}]"
			r := startWith(t, world, realistic+"mission: {ros__parameters: {lost_timeout: 30.0}}", stack.Config{Body: body}, 1)
			// The zone keeps a lost robot from driving around.
			r.Operator.After(10*time.Second, func() { imposeZones(r, keepOutBox("balcony", 5, 2, 6, 3)) })
			expect(t, clean(t, r), "done", true, 0.9)
		})
	}
}
