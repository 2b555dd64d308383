package navigator

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// A goal beyond these limits is a mistake, such as one of units.
const (
	maxSpinAngle     = 20 * math.Pi // rad
	maxStraightMove  = 100.0        // m
	minStraightSpeed = 0.005        // m/s
	maxStraightSpeed = 10.0         // m/s
	maxWait          = 24 * time.Hour
)

var (
	errInvalidGoal    = errors.New("the goal is invalid")
	errCollisionAhead = errors.New("collision ahead")
	errOutOfTime      = errors.New("the time allowance has run out")
)

type behaviorParams struct {
	SimulateAheadTime float64 `param:"simulate_ahead_time,live" range:"0 60" doc:"s of its motion that spin, backup and drive_on_heading check for collisions; never less than it takes to stop"`
	MaxRotationalVel  float64 `param:"max_rotational_vel,live" range:"0.1 6" doc:"rad/s of spin, unless turn_rate is lower"`
}

// behaviors serves the actions of Nav2's behaviour server.
type behaviors struct {
	*navigator
	behaviorParams
}

// behaviorCodes are the error codes of one action.
type behaviorCodes struct{ unknown, timeout, tf, collision, invalid uint16 }

var (
	spinCodes = behaviorCodes{
		unknown: nav2_msgs.SpinResultUnknown, timeout: nav2_msgs.SpinResultTimeout, tf: nav2_msgs.SpinResultTFError,
		collision: nav2_msgs.SpinResultCollisionAhead, invalid: nav2_msgs.SpinResultUnknown,
	}
	backUpCodes = behaviorCodes{
		unknown: nav2_msgs.BackUpResultUnknown, timeout: nav2_msgs.BackUpResultTimeout, tf: nav2_msgs.BackUpResultTFError,
		collision: nav2_msgs.BackUpResultCollisionAhead, invalid: nav2_msgs.BackUpResultInvalidInput,
	}
	driveOnHeadingCodes = behaviorCodes{
		unknown: nav2_msgs.DriveOnHeadingResultUnknown, timeout: nav2_msgs.DriveOnHeadingResultTimeout,
		tf: nav2_msgs.DriveOnHeadingResultTFError, collision: nav2_msgs.DriveOnHeadingResultCollisionAhead,
		invalid: nav2_msgs.DriveOnHeadingResultInvalidInput,
	}
)

func (c behaviorCodes) of(err error) uint16 {
	switch {
	case err == nil, managed.IsWithdrawn(err):
		return 0
	case errors.Is(err, errInvalidGoal):
		return c.invalid
	case errors.Is(err, errCollisionAhead):
		return c.collision
	case errors.Is(err, errOutOfTime):
		return c.timeout
	case errors.Is(err, sense.ErrNoPose):
		return c.tf
	}
	return c.unknown
}

// behaviorResult has the fields that the results of all behaviours share.
type behaviorResult struct {
	TotalElapsedTime builtin_interfaces.Duration
	ErrorCode        uint16
	ErrorMsg         string
}

// timed runs a behaviour, and returns its result.
func (b *behaviors) timed(codes behaviorCodes, run func() error) (behaviorResult, error) {
	began := b.node.Now()
	err := run()
	result := behaviorResult{TotalElapsedTime: convert.DurationMsg(b.node.Now() - began), ErrorCode: codes.of(err)}
	if err != nil {
		result.ErrorMsg = err.Error()
	}
	return result, err
}

func (b *behaviors) serveSpin(t *ros.Task, goal *nav2_msgs.SpinGoal, feedback func(*nav2_msgs.SpinFeedback),
) (*nav2_msgs.SpinResult, error) {
	result, err := b.timed(spinCodes, func() error {
		angle := float64(goal.TargetYaw)
		if !(math.Abs(angle) <= maxSpinAngle+1e-3) {
			return fmt.Errorf("%w: target_yaw is %g; give radians, for ten turns at most", errInvalidGoal, goal.TargetYaw)
		}
		m := manoeuvre{turns: true, sign: math.Copysign(1, angle), length: math.Abs(angle), speed: min(b.MaxRotationalVel, b.TurnRate)}
		return b.perform(t, m, durationOf(goal.TimeAllowance), func(done float64) {
			feedback(&nav2_msgs.SpinFeedback{AngularDistanceTraveled: float32(m.sign * done)})
		})
	})
	return new(nav2_msgs.SpinResult(result)), err
}

