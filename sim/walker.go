package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

// gait is how a kind of walker moves.
type gait struct {
	minSpeed, maxSpeed float64 // m/s, where the world gives none
	acceleration       float64 // m/s²
}

var gaits = map[string]gait{
	world.Person: {minSpeed: 0.8, maxSpeed: 1.4, acceleration: 2},
	world.Pet:    {minSpeed: 0.5, maxSpeed: 1, acceleration: 5},
}

// walker is a person or a pet of a world file. Unlike a building's [person], it may take no notice of robots.
// Walkers avoid what is solid, and pass through one another.
type walker struct {
	world.Walker
	// random is the walker's own, so that nothing that a robot does changes what it draws.
	random *rand.Rand

	position, velocity geom.Point
	speed              float64 // m/s

	stops geom.Path // the points that it heads for in turn, over and over; empty if it roams
	next  int       // index in stops
	goal  geom.Point
	// nearest is the least distance to the goal so far, and blockedFor the seconds since that last shrank.
	nearest, blockedFor float64

	// A pet's whim turns it aside and scales its speed, for whimLeft seconds.
	veer, haste, whimLeft float64

	routine
}

// placeWalkers gives the floor its walkers. It draws no random numbers unless there are any.
func (f *floor) placeWalkers(random *rand.Rand) {
	if len(f.walkerKinds) == 0 {
		return
	}
	open := f.openCells()
	for _, kind := range f.walkerKinds {
		own := rand.New(rand.NewPCG(random.Uint64(), random.Uint64()))
		f.walkers = append(f.walkers, newWalker(kind, f, open, own))
	}
}

// openCells returns the free floor that is joined to a robot, or else the largest part. A plan may be free outside its walls too.
func (f *floor) openCells() []int {
	free := grid.Convert(f.static, func(solid bool) bool { return !solid })
	if len(f.robots) > 0 {
		free = grid.Flood(free, free.Index(free.CellAt(f.robots[0].state.Pose.Point)))
	}
	return grid.LargestPatch(free)
}

// newWalker returns a walker at a random point of its route or of the open cells, and away from robots if there is room.
func newWalker(kind world.Walker, f *floor, open []int, random *rand.Rand) *walker {
	const (
		tries    = 2000
		startGap = 1.5 // m from a robot
	)
	g := gaits[kind.Kind]
	w := &walker{Walker: kind, random: random, stops: circuit(kind.Path()), haste: 1}
	w.speed = g.minSpeed + (g.maxSpeed-g.minSpeed)*random.Float64()
	if kind.Speed != nil {
		w.speed = *kind.Speed
	}
	draw := w.drawOnRoute
	if len(w.stops) == 0 {
		draw = func() (geom.Point, int) { return f.static.Point(open[random.IntN(len(open))]), 0 }
	}
	w.position, w.next = draw() // This stands if events have filled all the room that the walker had.
	widest := math.Inf(-1)
	for range tries {
		at, next := draw()
		gap := f.gapToRobots(at, w.Radius())
		if gap > widest && w.Fits(f.collision, at) {
			widest, w.position, w.next = gap, at, next
		}
		if widest >= startGap {
			break
		}
	}
	w.chooseGoal(f.collision)
	w.beginRoutine()
	return w
}

// circuit returns the points of a route in the order of one full round.
func circuit(route geom.Path) geom.Path {
	if len(route) == 0 {
		return nil
	}
	if route[0] == route.End() {
		return route[:len(route)-1]
	}
	back := slices.Clone(route[1 : len(route)-1])
	slices.Reverse(back)
	return slices.Concat(route, back)
}

// drawOnRoute returns a random point of the walker's round, and the stop that comes after it.
func (w *walker) drawOnRoute() (at geom.Point, next int) {
	round := geom.Polygon(w.stops).Outline()
	along := round.Length() * w.random.Float64()
	for i := 1; i < len(round); i++ {
		leg := round[i].Dist(round[i-1])
		if along < leg {
			return round[i-1].Lerp(round[i], along/leg), i % len(w.stops)
		}
		along -= leg
	}
	return round[0], 1
}

// chooseGoal heads for the next stop. A walker that roams takes the furthest of a few places in plain view.
func (w *walker) chooseGoal(solid grid.Mask) {
	const looks, stride, furthest = 3, 0.25, 8 // the last two in metres
	w.nearest, w.blockedFor = math.Inf(1), 0
	if len(w.stops) > 0 {
		w.goal = w.stops[w.next]
		w.next = (w.next + 1) % len(w.stops)
		return
	}
	w.goal = w.position
	for range looks {
		step := geom.Polar(stride, 2*math.Pi*w.random.Float64())
		reach := furthest * w.random.Float64()
		end := w.position
		for end.Dist(w.position) < reach && w.CanWalk(solid, end, end.Add(step)) {
			end = end.Add(step)
		}
		if end.Dist(w.position) > w.goal.Dist(w.position) {
			w.goal = end
		}
	}
}

