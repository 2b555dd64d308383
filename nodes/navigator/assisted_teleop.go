package navigator

import (
	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/ros"
)

var teleopCodes = behaviorCodes{unknown: nav2_msgs.AssistedTeleopResultUnknown, timeout: nav2_msgs.AssistedTeleopResultTimeout}

// assistedTeleop serves the action of that name. The base slows cmd_vel_teleop before obstacles at all times,
// so a goal only keeps the navigator and the job off the wheels.
type assistedTeleop struct {
	*behaviors
	preemptions int
}

func newAssistedTeleop(b *behaviors) *assistedTeleop {
	a := &assistedTeleop{behaviors: b}
	ros.Subscribe(b.node, "preempt_teleop", ros.SensorQoS(), func(*std_msgs.Empty) { a.preemptions++ })
	return a
}

// serve succeeds at a message on preempt_teleop, and fails once its time is up, as Nav2's does.
func (a *assistedTeleop) serve(t *ros.Task, goal *nav2_msgs.AssistedTeleopGoal, feedback func(*nav2_msgs.AssistedTeleopFeedback),
) (*nav2_msgs.AssistedTeleopResult, error) {
	result, err := a.timed(teleopCodes, func() error {
		began, before := a.node.Now(), a.preemptions
		allowance := durationOf(goal.TimeAllowance)
		err := a.motion.Take(t)
		for err == nil && a.preemptions == before {
			elapsed := a.node.Now() - began
			if allowance > 0 && elapsed > allowance {
				return errOutOfTime
			}
			feedback(&nav2_msgs.AssistedTeleopFeedback{CurrentTeleopDuration: convert.DurationMsg(elapsed)})
			err = t.Sleep(behaviorFeedbackSteps * controlPeriod)
		}
		return err
	})
	return new(nav2_msgs.AssistedTeleopResult(result)), err
}
