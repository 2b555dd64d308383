package lifecycle_msgs

import (
	"time"

	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
	"github.com/wend-robotics/wend/msgs/cdr"
)

// passStamp passes Jazzy's nanoseconds as a Time.
func passStamp(s *cdr.Stream, m *TransitionEvent) {
	const second = uint64(time.Second)
	wire := builtin_interfaces.Time{Sec: int32(m.Timestamp / second), Nanosec: uint32(m.Timestamp % second)}
	wire.CDR(s)
	if s.Reading() {
		m.Timestamp = uint64(max(wire.Sec, 0))*second + uint64(wire.Nanosec)
	}
}
