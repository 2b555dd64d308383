package mapper

import (
	"math"

	"github.com/wend-robotics/wend/nav/logodds"
)

// maxMaskedAngle is in radians. No post on a robot hides more of its lidar's view.
const maxMaskedAngle = 0.35

// limitNoReturns shortens each beam without a return to at most maxRange, in place.
//
// A narrow run of them between two hits ends at the nearer hit. It may be a post that the driver masks, or something black,
// and would then clear a streak through the wall. A real opening widens as the robot comes closer.
func limitNoReturns(beams []logodds.Beam, maxRange float64) {
	narrow := math.Cos(maxMaskedAngle)
	at := func(i int) *logodds.Beam { return &beams[(i+len(beams))%len(beams)] }
	for i := range beams {
		if beams[i].Hit {
			continue
		}
		beams[i].Range = min(beams[i].Range, maxRange)
		if before := at(i - 1); before.Hit {
			end := i
			for !at(end).Hit {
				end++
			}
			if after := at(end); before.Direction.Dot(after.Direction) > narrow && 2*(end-i) < len(beams) {
				for k := i; k < end; k++ {
					at(k).Range = min(at(k).Range, before.Range, after.Range)
				}
			}
		}
	}
}
