package navigator

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/smooth"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/ros"
)

const (
	// smootherID is that of Nav2's default configuration.
	smootherID = "simple_smoother"
	// maxSmoothedLength, in metres, bounds the time that one goal takes.
	maxSmoothedLength = 2000
)

var (
	errUnknownSmoother = errors.New("there is no smoother")
	errPathCollides    = errors.New("the path runs into an obstacle")
)

func (v *navigator) smoothPath(t *ros.Task, goal *nav2_msgs.SmoothPathGoal, _ func(*nav2_msgs.SmoothPathFeedback),
) (*nav2_msgs.SmoothPathResult, error) {
	began := v.node.Now()
	path, err := v.smoothGoal(t, goal)
	if err != nil {
		return &nav2_msgs.SmoothPathResult{ErrorCode: smoothErrorCode(err), ErrorMsg: err.Error()}, err
	}
	took := convert.DurationMsg(v.node.Now() - began)
	return &nav2_msgs.SmoothPathResult{Path: *v.pathMsg(path), SmoothingDuration: took, WasCompleted: true}, nil
}

func (v *navigator) smoothGoal(t *ros.Task, goal *nav2_msgs.SmoothPathGoal) (motion.Path, error) {
	if goal.SmootherID != "" && goal.SmootherID != smootherID {
		return nil, fmt.Errorf("%w %.40q; use %s", errUnknownSmoother, goal.SmootherID, smootherID)
	}
	path, err := v.pathOnMap(t, goal.Path, true)
	if err != nil {
		return nil, err
	}
	if path.Points().Length() > maxSmoothedLength {
		return nil, fmt.Errorf("%w, or is longer than %d m", errBadPath, maxSmoothedLength)
	}
	s, robot, least := v.scene(), v.robot, v.gap()
	reverses := robot.Polygon != nil && hasReversing(path)
	collision := -1
	err = t.Compute(func() {
		gap := s.gaps(robot, least)
		path = smooth.Path(path.Densify(pathStep, math.Pi), reverses, gap, least)
		if goal.CheckForCollisions {
			collision = slices.IndexFunc(path, func(pose geom.Pose) bool { return gap(pose) < 0 })
		}
	})
	if collision >= 0 {
		return nil, fmt.Errorf("%w at (%.1f, %.1f)", errPathCollides, path[collision].X, path[collision].Y)
	}
	return path.Densify(pathStep, math.Pi), err
}

// gaps returns a function for the distance from the footprint at a pose to the obstacles, as far as a limit. Unknown floor is none.
func (s scene) gaps(robot motion.Robot, limit float64) func(geom.Pose) float64 {
	open := s.open()
	halfCell := open.Resolution / 2
	return func(pose geom.Pose) float64 {
		gap := limit
		for i := range open.Disc(pose.Point, robot.Radius+limit+halfCell) {
			if !open.Cells[i] {
				gap = min(gap, robot.Distance(pose.Local(open.Point(i)))-halfCell)
			}
		}
		return gap
	}
}

func smoothErrorCode(err error) uint16 {
	switch {
	case errors.Is(err, errUnknownSmoother):
		return nav2_msgs.SmoothPathResultInvalidSmoother
	case errors.Is(err, errBadPath):
		return nav2_msgs.SmoothPathResultInvalidPath
	case errors.Is(err, errPathCollides):
		return nav2_msgs.SmoothPathResultSmoothedPathInCollision
	case managed.IsWithdrawn(err):
		return nav2_msgs.SmoothPathResultNone
	}
	return nav2_msgs.SmoothPathResultUnknown
}
