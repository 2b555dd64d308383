package run_test

import (
	"testing"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/stack"
)

func TestARobotThatStartsAgainstAWallGetsAway(t *testing.T) {
	t.Parallel()
	r := start(t, "size: [2.2, 1.7]\ndock: [0.35, 0.85, 3.1416]", "", 1)
	r.Truth.Carry(geom.NewPose(2.1-r.Truth.Params().Radius+0.002, 0.85, 0))
	result := r.Execute(t.Context(), wend_msgs.RunMissionGoalClean, nil)
	if result.Coverage < 0.9 {
		t.Error(result.Summary())
	}
}

func TestARobotWithoutABumperDoesNotKeepPushingACat(t *testing.T) {
	t.Parallel()
	const catInDoor = `size: [5.4, 4.5]
dock: [4.8, 3.0, 3.1416]
walls: [{from: [2.45, 0], to: [2.45, 4.5]}]
doors: [{at: [2.45, 3.0], size: [0.1, 0.9]}]
furniture: [{at: [2.2, 3.0], size: [0.2, 0.8], height: 0.07}]
`
	r := startWith(t, catInDoor, everyNode("sensors: harsh, patience: 0"), stack.Config{Body: "jackal"}, 1)
	if result := r.Execute(t.Context(), "explore", nil); !result.Home || result.Contacts > 6 || result.PoseError > 0.15 {
		t.Error(result.Summary())
	}
}
