package coverage

import (
	"math"
	"time"
)

// A round is given up once failed legs have taken maxStall with no more than stallArea m² gained, as when the robot is shut in.
const (
	maxStall  = 15 * time.Minute
	stallArea = 0.25
)

// stall is the time that failed legs have taken since the swept area last changed noticeably.
type stall struct {
	wasted time.Duration
	swept  float64 // m²
}

func (s *stall) add(took time.Duration, swept float64) {
	if math.Abs(swept-s.swept) > stallArea {
		*s = stall{swept: swept}
	}
	s.wasted += took
}
