package run

import (
	"context"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// outcomeSimulatorFailed means that Gazebo stopped before the mission ended.
const outcomeSimulatorFailed = "simulator_failed"

// InGazebo is [Run.Execute] for a stack that has the Gazebo bridge. The nodes
// follow Gazebo's clock, in a graph that ROS 2 does not see. Started may add to that graph before the mission begins.
func InGazebo(
	ctx context.Context, c stack.Config, seed uint64, m Mission, orders Orders,
	started func(ros.Runtime, ros.NodeOptions) error, progress func(wend_msgs.MissionStatus),
) (*Result, error) {
	c.Options.Parameters.Set("/**", "use_sim_time", true)
	c.Options.Parameters.Set("/**/mission", "autostart", "none")
	live := ros.NewLive()
	began := time.Now()
	live.Seed = seed
	s, err := stack.Start(live, c)
	if err == nil {
		err = started(live, s.Config.Options)
	}
	if err != nil {
		_ = live.Close() // The first error is the more useful one.
		return nil, err
	}
	recorder := NewRecorder(s, seed)
	bridge := s.Nodes[0]
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	bridge.Post(func() {
		recorder.Listen(bridge)
		if m.Job == Deliver {
			recorder.Place(bridge, orders)
		} else {
			recorder.Send(bridge, m)
		}
		bridge.Every(checkPeriod, func() {
			progress(recorder.status)
			recorder.detectFailure()
			if recorder.failed() || recorder.ended() {
				cancel()
			}
		})
	})
	return recorder.Await(ctx, live, began)
}

// Await closes a live runtime when ctx is done or Gazebo fails, and scores the run.
func (r *Recorder) Await(ctx context.Context, live *ros.Live, began time.Time) (*Result, error) {
	failure := r.Wait(ctx)
	if err := live.Close(); err != nil {
		return nil, err
	}
	if failure != nil {
		r.outcome, r.message = outcomeSimulatorFailed, failure.Error()
	}
	return r.Result(time.Since(began)), nil
}
