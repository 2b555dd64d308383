package navigator

import (
	"cmp"
	"testing"
	"time"

	"github.com/wend-robotics/wend/nav/geom"
)

func TestABumpIsTakenBackOnlyIfItsCauseWasSeenToLeave(t *testing.T) {
	contact, beside := geom.Point{X: 1}, geom.Point{X: 1.1}
	for name, c := range map[string]struct {
		from, until    time.Duration // when the lidar shows something beside the contact
		width          float64
		isMapped, want bool
	}{
		"a pet darts by":           {from: 300 * time.Millisecond, until: 2 * time.Second, want: true},
		"a pet sits down":          {until: time.Hour},
		"glass glints":             {until: 2 * time.Second, width: 0.03},
		"a shoe":                   {},
		"a pet passes later":       {from: 3 * time.Second, until: 4 * time.Second},
		"a wall goes out of sight": {until: 2 * time.Second, isMapped: true},
	} {
		causes := bumpCauses{{contact: contact}}
		var left geom.Path
		for now := time.Duration(0); now < 2*contactLifetime; now += 100 * time.Millisecond {
			var hits geom.Path
			if now >= c.from && now < c.until {
				hits = geom.Path{beside, beside.Add(geom.Point{Y: cmp.Or(c.width, 0.15)})}
			}
			left = append(left, causes.update(hits, func(geom.Point) bool { return !c.isMapped }, now)...)
		}
		if (len(left) == 1) != c.want || len(causes) > 0 {
			t.Errorf("%s: %v are taken back, and %d still watched", name, left, len(causes))
		}
	}
}
