package locate

import (
	"cmp"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
)

// These are shares of agreement between what the robot sees and a map. From one place in a furnished home, the right floor
// has about 0.95, and over 0.7 after half the furniture has moved. The best place on another floor has about 0.45,
// and over 0.75 one time in forty.
const (
	// sureShare is enough at the first look.
	sureShare = 0.87
	// likelyShare is enough where the robot was expected, from enoughViews places, or if it cannot see more.
	likelyShare = 0.7
	enoughViews = 5
	// A place with less than possibleShare is ruled out. Less will do where the robot was expected, and on a floor that
	// somebody has named.
	possibleShare = 0.6
	expectedShare = 0.45
	toldShare     = 0.3
	// A map that was broken off lacks much of what is seen at its edge. If less than maxOpposed is against a place,
	// likelyShare will do at the first look, and any possible share in the end.
	maxOpposed = 0.03

	// A place is ruled out by one that agrees better by placeMargin in all, or by viewMargin in a single view.
	// It takes floorMargin in all if that is on another floor.
	placeMargin = 0.1
	floorMargin = 0.15
	viewMargin  = 0.25
	// A place with flawlessShare rules out one of the same floor at which a furnitureShare more stands on the map's free floor.
	// A plant or a chair may be all that tells the two ends of a room apart.
	flawlessShare  = 0.99
	furnitureShare = 0.015
	// One spoilt scan can put the wrong end of a room ahead. So a place with less than nearFlawlessShare must win
	// confirmations searches in a row, if another on its floor has likelyShare.
	nearFlawlessShare = 0.97
	confirmations     = 3

	// A robot that is found further than this, in metres, from where it was when its view jumped has been moved.
	// It could then have been moved anywhere.
	maxUnmoved = 0.1
)

// Place is a pose on one of the floors of a search.
type Place struct {
	geom.Pose
	Floor int // the index
}

// FloorSearch is one attempt of a [FloorFinder]. It works on a snapshot, so it can run on a background goroutine.
type FloorSearch struct {
	// Told means that somebody has said that the robot is on the one floor that is searched.
	// SeenAll means that the robot has looked around as much as it can. Set both before Run.
	Told, SeenAll bool

	// Places lists where the robot may be, the best first. It is empty on an unknown floor.
	Places []Place
	// Recognized means that the robot is on the floor of the first place, and Found that it is at that place.
	Recognized, Found bool

	floors  []Floor
	exact   bool
	epoch   int
	views   []keyScan      // the latest scan comes last
	surfels []match.Surfel // of the latest scan
	glances []keyScan      // the recent scans, also from one place

	// earlier is where the last search had the robot, moved on to the latest scan. A single scan may not propose all of that.
	earlier []Place
	wins    int // the searches in a row that have left only the first place
}

// candidate is a place with the evidence for it.
type candidate struct {
	Place
	expected int         // its index in [Floor.Expected], or -1
	views    []agreement // one for each of the search's
	share    float64     // of all views together
	added    float64     // the share of them that the map has as free
	opposed  float64     // that, and the share that passes through the map's walls

	moved     bool // it is expected on a floor that is [Floor.Unmoved], but too far off for that
	taken     bool // the map has something movable there
	contested bool // it needs confirmations
}

func (s *FloorSearch) latestPose() geom.Pose { return s.views[len(s.views)-1].robot }

// inherit takes over the places of the last search, on the floors that this one has too.
func (s *FloorSearch) inherit(last *FloorSearch) {
	for _, p := range last.Places {
		floor := slices.IndexFunc(s.floors, func(f Floor) bool { return f.Map == last.floors[p.Floor].Map })
		if floor >= 0 {
			s.earlier = append(s.earlier, Place{p.Compose(last.latestPose().To(s.latestPose())), floor})
		}
	}
	s.wins = last.wins
}

// Run searches each floor, and compares the places that it finds.
func (s *FloorSearch) Run() {
	var all []candidate
	for i := range s.floors {
		all = append(all, s.searchFloor(i)...)
	}
	all = survivors(all)
	staysPut := func(c candidate) bool {
		isRival := func(other candidate) bool { return other.Floor == c.Floor && other.Place != c.Place }
		return s.floors[c.Floor].Unmoved && c.expected == 0 && !c.moved && !slices.ContainsFunc(all, isRival)
	}
	if i := slices.IndexFunc(all, staysPut); i >= 0 {
		all = all[i : i+1]
	}
	for _, c := range all {
		s.Places = append(s.Places, c.Place)
	}
	s.countWins()
	if len(all) == 0 {
		return
	}
	oneFloor := !slices.ContainsFunc(all, func(c candidate) bool { return c.Floor != all[0].Floor })
	s.Recognized = oneFloor && s.convinces(all[0])
	s.Found = s.Recognized && len(all) == 1 && (!all[0].contested || s.wins >= confirmations)
}

