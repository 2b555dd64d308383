package sense

import (
	"fmt"
	"time"
)

// slowestScan is the longest time between two scans of a lidar that works.
const slowestScan = 2 * time.Second

// droppedScans is a run of scans that came, but for which tf lacked a transform.
type droppedScans struct {
	noted       bool  // false until the first scan
	err         error // nil if the last scan was used
	first, last time.Duration
}

// NoteScan records the error of a scan's lookup in tf, or nil if the scan could be used. The locator's own OnScan methods call it.
func (l *Locator) NoteScan(err error) {
	if l.MissingTransform() == nil {
		l.dropped.first = l.node.Now()
	}
	l.dropped.noted = true
	l.dropped.err = err
	l.dropped.last = l.node.Now()
}

// ScansCome reports whether a scan has come lately, whether or not it could be used.
func (l *Locator) ScansCome() bool {
	return l.dropped.noted && l.node.Now()-l.dropped.last <= slowestScan
}

// MissingTransform returns tf's error, which names both frames, while scans come that cannot be placed. It is nil otherwise.
func (l *Locator) MissingTransform() error {
	if !l.ScansCome() {
		return nil
	}
	return l.dropped.err
}

// droppedScansWarning is silent at first, since transforms may come later than scans while nodes start.
func (l *Locator) droppedScansWarning() map[string]string {
	err := l.MissingTransform()
	if err == nil || l.node.Now()-l.dropped.first < InputTimeout {
		return nil
	}
	const format = "scans come, but cannot be placed: %v; run wend doctor, which checks the frames and the clocks"
	return map[string]string{"scans_dropped": fmt.Sprintf(format, err)}
}
