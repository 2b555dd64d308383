package gazebo

import (
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/sdf"
)

// snapshot is what a new Gazebo needs to go on from where the run stands.
type snapshot struct {
	time     time.Duration
	requests []request                   // the calls that add the robot, and repeat the events so far
	topics   map[string]func(gz.Message) // the handlers of the Gazebo topics
	obstacle string                      // why Gazebo's world cannot be brought back, or ""
}

// snapshot also prepares the bridge for a new Gazebo, whose odometry starts at zero and whose models stand where the SDF has them.
func (b *Bridge) snapshot() snapshot {
	s := snapshot{time: b.now, topics: maps.Clone(b.topics), obstacle: b.obstacleToRestart()}
	for _, system := range b.server.Lacks {
		s.requests = append(s.requests, addSystem(system))
	}
	robot := b.onFloor(b.Truth.State().Pose)
	if !b.server.HasDock && b.server.file != "" {
		s.requests = append(s.requests, create(sdf.DockAlone(geom.Pose{}), sdf.Dock, robot))
	}
	s.requests = slices.AppendSeq(s.requests, maps.Values(b.staged))
	s.requests = append(s.requests, create(b.urdf, robotName, robot))
	b.odometryOrigin = b.motion.Odometry
	b.moving = movingModels{}
	return s
}

func (b *Bridge) obstacleToRestart() string {
	if b.now == 0 {
		return ""
	}
	if b.server.file != "" {
		return "Wend does not know what has moved in an SDF world"
	}
	if h := b.Truth.House(); h != nil && b.cabin(h) != nil {
		return "the robot is in a lift"
	}
	return ""
}

// stage makes a call that changes a model for good, and keeps it for the next snapshot.
func (b *Bridge) stage(model string, r request) {
	b.staged[model] = r
	b.server.enqueue(r)
}
