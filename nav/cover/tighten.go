package cover

// This file shortens an ordered tour. The drives between strokes clean as well, which is known only once the strokes
// have their order. So each stroke's ends slide to where distance and floor balance, and a stroke that does not pay is dropped.

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// slideStep is how far, in metres, the end of a stroke moves at a time.
	slideStep = 0.035
	// looseLength is how much of each end of a stroke, in metres, can be given up.
	looseLength = 0.8
	// strokeCost stands for the time that the robot loses by turning into a stroke, in metres of driving.
	strokeCost = 0.2
)

// span is a stroke in three parts, of which the outer two may change their length. Both of those lead away from the middle.
type span struct {
	middle   geom.Path
	ends     [2]geom.Path // the start and the end
	straight bool
}

func newSpan(stroke geom.Path) span {
	length := stroke.Length()
	loose := min(looseLength, length/2)
	path := stroke.Simplify(simplifyTolerance)
	head, rest := cut(path, loose)
	middle, tail := cut(rest, length-2*loose)
	return span{middle: middle, ends: [2]geom.Path{reversed(head), tail}, straight: len(stroke) == 2}
}

func (s span) path() geom.Path {
	path := slices.Compact(slices.Concat(reversed(s.ends[0]), s.middle, s.ends[1]))
	if s.straight {
		return endpoints(path)
	}
	return path
}

// cut divides a path at a distance from its start. Both parts have the point there.
func cut(path geom.Path, distance float64) (before, after geom.Path) {
	for i := 1; i < len(path); i++ {
		step := path[i].Dist(path[i-1])
		if distance < step {
			at := path[i-1].Lerp(path[i], max(0, distance)/step)
			return slices.Compact(append(slices.Clone(path[:i]), at)), append(geom.Path{at}, path[i:]...)
		}
		distance -= step
	}
	return path, geom.Path{path.End()}
}

func reversed(path geom.Path) geom.Path {
	path = slices.Clone(path)
	slices.Reverse(path)
	return path
}

// link is the drive from the middle of one span to that of the next.
type link struct {
	swept    swath
	length   float64 // m
	straight bool    // whether nothing stands between the two spans
}

// chain is a tour that is being tightened. Its first and last span are only the entry and the exit.
type chain struct {
	*Floor
	tally *tally
	spans []span
	links []link // links[i] leads from spans[i] to the next
}

// tighten changes ordered strokes wherever that lowers their distance plus [Params.Detour] times the dirt that they leave.
func (f *Floor) tighten(dirty grid.Mask, strokes []geom.Path) (tight []geom.Path) {
	if len(strokes) == 0 {
		return nil
	}
	exit := strokes[len(strokes)-1].End()
	if f.Exit != nil {
		exit = *f.Exit
	}
	c := &chain{Floor: f, tally: newTally(dirty)}
	for _, stroke := range slices.Concat([]geom.Path{{f.Entry}}, strokes, []geom.Path{{exit}}) {
		c.spans = append(c.spans, newSpan(stroke))
	}
	for i := 1; i < len(c.spans); i++ {
		c.links = append(c.links, c.connect(c.spans[i-1].ends[1], c.spans[i].ends[0], i == len(c.spans)-1))
		c.tally.add(c.swathOf(c.spans[i-1].middle))
		c.tally.add(c.links[i-1].swept)
	}
	for i := 1; i < len(c.spans)-1; i++ {
		dropped := c.drop(i)
		if dropped {
			i--
		}
	}
	for i := range c.links {
		for range 2 {
			c.slide(i, 0)
			c.slide(i, 1)
		}
	}
	for _, s := range c.spans[1 : len(c.spans)-1] {
		tight = append(tight, s.path())
	}
	return tight
}

