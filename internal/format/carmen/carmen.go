// Package carmen reads the laser scans of a CARMEN log.
package carmen

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
)

const (
	limitMB = 512
	// maxRange is the longest return that counts, in metres. Logs write a missing return as 50 or more.
	maxRange = 30
	// maxOdometryStep is the most, in metres, that odometry can move between two scans.
	maxOdometryStep = 100
)

// Log holds the scans of a log's front laser.
type Log struct {
	Sweeps []Sweep
	// ScansOnly leaves the poses out. Read sets it if a SLAM program has rewritten them.
	ScansOnly bool
}

// Sweep is one laser scan of a log, with its odometry pose.
type Sweep struct {
	Stamp    string // the ipc time, as written
	Time     float64
	odometry geom.Pose
	mount    geom.Pose
	readings lidar.Readings
}

// Spacing returns the median distance between two scans, in metres, by the log's poses.
func (l *Log) Spacing() float64 {
	steps := []float64{0}
	for i := 1; i < len(l.Sweeps); i++ {
		steps = append(steps, l.Sweeps[i].odometry.Dist(l.Sweeps[i-1].odometry.Point))
	}
	slices.Sort(steps)
	return steps[len(steps)/2]
}

// Scan returns a sweep without its missing returns, which in real buildings are often glass.
func (l *Log) Scan(i int) lidar.Scan {
	s := l.Sweeps[i]
	scan := lidar.Scan{Time: s.Time, Origin: s.mount.Point, NoOdometry: l.ScansOnly}
	if !l.ScansOnly {
		scan.Odometry = s.odometry
	}
	s.readings.First += s.mount.Yaw
	for _, b := range s.readings.Beams {
		if b.Hit {
			scan.Beams = append(scan.Beams, b)
		}
	}
	return scan
}

// Read reads the FLASER lines of a log or, if it has none, the ROBOTLASER1 lines.
func Read(path string) (*Log, error) {
	lines, err := input.Lines(path, limitMB)
	if err != nil {
		return nil, err
	}
	log := &Log{}
	offset := 0.0
	var robotLaser []Sweep
	for number, line := range lines {
		if number == 1 {
			if err := checkFormat(line); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		f := &fields{rest: strings.Fields(line)}
		kind := strings.ToUpper(f.word())
		switch {
		case kind == "FLASER":
			log.Sweeps = f.appendTo(log.Sweeps, f.frontLaser(offset))
		case kind == "ROBOTLASER1":
			robotLaser = f.appendTo(robotLaser, f.robotLaser())
		case kind == "PARAM" && len(f.rest) > 0 && strings.EqualFold(f.rest[0], "robot_frontlaser_offset"):
			f.word() // the parameter's name
			offset = f.offset()
		case kind == "NEFF" || kind == "VERTEX2": // GMapping's and TORO's own lines
			log.ScansOnly = true
		case kind[0] != '#' && !isName(kind):
			f.fail(errors.New("it does not begin with the name of a message"))
		}
		if f.err != nil {
			return nil, fmt.Errorf("%s:%d: damaged line: %w; mend or delete it", path, number, f.err)
		}
	}
	if log.Sweeps == nil {
		log.Sweeps = robotLaser
	}
	if log.Sweeps == nil {
		return nil, fmt.Errorf("%s: no FLASER or ROBOTLASER1 line; give a CARMEN log, named .gz if it is gzipped", path)
	}
	if err := cmp.Or(checkOrder(log.Sweeps), checkRanges(log.Sweeps)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

func isName(word string) bool {
	return unicode.IsLetter(rune(word[0])) && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

// fields is the rest of a line. After the first error its methods return zeros.
type fields struct {
	rest []string
	err  error
}

func (f *fields) fail(err error) {
	f.rest = nil
	if f.err == nil {
		f.err = err
	}
}

func (f *fields) word() string {
	if len(f.rest) == 0 {
		f.fail(errors.New("it is cut short"))
		return ""
	}
	word := f.rest[0]
	f.rest = f.rest[1:]
	return word
}

func (f *fields) parse(word string) float64 {
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		f.fail(fmt.Errorf("%.20q is not a number", word))
	}
	return number
}

// bounded reads a number whose magnitude is at most limit.
func (f *fields) bounded(limit float64) float64 {
	word := f.word()
	number := f.parse(word)
	if math.Abs(number) <= limit {
		return number
	}
	f.fail(fmt.Errorf("%.20s is out of range", word))
	return 0
}

func (f *fields) offset() float64 { return f.bounded(10) }

func (f *fields) pose() geom.Pose {
	return geom.NewPose(f.bounded(1e7), f.bounded(1e7), geom.Wrap(f.bounded(1e7)))
}

// list reads a count and that many numbers. At least tail other fields must follow them.
func (f *fields) list(tail int) (values []float32) {
	count := f.bounded(1e6)
	if count < 0 || count != math.Trunc(count) || int(count) > len(f.rest)-tail {
		f.fail(fmt.Errorf("it announces %g readings and has %d", count, max(0, len(f.rest)-tail)))
		return nil
	}
	values = slices.Grow(values, int(count))
	for range int(count) {
		values = append(values, float32(f.parse(f.word())))
	}
	return values
}

func (f *fields) frontLaser(offset float64) Sweep {
	const tail = 9
	s := Sweep{mount: geom.NewPose(offset, 0, 0)}
	s.readings = lidar.Readings{First: -math.Pi / 2, Max: maxRange, Ranges: f.list(tail)}
	// The scan spans half a turn in whole or half degrees. Some drivers leave out the last ray.
	s.readings.Step = math.Pi / float64(max(len(s.readings.Ranges)&^1, 2))
	if extra := len(f.rest) - tail; extra > 0 {
		f.fail(fmt.Errorf("it announces %d readings and has %d", len(s.readings.Ranges), len(s.readings.Ranges)+extra))
	}
	f.pose() // the laser's pose, which a localizer may have corrected
	s.odometry = f.pose()
	return s
}

func (f *fields) robotLaser() (s Sweep) {
	const tail = 14
	f.word() // the laser's type
	s.readings.First = f.bounded(7)
	f.word() // the field of view
	s.readings.Step = f.bounded(7)
	s.readings.Max = min(f.bounded(1e6)-0.01, maxRange)
	f.word() // the accuracy
	f.word() // the mode of remissions
	s.readings.Ranges = f.list(tail + 1)
	f.list(tail) // the remissions
	laser := f.pose()
	s.odometry = f.pose()
	s.mount = s.odometry.To(laser)
	if s.mount.Len() > 10 {
		f.fail(errors.New("the laser is not on the robot"))
	}
	f.rest = f.rest[max(0, len(f.rest)-3):] // past speeds and safety distances
	return s
}

// appendTo reads the stamp that ends every message, and appends the completed sweep.
func (f *fields) appendTo(sweeps []Sweep, s Sweep) []Sweep {
	if len(f.rest) > 0 {
		s.Stamp = strings.Clone(f.rest[0])
	}
	s.Time = f.bounded(1e12)
	if len(sweeps) > 0 && s.odometry.Dist(sweeps[len(sweeps)-1].odometry.Point) > maxOdometryStep {
		f.fail(fmt.Errorf("the odometry jumps by more than %d m", maxOdometryStep))
	}
	return append(sweeps, s)
}
