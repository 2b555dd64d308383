package delivery

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/ros"
)

func TestAStateThatIsOnlyRepeatedGrowsOld(t *testing.T) {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	n, err := graph.NewNode("delivery", ros.NodeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	b := &building.Building{Floors: []building.Floor{{Name: "G"}}, Lifts: []building.Lift{{Name: "main", Doors: []building.Spot{{}}}}}
	l := newLifts(n, b, false)
	state := rmf_lift_msgs.LiftState{LiftName: "main", CurrentFloor: "G", DoorState: rmf_lift_msgs.LiftStateDoorOpen, SessionID: "/delivery"}
	connected := true
	n.Every(time.Second, func() {
		if connected {
			state.LiftTime = ros.Stamp(n.ROSTime())
		}
		l.onState(&state)
	})
	graph.Run(2 * liftStateTimeout)
	if !l.readyAt(0, 0) {
		t.Error("a lift that stands open must be ready")
	}
	connected = false
	graph.Run(2 * liftStateTimeout)
	if l.readyAt(0, 0) {
		t.Error("the robot would board on a state from before the adapter lost its lift")
	}
}
