package sense

import (
	"time"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// dozeAfter is how long a robot stands on its dock before its scans are thinned to one in each dozePeriod.
	dozeAfter  = 30 * time.Second
	dozePeriod = 950 * time.Millisecond
)

// rest is a time in which the robot stands and charges.
type rest struct {
	mayDoze  func() bool
	charging bool
	at       geom.Pose // in the odom frame
	since    time.Duration
	scanAt   time.Duration // when a scan was last used
}

// DozeOnDock makes [Locator.OnScan] deliver one scan a second while the robot stands and charges, for as long as mayDoze agrees.
// Every scan comes again as soon as the wheels turn or the charge stops.
func (l *Locator) DozeOnDock(mayDoze func() bool) {
	l.rest = &rest{mayDoze: mayDoze}
	OnBattery(l.node, func(b Battery) { l.rest.charging = b.Charging })
}

func (l *Locator) dozesThroughScan() bool {
	r, now := l.rest, l.node.Now()
	if r == nil {
		return false
	}
	if !r.charging || !r.mayDoze() {
		r.since = now
		return false
	}
	pose, err := l.Odometry()
	if err != nil || pose != r.at {
		r.at, r.since = pose, now
	}
	if now-r.since > dozeAfter && now-r.scanAt < dozePeriod {
		return true
	}
	r.scanAt = now
	return false
}
