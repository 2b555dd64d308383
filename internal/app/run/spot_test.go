package run_test

import (
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

func TestASpotThatReachesThroughAWallIsCleanedOnBothSides(t *testing.T) {
	t.Parallel()
	// The door is far from the spot, and the robot comes to the smaller side first.
	const world = "size: [5.2, 4.2]\ndock: [0.35, 0.8, 3.1416]\nwalls: [{from: [2.5, 0], to: [2.5, 3.3]}]"
	goal := wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean}
	goal.Order.Spots = []geometry_msgs.Point{{X: 2.8, Y: 0.9}}
	expect(t, start(t, world, "", 1).ExecuteMission(t.Context(), run.Mission{RunMissionGoal: goal}, nil), "done", true, 0.97)
}