// step advances the walker by one step of the simulation.
func (w *walker) step(f *floor) {
	w.followRoutine(f)
	if w.resting {
		return
	}
	if w.Kind == world.Pet {
		w.followWhim()
	}
	change := w.preferredVelocity(f).Sub(w.velocity)
	if limit := gaits[w.Kind].acceleration * dt; change.Len() > limit {
		change = change.Unit().Scale(limit)
	}
	w.velocity = w.velocity.Add(change)
	next := w.position.Add(w.velocity.Scale(dt))
	if w.mayStep(f, next) {
		w.position = next
	} else {
		w.velocity = geom.Point{}
	}
	w.trackProgress(f.collision)
}

// followWhim makes a pet dart, dawdle, swerve and sit down, at random.
func (w *walker) followWhim() {
	const (
		maxVeer          = 1.2    // rad
		sitting          = 0.2    // share of the whims
		minWhim, maxWhim = 0.3, 2 // s
	)
	w.whimLeft -= dt
	if w.whimLeft > 0 {
		return
	}
	w.whimLeft = minWhim + (maxWhim-minWhim)*w.random.Float64()
	w.veer = maxVeer * (2*w.random.Float64() - 1)
	w.haste = 0.4 + 1.6*w.random.Float64()
	if w.random.Float64() < sitting {
		w.haste = 0
	}
}

// preferredVelocity goes toward the goal, or as little aside as it takes to pass what is in the way.
func (w *walker) preferredVelocity(f *floor) geom.Point {
	const lookahead = 0.5 // m
	toGoal := w.goal.Sub(w.position)
	// It slows down in time to turn at the goal.
	speed := min(w.speed*w.haste, math.Sqrt(2*gaits[w.Kind].acceleration*toGoal.Len()))
	for _, veer := range []float64{w.veer, 0, -0.4, 0.4, -0.8, 0.8, -1.2, 1.2, -1.6, 1.6} {
		direction := geom.Polar(1, toGoal.Angle()+veer)
		ahead := direction.Scale(min(lookahead, toGoal.Len()))
		if w.mayStep(f, w.position.Add(ahead)) && w.mayStep(f, w.position.Add(ahead.Scale(0.5))) {
			return direction.Scale(speed)
		}
	}
	return geom.Point{}
}

// mayStep reports whether the walker is willing to go to a point nearby.
func (w *walker) mayStep(f *floor, to geom.Point) bool {
	if w.GivesWay && f.gapToRobots(to, w.Radius()) < min(personalSpace, f.gapToRobots(w.position, w.Radius())) {
		return false
	}
	if w.Fits(f.collision, to) {
		return true
	}
	// A walker on whom an event has put something down steps out of it, but not through a wall.
	return len(f.placed) > 0 && !w.Fits(f.collision, w.position) && w.Fits(f.static, to)
}

// trackProgress chooses the next goal once the walker has reached this one, or cannot.
func (w *walker) trackProgress(solid grid.Mask) {
	const (
		reached        = 0.05 // m
		reachedByPet   = 0.3  // m
		maxBlockedTime = 4    // s
	)
	distance := w.position.Dist(w.goal)
	switch {
	case distance < w.nearest:
		w.nearest, w.blockedFor = distance, 0
	case w.haste > 0:
		w.blockedFor += dt
	}
	if distance < reached || w.Kind == world.Pet && distance < reachedByPet || w.blockedFor > maxBlockedTime {
		w.chooseGoal(solid)
	}
}

func (w *walker) obstacle() obstacle {
	kind, radius := personKind, w.Radius()
	if w.Kind == world.Pet {
		kind = petKind
	}
	return obstacle{kind: kind, a: w.position, radius: radius, radiusSquared: radius * radius}
}

// raycast returns the distance along a ray to the walker, or +Inf. A sensor that is inside a walker is covered, and sees no further.
func (w *walker) raycast(from, direction geom.Point) (distance float64, kind obstacleKind) {
	const covered = 0.001 // m
	disc := w.obstacle()
	if offset := from.Sub(disc.a); offset.Dot(offset) <= disc.radiusSquared {
		return covered, disc.kind
	}
	return disc.raycast(from, direction), disc.kind
}

// Walkers returns where the walkers of a floor are, in the order of that world's Walkers.
// It is empty if the parameter people is false.
func (r *Robot) Walkers(floor int) (at []geom.Point) {
	for _, w := range r.env.floors[floor].walkers {
		at = append(at, w.position)
	}
	return at
}
