// Package tf keeps track of coordinate frames over time, as ROS 2's tf2 does.
package tf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/ros"
)

// These errors say why a lookup failed. The last two are tf2's extrapolation into the past and into the future.
var (
	ErrNotConnected = errors.New("no transform")
	ErrTooEarly     = errors.New("transform no longer known")
	ErrTooLate      = errors.New("transform not known yet")
)

const (
	cacheTime = 10 * time.Second
	maxDepth  = 64                           // limits the walk up the tree, in case the frames form a cycle
	newest    = time.Duration(math.MinInt64) // asks a lookup for the latest samples
	forever   = time.Duration(math.MaxInt64) // the stamp of a static transform
)

// Buffer holds the transform tree of the last ten seconds. The zero value is empty.
type Buffer struct {
	frames   map[string]*frame
	recent   [8]*frame // the last that were found by name, since nearly all calls name the same few
	listener *listener // nil unless the buffer is from [Listen]
}

// frame has the history of the transform to its parent.
type frame struct {
	name    string
	parent  *frame // nil for the root of a tree, which has no samples
	static  bool
	samples []sample // oldest first
}

type sample struct {
	stamp time.Duration
	Transform
}

// Add stores a transform, unless it is malformed. Stamps may come in any order.
func (b *Buffer) Add(m geometry_msgs.TransformStamped, static bool) { b.add(&m, static) }

func (b *Buffer) add(m *geometry_msgs.TransformStamped, static bool) {
	s := sample{ros.StampTime(m.Header.Stamp), Transform(m.Transform)}
	if !valid(&s.Transform) || m.ChildFrameID == m.Header.FrameID {
		return
	}
	f := b.ensureFrame(m.ChildFrameID)
	if f.parent == nil || static || f.static || f.parent.name != m.Header.FrameID {
		*f = frame{f.name, b.ensureFrame(m.Header.FrameID), static, []sample{s}}
		return
	}
	// Dropping only when the slice is full keeps adding cheap.
	last := f.samples[len(f.samples)-1].stamp
	if len(f.samples) == cap(f.samples) && f.samples[len(f.samples)/8].stamp < last-cacheTime {
		f.samples = slices.Delete(f.samples, 0, f.firstFrom(last-cacheTime))
	}
	if s.stamp > last {
		f.samples = append(f.samples, s)
	} else if i := f.firstFrom(s.stamp); f.samples[i].stamp != s.stamp {
		f.samples = slices.Insert(f.samples, i, s)
	}
}

// find returns nil if there is no such frame.
func (b *Buffer) find(name string) *frame {
	for _, f := range &b.recent {
		if f != nil && f.name == name {
			return f
		}
	}
	f := b.frames[name]
	copy(b.recent[1:], b.recent[:])
	b.recent[0] = f
	return f
}

func (b *Buffer) ensureFrame(name string) *frame {
	f := b.find(name)
	if f == nil {
		if b.frames == nil {
			b.frames = map[string]*frame{}
		}
		f = &frame{name: name}
		b.frames[name] = f
	}
	return f
}

func (b *Buffer) dropDynamic() {
	for _, f := range b.frames {
		if !f.static {
			*f = frame{name: f.name}
		}
	}
}

// Lookup returns the pose of source in target at a time, interpolated. It
// never extrapolates.
func (b *Buffer) Lookup(target, source string, at time.Duration) (Transform, error) {
	t, _, err := b.lookup(target, source, at)
	return t, err
}

// Latest returns the pose of source in target from the newest sample of each
// link between them. Stamp is the oldest stamp among the dynamic links, or the largest
// duration if all are static.
func (b *Buffer) Latest(target, source string) (t Transform, stamp time.Duration, err error) {
	return b.lookup(target, source, newest)
}

func (b *Buffer) lookup(target, source string, at time.Duration) (Transform, time.Duration, error) {
	if target == source {
		return identity(), forever, nil
	}
	b.listener.poll()
	from, to := b.find(source), b.find(target)
	ancestor := commonAncestor(from, to)
	if ancestor == nil {
		return Transform{}, 0, &lookupError{ErrNotConnected, source, target}
	}
	var up, down sample
	err := from.poseIn(&up, ancestor, at)
	if err == nil && to == ancestor {
		return up.Transform, up.stamp, nil
	}
	err = cmp.Or(err, to.poseIn(&down, ancestor, at))
	if err != nil {
		return Transform{}, 0, &lookupError{err, source, target}
	}
	return down.Inverse().Mul(up.Transform), min(up.stamp, down.stamp), nil
}

// lookupError makes its text only on demand, since a scan that waits for its transforms fails many lookups.
type lookupError struct {
	cause          error
	source, target string
}

func (e *lookupError) Error() string {
	return fmt.Sprintf("%v from %s to %s", e.cause, e.source, e.target)
}

func (e *lookupError) Unwrap() error { return e.cause }

// commonAncestor returns the lowest frame that is at or above both, or nil.
func commonAncestor(a, b *frame) *frame {
	depthA, depthB := a.depth(), b.depth()
	if max(depthA, depthB) > maxDepth {
		return nil
	}
	for a != b && a != nil && b != nil {
		if depthA > depthB {
			a, depthA = a.parent, depthA-1
		} else {
			b, depthB = b.parent, depthB-1
		}
	}
	if a != b {
		return nil
	}
	return a
}

func (f *frame) depth() (depth int) {
	for ; f != nil && depth <= maxDepth; f = f.parent {
		depth++
	}
	return depth
}

// poseIn sets pose to the frame's in one above it, with the oldest stamp on the way.
func (f *frame) poseIn(pose *sample, ancestor *frame, at time.Duration) error {
	if f == ancestor {
		*pose = sample{forever, identity()}
		return nil
	}
	err := f.at(pose, at)
	for f = f.parent; f != ancestor && err == nil; f = f.parent {
		var above sample
		err = f.at(&above, at)
		pose.stamp = min(pose.stamp, above.stamp)
		pose.Transform = above.Mul(pose.Transform)
	}
	return err
}

// firstFrom returns the index of the first sample at or after t. It looks among the latest first, since most lookups ask for those.
func (f *frame) firstFrom(t time.Duration) int {
	const latest = 16
	from := max(0, len(f.samples)-latest)
	if f.samples[from].stamp > t {
		from = 0
	}
	return from + sort.Search(len(f.samples)-from, func(i int) bool { return f.samples[from+i].stamp >= t })
}

// at sets pose to the frame's in its parent.
func (f *frame) at(pose *sample, t time.Duration) error {
	last := &f.samples[len(f.samples)-1]
	switch {
	case f.static:
		pose.stamp, pose.Transform = forever, last.Transform
		return nil
	case t == newest || t == last.stamp:
		*pose = *last
		return nil
	case t > last.stamp:
		return ErrTooLate
	}
	i := f.firstFrom(t)
	after := &f.samples[i]
	if after.stamp == t {
		*pose = *after
		return nil
	}
	if i == 0 {
		return ErrTooEarly
	}
	before := &f.samples[i-1]
	fraction := float64(t-before.stamp) / float64(after.stamp-before.stamp)
	pose.stamp, pose.Transform = t, before.interpolate(after.Transform, fraction)
	return nil
}
