package sim_test

import (
	"testing"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

func TestAPetThatLiesFlatIsHeardButNotSeen(t *testing.T) {
	route := [][2]float64{{middle.X + 1, middle.Y}, {middle.X + 1.2, middle.Y}}
	s := among(t, "", world.Walker{Kind: world.Pet, Route: route, Walks: world.Span{2, 2}, Rests: world.Span{20, 20}, LiesFlat: 1})
	moves := func() bool {
		before := s.Walkers(0)[0]
		run(s, sim.Command{}, 2.5)
		return s.Walkers(0)[0] != before
	}
	waitUntil(t, s, moves)
	waitUntil(t, s, func() bool { return !moves() })
	settled := s.State().Time
	s.Carry(geom.Pose{Point: middle.Point, Yaw: s.Walkers(0)[0].Sub(middle.Point).Angle()})
	if echo, seen := s.Sonar(0), lidarAhead(s); echo > 1.5 || seen < 2 {
		t.Errorf("the sonar gives %.2f m, and the lidar %.2f", echo, seen)
	}
	waitUntil(t, s, func() bool { return lidarAhead(s) < 1.6 })
	if rest := s.State().Time - settled; rest < 14 {
		t.Errorf("it got up after %.0f s", rest)
	}
}

func TestADoorSwingsButNotIntoTheRobot(t *testing.T) {
	leaf := world.Shape{Name: "leaf", At: [2]float64{middle.X + 1, middle.Y}, Size: [2]float64{0.05, 0.8}}
	s := start(t, func(w *world.World, _ *sim.Params) {
		w.Doors = []world.Door{{Shut: leaf, OpenFor: world.Span{2, 2}, ShutFor: world.Span{6, 6}}}
	})
	isShut := func() bool { return s.Solid().At(leaf.Pose().Point, false) }
	run(s, sim.Command{}, 24)
	if len(s.UsualDoors()) != 1 {
		t.Error("the door is shut for most of the time")
	}
	waitUntil(t, s, isShut)
	waitUntil(t, s, func() bool { return !isShut() })
	s.Carry(leaf.Pose())
	run(s, sim.Command{}, 30)
	if isShut() {
		t.Error("the door has shut on the robot")
	}
	s.Carry(geom.Pose{Point: middle.Point})
	run(s, sim.Command{}, 0.1)
	if !isShut() {
		t.Error("the door did not shut once the robot had left")
	}
}

func lidarAhead(s *sim.Simulation) float32 {
	first, increment := s.Params().Lidar.Angles(s.Params().Lidar.Rays)
	return s.Scan()[int(-first/increment+0.5)]
}
