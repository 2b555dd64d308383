package carmen

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

const (
	// maxTimeStepBack is the most, in seconds, by which a scan may be older than one before it.
	// A logger writes messages as they arrive, so small steps back are normal.
	maxTimeStepBack = 10
	// No laser of a CARMEN robot reaches implausibleRange metres.
	implausibleRange = 100
)

// otherFormats are the files that get mistaken for a log, by their first bytes.
var otherFormats = []struct{ magic, advice string }{
	{"\x1f\x8b", "it is gzipped; add .gz to its name"},
	{"BZh", "it is packed with bzip2; unpack it first"},
	{"\xfd7zXZ", "it is packed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "it is packed with zstd; unpack it first"},
	{"PK\x03\x04", "it is a zip archive; unpack it first"},
	{"\xff\xfe", "it is UTF-16 text; save it as UTF-8"},
	{"\xfe\xff", "it is UTF-16 text; save it as UTF-8"},
	{"#ROSBAG", "it is a ROS bag, but of ROS 1; rosbags-convert makes one of ROS 2 from it"},
	{"\x89MCAP", "it is a ROS bag; add .mcap to its name"},
	{"SQLite format", "it is a ROS bag or another database; add .db3 to the name of a bag"},
}

// checkFormat returns an error if a file's first line shows that it is no log.
func checkFormat(line string) error {
	for _, format := range otherFormats {
		if strings.HasPrefix(line, format.magic) {
			return errors.New(format.advice)
		}
	}
	return nil
}

// checkOrder returns an error unless the scans run forward in time.
func checkOrder(sweeps []Sweep) error {
	const advice = "put the lines in the order of time, and give one log at a time"
	latest := sweeps[0]
	for _, s := range sweeps {
		if s.Time < latest.Time-maxTimeStepBack {
			return fmt.Errorf("the time goes back from %s to %s; %s", latest.Stamp, s.Stamp, advice)
		}
		if s.Time > latest.Time {
			latest = s
		}
	}
	back := 0
	for i, s := range sweeps[1:] {
		if s.Time < sweeps[i].Time {
			back++
		}
	}
	if last := sweeps[len(sweeps)-1]; last.Time < sweeps[0].Time || 3*back > len(sweeps) {
		return fmt.Errorf("the time goes back at %d of %d scans; %s", back, len(sweeps), advice)
	}
	return nil
}

// checkRanges returns an error if the readings cannot be metres.
func checkRanges(sweeps []Sweep) error {
	var readings, hits, implausible int
	for _, s := range sweeps {
		// A missing return may be written as any large number, but always as the same one.
		var largest float32
		for _, r := range s.readings.Ranges {
			if r > largest && !math.IsInf(float64(r), 1) {
				largest = r
			}
		}
		for _, r := range s.readings.Ranges {
			readings++
			if r > 0 && float64(r) < s.readings.Max {
				hits++
			} else if r > implausibleRange && r < largest {
				implausible++
			}
		}
	}
	switch {
	case hits == 0:
		return fmt.Errorf("no reading is within range, which ends at %d m; give the ranges in metres", maxRange)
	case 4*implausible > readings:
		return fmt.Errorf("%d %% of the readings are over %d m; give the ranges in metres", 100*implausible/readings, implausibleRange)
	}
	return nil
}
