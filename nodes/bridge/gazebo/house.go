package gazebo

import (
	"fmt"
	"math"

	"github.com/wend-robotics/wend/internal/gz"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/sdf"
)

// placing is where a model stands.
type placing struct {
	geom.Pose
	z float64
}

// stage makes Gazebo's building follow the models of its lifts and people.
type stage struct {
	heights []float64 // m, of the cabins
	placed  map[string]placing
	moves   gz.Message // a Pose_V
}

func (s *stage) place(name string, at placing) {
	if s.placed[name] != at {
		s.placed[name], s.moves = at, s.moves.With(2, poseMsg(at).WithText(2, name))
	}
}

// stageHouse runs with each true pose, which has the robot at a height.
func (b *Bridge) stageHouse(h *sim.House, height, elapsed float64) {
	// A cabin that starts or stops at once would throw the robot up.
	const lag = 0.3 // s
	s, floor := &b.house, b.Truth.State().Floor
	if s.placed == nil {
		s.heights, s.placed = make([]float64, len(h.Lifts)), map[string]placing{}
	}
	expected := float64(floor * sdf.Storey)
	for i, l := range h.Lifts {
		s.heights[i] += (l.Height*sdf.Storey - s.heights[i]) * min(1, elapsed/lag)
		b.server.publish(sdf.Cabin(i), gz.Message{}.WithFloat(2, s.heights[i]))
		if l.Holds(l.Doors[0].Pose, b.motion.Pose.Point) {
			expected = s.heights[i]
		}
	}
	if math.Abs(height-expected) > 1 {
		b.server.end(fmt.Errorf("the robot has fallen in Gazebo: it is %.1f m up, not %.1f m", height, expected))
	}
	if len(b.server.requests) > 0 {
		return
	}
	for i, l := range h.Lifts {
		for _, door := range l.Doors {
			s.place(sdf.Door(i, door.Floor), placing{door.Compose(geom.NewPose(0, l.DoorWidth*l.OpenAt(door.Floor), 0)), float64(door.Floor * sdf.Storey)})
		}
		for j := range sdf.MostRiders {
			at := placing{z: sdf.Offstage}
			if j < len(l.Riders) {
				at = placing{geom.Pose{Point: l.Doors[0].Global(l.Riders[j])}, math.Round(100*s.heights[i]) / 100}
			}
			s.place(sdf.Rider(i, j), at)
		}
	}
	for floor := range h.Floors {
		for i, p := range h.People(floor) {
			s.place(sdf.Person(floor, i), placing{geom.Pose{Point: p}, float64(floor * sdf.Storey)})
		}
	}
	if s.moves != nil {
		b.server.order(request{"set_pose_vector", "Pose_V", s.moves})
		s.moves = nil
	}
}