func (s *FloorSearch) countWins() {
	switch {
	case len(s.Places) != 1:
		s.wins = 0
	case len(s.earlier) == 1 && s.earlier[0].Floor == s.Places[0].Floor && match.SamePeak(s.earlier[0].Pose, s.Places[0].Pose):
		s.wins++
	default:
		s.wins = 1
	}
}

func (s *FloorSearch) convinces(c candidate) bool {
	expected := c.expected >= 0
	switch {
	case c.taken && !s.SeenAll:
		return false
	case s.Told, c.opposed < maxOpposed && (s.SeenAll || c.share >= likelyShare):
		return true
	case expected && (s.SeenAll || s.floors[c.Floor].Docked):
		return c.share >= possibleShare
	case expected, s.SeenAll, len(s.views) >= enoughViews:
		return c.share >= likelyShare
	}
	return c.share >= sureShare
}

func (s *FloorSearch) isImpossible(c candidate) bool {
	switch {
	case s.Told:
		return c.share < toldShare
	case len(s.views) >= enoughViews:
		// Rooms of the same size agree on average, so it is the views of other rooms that tell.
		refuting := slices.DeleteFunc(slices.Clone(c.views), func(a agreement) bool { return !a.refutes() })
		return c.share < possibleShare || len(refuting) >= decisiveViews
	case c.expected >= 0:
		return c.share < expectedShare
	}
	return c.share < possibleShare
}

// searchFloor returns the places on a floor that are possible, and that no other there rules out.
func (s *FloorSearch) searchFloor(index int) (all []candidate) {
	floor := s.floors[index]
	for i, odometry := range floor.Expected {
		predicted := odometry.Compose(s.latestPose())
		c := s.evaluate(Place{predicted, index}, i)
		c.moved = floor.Unmoved && i == 0 && c.Dist(predicted.Point) > maxUnmoved
		all = append(all, c)
	}
	for _, p := range s.earlier {
		if p.Floor == index && !s.exact {
			all = append(all, s.evaluate(p, -1))
		}
	}
	if field := floor.Map.field; field != nil && !s.exact {
		for _, peak := range field.Search(s.surfels, field.FullWindow(), minExpectedScore, minPeakShare) {
			all = append(all, s.evaluate(Place{peak.Pose, index}, -1))
		}
	}
	if len(all) == 0 {
		return nil
	}
	best := slices.MaxFunc(all, func(a, b candidate) int { return cmp.Compare(a.share, b.share) })
	winsTie := func(c candidate) bool {
		return c.expected >= 0 && !c.moved && c.share >= best.share-tieMargin && !best.explainsMoreThan(c)
	}
	if i := slices.IndexFunc(all, winsTie); i >= 0 {
		all = all[i : i+1]
	}
	// Only the best must be possible. One that is nearly as good still leaves the place in doubt.
	kept := survivors(all)
	if s.isImpossible(kept[0]) {
		return nil
	}
	kept = s.withoutWorseInDetail(kept)
	isRival := func(c candidate) bool { return c.share >= likelyShare && !match.SamePeak(c.Pose, kept[0].Pose) }
	kept[0].contested = kept[0].share < nearFlawlessShare && slices.ContainsFunc(all, isRival)
	return kept
}

// evaluate refines a place for the latest scan, and compares every view with the map at the pose that follows from it.
func (s *FloorSearch) evaluate(p Place, expected int) candidate {
	m := s.floors[p.Floor].Map
	if !s.exact {
		p.Pose = m.refine(s.surfels, p.Pose)
	}
	c := candidate{Place: p, expected: expected, taken: m.hasMovableAt(p.Point)}
	var sum agreement
	for _, view := range s.views {
		a := m.compare(view.scan, p.Compose(s.latestPose().To(view.robot)))
		c.views = append(c.views, a)
		sum = sum.add(a)
	}
	c.share, c.added = sum.share(), sum.added/sum.total()
	c.opposed = c.added + sum.contradicted/sum.total()
	return c
}

// survivors returns the best candidate, and the other places that it does not rule out.
func survivors(all []candidate) (kept []candidate) {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.share, a.share) })
	for _, c := range all {
		repeated := slices.ContainsFunc(kept, func(k candidate) bool { return k.Floor == c.Floor && match.SamePeak(k.Pose, c.Pose) })
		if !repeated && !all[0].rulesOut(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (c candidate) rulesOut(other candidate) bool {
	margin := placeMargin
	if other.Floor != c.Floor {
		margin = floorMargin
	}
	for i, view := range c.views {
		if other.views[i].share() < view.share()-viewMargin {
			return true
		}
	}
	return c.explainsMoreThan(other) || other.share < c.share-margin
}

// explainsMoreThan reports whether the map explains all that the robot sees from this place, but not from another on its floor.
func (c candidate) explainsMoreThan(other candidate) bool {
	return other.Floor == c.Floor && c.share >= flawlessShare && other.added >= c.added+furnitureShare
}
