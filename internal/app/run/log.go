package run

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/ros"
)

// nodeLog is the text of run.log: what the nodes have written to /rosout, in whichever process they run.
type nodeLog []byte

func (l *nodeLog) listen(n *ros.Node) {
	ros.Subscribe(n, "/rosout", ros.QoS{TransientLocal: true, Depth: 1000}, func(m *rcl_interfaces.Log) {
		// Levels are 10 apart in ROS 2 and 4 in slog.
		level := slog.Level(4 * (int(m.Level) - int(rcl_interfaces.LogInfo)) / 10)
		*l = fmt.Appendf(*l, "[%s] [%.3f] [%s]: %s\n", level, ros.StampTime(m.Stamp).Seconds(), m.Name, m.Msg)
	})
}

// spans holds the times, in seconds, at which a condition began and ceased to hold, in turn.
type spans []float64

func (s *spans) set(holds bool, now float64) {
	held := len(*s)%2 == 1
	if holds != held {
		*s = append(*s, now)
	}
}

func (s spans) covers(time float64) bool {
	changes, _ := slices.BinarySearch(s, time)
	return changes%2 == 1
}