// serveBackUp reverses whatever the signs of the goal are, as Nav2 does.
func (b *behaviors) serveBackUp(t *ros.Task, goal *nav2_msgs.BackUpGoal, feedback func(*nav2_msgs.BackUpFeedback),
) (*nav2_msgs.BackUpResult, error) {
	result, err := b.timed(backUpCodes, func() error {
		m, err := b.straight(-1, goal.Target, goal.Speed)
		if err != nil {
			return err
		}
		return b.perform(t, m, durationOf(goal.TimeAllowance), func(done float64) {
			feedback(&nav2_msgs.BackUpFeedback{DistanceTraveled: float32(done)})
		})
	})
	return new(nav2_msgs.BackUpResult(result)), err
}

func (b *behaviors) serveDriveOnHeading(t *ros.Task, goal *nav2_msgs.DriveOnHeadingGoal, feedback func(*nav2_msgs.DriveOnHeadingFeedback),
) (*nav2_msgs.DriveOnHeadingResult, error) {
	result, err := b.timed(driveOnHeadingCodes, func() error {
		m, err := b.straight(math.Copysign(1, goal.Target.X), goal.Target, goal.Speed)
		if err != nil {
			return err
		}
		if (goal.Target.X > 0) != (goal.Speed > 0) {
			return fmt.Errorf("%w: target.x is %g and speed is %g; give them the same sign", errInvalidGoal, goal.Target.X, goal.Speed)
		}
		return b.perform(t, m, durationOf(goal.TimeAllowance), func(done float64) {
			feedback(&nav2_msgs.DriveOnHeadingFeedback{DistanceTraveled: float32(done)})
		})
	})
	return new(nav2_msgs.DriveOnHeadingResult(result)), err
}

// straight returns the manoeuvre that has the sizes of a goal's target and speed.
func (b *behaviors) straight(sign float64, target geometry_msgs.Point, speed float32) (manoeuvre, error) {
	length, pace := math.Abs(target.X), float32(math.Abs(float64(speed)))
	switch {
	case target.Y != 0 || target.Z != 0:
		return manoeuvre{}, fmt.Errorf("%w: the robot moves only along x; set target.y and target.z to 0", errInvalidGoal)
	case !(length <= maxStraightMove):
		return manoeuvre{}, fmt.Errorf("%w: target.x is %g; give at most %g m", errInvalidGoal, target.X, maxStraightMove)
	case !(pace >= minStraightSpeed && pace <= maxStraightSpeed):
		return manoeuvre{}, fmt.Errorf("%w: speed is %g; give %g to %g m/s", errInvalidGoal, speed, minStraightSpeed, maxStraightSpeed)
	}
	return manoeuvre{sign: sign, length: length, speed: min(float64(pace), b.MaxSpeed)}, nil
}

// serveWait has no error codes, since Jazzy's action defines none.
func (b *behaviors) serveWait(t *ros.Task, goal *nav2_msgs.WaitGoal, feedback func(*nav2_msgs.WaitFeedback),
) (*nav2_msgs.WaitResult, error) {
	result, err := b.timed(behaviorCodes{}, func() error {
		length := durationOf(goal.Time)
		if length < 0 || length > maxWait {
			return fmt.Errorf("%w: time is %v; give 0 s to a day", errInvalidGoal, length)
		}
		if err := b.motion.Take(t); err != nil {
			return err
		}
		return b.standFor(t, length, func(left time.Duration) { feedback(&nav2_msgs.WaitFeedback{TimeLeft: convert.DurationMsg(left)}) })
	})
	return new(nav2_msgs.WaitResult(result)), err
}

// standFor waits until the robot has been free for some time.
func (v *navigator) standFor(t *ros.Task, length time.Duration, report func(left time.Duration)) error {
	end := v.hold.FreeTime() + length
	for left := length; left > 0; left = end - v.hold.FreeTime() {
		report(left)
		step := min(max(left, controlPeriod), behaviorFeedbackSteps*controlPeriod)
		if err := t.Sleep(step); err != nil {
			return err
		}
	}
	return nil
}

func durationOf(d builtin_interfaces.Duration) time.Duration {
	return ros.StampTime(builtin_interfaces.Time(d))
}