// connect returns the link between two ends of spans, as [Job.Next] would drive it. The job does not drive the last.
func (c *chain) connect(from, to geom.Path, isLast bool) link {
	a, b := from.End(), to.End()
	route := geom.Path{a, b}
	l := link{straight: c.transit.Clear(a, b, c.transit.Least())}
	if !l.straight {
		around, err := c.transit.Route(a, b, 2*c.LongApproach)
		if err != nil {
			return link{swept: c.swathOf(from, to), length: from.Length() + max(a.Dist(b), c.LongApproach) + to.Length()}
		}
		route = around
	}
	if isLast || route.Length() > c.LongApproach {
		l.swept, l.length = c.swathOf(from, to), from.Length()+route.Length()+to.Length()
		return l
	}
	path := c.roundCorners(c.transit, slices.Compact(slices.Concat(from, route, reversed(to))), route)
	l.swept, l.length = c.swathOf(path), path.Length()
	return l
}

func (c *chain) swathOf(path geom.Path, more ...geom.Path) swath {
	s := newSwath(&c.tally.Layout, path, c.Width)
	for _, p := range more {
		s = append(s, newSwath(&c.tally.Layout, p, c.Width)...)
	}
	return s
}

// pays reports whether saving a distance, in metres, is worth losing an area. Either may be negative.
func (c *chain) pays(saved, lost float64) bool {
	const minGain = 0.005 // m
	return saved > c.Detour*lost+minGain
}

// drop takes a span out of the chain, if that pays.
func (c *chain) drop(i int) bool {
	in, out, middle := c.links[i-1], c.links[i], c.spans[i].middle
	from, to := c.spans[i-1].ends[1], c.spans[i+1].ends[0]
	length := in.length + middle.Length() + out.length
	swept := slices.Concat(in.swept, c.swathOf(middle), out.swept)
	lost := c.tally.remove(swept)
	shortcut := c.connect(from, to, i+1 == len(c.links))
	lost -= c.tally.add(shortcut.swept)
	leavesGap := lost > c.LargestGap/2+c.spans[i].path().Length()/c.Detour
	if !leavesGap && c.pays(length-shortcut.length+strokeCost, lost) {
		c.spans = slices.Delete(c.spans, i, i+1)
		c.links = slices.Replace(c.links, i-1, i+1, shortcut)
		return true
	}
	c.tally.remove(shortcut.swept)
	c.tally.add(swept)
	return false
}

// slide moves one end of a link along its stroke, for as long as that pays. side is 0 for the stroke that the link leaves.
func (c *chain) slide(i, side int) {
	s := &c.spans[i+side]
	end := &s.ends[1-side]
	for _, step := range []float64{-slideStep, slideStep} {
		for c.links[i].straight {
			before := *end
			moved, ok := c.resize(before, step, s.straight)
			if !ok {
				break
			}
			*end = moved
			relinked := c.relink(i)
			if !relinked {
				*end = before
				break
			}
		}
	}
}

// resize returns the end of a span with another length. Only a straight one can grow.
func (c *chain) resize(end geom.Path, change float64, straight bool) (geom.Path, bool) {
	length := end.Length()
	switch {
	case length+min(change, 0) <= 0:
		return nil, false
	case change < 0:
		shorter, _ := cut(end, length+change)
		return shorter, true
	}
	further := end[0].Lerp(end.End(), 1+change/length)
	return geom.Path{end[0], further}, straight && c.Drivable(further) && c.Space.Clearance(further) >= c.edgeClearance()
}

// relink replaces a link by one between its spans as they are now, if that is straight and pays.
func (c *chain) relink(i int) bool {
	from, to := c.spans[i].ends[1], c.spans[i+1].ends[0]
	if !c.transit.Clear(from.End(), to.End(), c.transit.Least()) {
		return false
	}
	old, fresh := c.links[i], c.connect(from, to, i+1 == len(c.links))
	lost := c.tally.remove(old.swept) - c.tally.add(fresh.swept)
	if c.pays(old.length-fresh.length, lost) {
		c.links[i] = fresh
		return true
	}
	c.tally.remove(fresh.swept)
	c.tally.add(old.swept)
	return false
}
