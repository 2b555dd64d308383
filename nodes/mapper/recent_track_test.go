package mapper

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
)

func TestTheTrackOfAFastRobotHasNoGaps(t *testing.T) {
	var track recentTrack
	track.add(geom.Point{}, 0)
	track.add(geom.Point{X: 2.4}, time.Second)
	if !track.passes(geom.Point{X: 1.2}) {
		t.Error("the track does not pass between its points")
	}
}

func TestOnlyTheLastSecondsOfTheTrackCount(t *testing.T) {
	const speed = 0.3 // m/s
	var track recentTrack
	for now := time.Duration(0); now < time.Minute; now += 100 * time.Millisecond {
		track.add(geom.Point{X: speed * now.Seconds()}, now)
	}
	for p, want := range map[geom.Point]bool{{X: 17.1}: true, {X: 13}: true, {X: 6}: false, {X: 17, Y: 0.6}: true, {X: 17, Y: 1.2}: false} {
		if track.passes(p) != want {
			t.Errorf("%v: passes should be %v", p, want)
		}
	}
}
