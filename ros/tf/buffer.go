// Package tf keeps track of coordinate frames over time, as ROS 2's tf2 does.
package tf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/ros"
)

// Why a lookup fails.
var (
	ErrNotConnected = errors.New("no transform")
	ErrTooEarly     = errors.New("transform no longer known")
	ErrTooLate      = errors.New("transform not known yet")
)

const (
	memory   = 10 * time.Second
	maxDepth = 64 // ends the walk if frames are each other's parents
	newest   = time.Duration(math.MinInt64)
	forever  = time.Duration(math.MaxInt64)
)

// Buffer holds the last ten seconds of transforms. The zero value is empty.
type Buffer struct {
	links map[string]*link // by child frame
}

type link struct {
	parent  string
	static  bool
	samples []sample // oldest first
}

type sample struct {
	stamp time.Duration
	Transform
}

// Add stores a transform, unless it is malformed. Stamps may come in any order.
func (b *Buffer) Add(m geometry_msgs.TransformStamped, static bool) {
	s := sample{ros.StampTime(m.Header.Stamp), Transform(m.Transform)}
	if !s.valid() || m.ChildFrameID == m.Header.FrameID {
		return
	}
	l := b.links[m.ChildFrameID]
	if l == nil || static || l.static || l.parent != m.Header.FrameID {
		if b.links == nil {
			b.links = map[string]*link{}
		}
		b.links[m.ChildFrameID] = &link{m.Header.FrameID, static, []sample{s}}
		return
	}
	if s.stamp > l.samples[len(l.samples)-1].stamp {
		l.samples = append(l.samples, s)
	} else if i := l.firstFrom(s.stamp); l.samples[i].stamp != s.stamp {
		l.samples = slices.Insert(l.samples, i, s)
	}
	// Dropping in batches keeps adding cheap.
	if last := l.samples[len(l.samples)-1].stamp; l.samples[0].stamp < last-2*memory {
		l.samples = slices.Delete(l.samples, 0, l.firstFrom(last-memory))
	}
}

// Lookup returns the pose of source in target at a time, interpolated. It
// never extrapolates.
func (b *Buffer) Lookup(target, source string, at time.Duration) (Transform, error) {
	t, _, err := b.lookup(target, source, at)
	return t, err
}

// Latest returns the pose of source in target from the newest sample of each
// link between them. Stamp is that of the stalest moving link, or the largest
// duration if none moves.
func (b *Buffer) Latest(target, source string) (t Transform, stamp time.Duration, err error) {
	return b.lookup(target, source, newest)
}

func (b *Buffer) lookup(target, source string, at time.Duration) (Transform, time.Duration, error) {
	var sourceLinks, targetLinks [maxDepth]*link
	up, sourceRoot := b.ancestry(source, sourceLinks[:0])
	down, targetRoot := b.ancestry(target, targetLinks[:0])
	if sourceRoot != targetRoot {
		return Transform{}, 0, fmt.Errorf("%w from %s to %s", ErrNotConnected, source, target)
	}
	for len(up) > 0 && len(down) > 0 && up[len(up)-1] == down[len(down)-1] {
		up, down = up[:len(up)-1], down[:len(down)-1]
	}
	ends, stamp := [2]Transform{identity(), identity()}, forever
	for side, links := range [2][]*link{up, down} {
		for _, l := range links {
			s, err := l.at(at)
			if err != nil {
				return Transform{}, 0, fmt.Errorf("%w from %s to %s", err, source, target)
			}
			ends[side], stamp = s.Mul(ends[side]), min(stamp, s.stamp)
		}
	}
	return ends[1].Inverse().Mul(ends[0]), stamp, nil
}

func (b *Buffer) ancestry(frame string, links []*link) (_ []*link, root string) {
	for l := b.links[frame]; l != nil && len(links) < maxDepth; l = b.links[frame] {
		links, frame = append(links, l), l.parent
	}
	return links, frame
}

func (l *link) firstFrom(t time.Duration) int {
	return sort.Search(len(l.samples), func(i int) bool { return l.samples[i].stamp >= t })
}

func (l *link) at(t time.Duration) (sample, error) {
	last := l.samples[len(l.samples)-1]
	switch {
	case l.static:
		return sample{forever, last.Transform}, nil
	case t == newest || t == last.stamp:
		return last, nil
	case t > last.stamp:
		return sample{}, ErrTooLate
	case t < l.samples[0].stamp:
		return sample{}, ErrTooEarly
	}
	i := l.firstFrom(t)
	after := l.samples[i]
	if after.stamp == t {
		return after, nil
	}
	before := l.samples[i-1]
	return sample{t, before.interpolate(after.Transform, float64(t-before.stamp)/float64(after.stamp-before.stamp))}, nil
}
