package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/sim/site"
)

// Environment is the part of a simulation that its robots share: the clock, the floors with their
// obstacles, docks and dust, the scripted events, the walkers, and a building's people and lifts.
//
// Robots on the same floor collide with each other, and appear in each other's lidar, sonars and camera.
// One robot cannot push another.
// A floor is simulated only while a robot is on it. Until then its people stand still and its events wait.
type Environment struct {
	random *rand.Rand // for people and lifts
	steps  int
	floors []*floor
	robots []*Robot // in the order in which they were added

	hasPeople bool

	// The remaining fields are zero unless the environment is a building.
	site       *site.Site
	lifts      []*Lift
	liftFaults []site.Fault // still to come, in order of time
	doors      []*PoweredDoor
	doorFaults []site.DoorFault // likewise
}

// NewEnvironment returns an environment at time zero, without robots.
// Of the parameters, it uses only People and the densities in Dust.
func NewEnvironment(place Place, p Params, random *rand.Rand) *Environment {
	e := newEnvironment(place, p, random)
	e.placePeopleAndLifts()
	return e
}

// newEnvironment draws no random numbers. The caller must call placePeopleAndLifts before the first step.
func newEnvironment(place Place, p Params, random *rand.Rand) *Environment {
	e := &Environment{random: random, site: place.Site, hasPeople: p.People}
	if e.site == nil {
		e.floors = []*floor{newFloor(place.World, p.Dust)}
		return e
	}
	e.liftFaults = e.site.Faults
	for i, w := range e.site.Worlds {
		f := newFloor(w, p.Dust)
		hasDock := slices.ContainsFunc(e.site.Docks, func(dock building.Spot) bool { return dock.Floor == i })
		if !hasDock {
			f.dock = noDock
		}
		e.floors = append(e.floors, f)
	}
	for _, l := range e.site.Lifts {
		e.lifts = append(e.lifts, newLift(l))
	}
	e.doorFaults = e.site.DoorFaults
	for _, d := range e.site.Doors {
		e.doors = append(e.doors, &PoweredDoor{Door: d, Fault: site.NoFault})
	}
	return e
}

// placePeopleAndLifts puts the walkers, the doors, and a building's people and lifts, at random starting positions.
func (e *Environment) placePeopleAndLifts() {
	if e.hasPeople && e.site != nil {
		for i, f := range e.floors {
			for _, route := range e.site.Walks[i] {
				f.people = append(f.people, newPerson(route, f.static, e.site.Docks[0].Point, e.random))
			}
		}
	}
	for _, l := range e.lifts {
		l.Target = l.randomFloor(e.random)
		l.Height = float64(l.Target)
	}
	if e.hasPeople {
		for _, f := range e.floors {
			f.placeWalkers(e.random)
		}
	}
	for _, f := range e.floors {
		f.hangDoors(e.random)
	}
}

// AddRobot puts a robot into the environment, at any time. The robot draws its hardware's errors and its
// sensors' noise from random. It is an error if the robot would overlap a fixed obstacle or another robot.
func (e *Environment) AddRobot(p Params, at building.Spot, random *rand.Rand) (*Robot, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if at.Floor < 0 || at.Floor >= len(e.floors) {
		return nil, fmt.Errorf("there is no floor %d; use 0 to %d", at.Floor, len(e.floors)-1)
	}
	r := newRobot(e, p, at, random)
	if r.floor.collision.At(at.Point, true) || r.contactAt(at.Pose, 0).depth > 0 {
		return nil, fmt.Errorf("the robot does not fit at (%g, %g); choose free floor", at.X, at.Y)
	}
	e.add(r)
	return r, nil
}

// add makes a robot part of the environment, applies the events that are due on its floor, and starts its trace.
func (e *Environment) add(r *Robot) {
	e.robots = append(e.robots, r)
	r.floor.robots = append(r.floor.robots, r)
	r.initialEvents = r.floor.applyEvents(e.now())
	r.state.Docked = r.onPoweredDock()
	r.trace = &trace{latest: []State{r.state}}
}

// Step advances the environment, and each of its robots, by 1/[StepRate] of a second.
// The robots move one after another, in the order in which they were added.
func (e *Environment) Step() {
	e.stepSurroundings()
	for _, r := range e.robots {
		r.move()
		r.finishStep()
	}
}

// now returns the simulated time in seconds.
func (e *Environment) now() float64 { return float64(e.steps) / StepRate }

// stepSurroundings does the part of a step that comes before the robots move.
func (e *Environment) stepSurroundings() {
	e.steps++
	e.stepLifts()
	e.stepDoors()
	e.stepPeople()
	for _, r := range e.robots {
		r.beginStep()
	}
	for _, f := range e.floors {
		if len(f.robots) > 0 {
			f.swingDoors(e.now())
		}
		f.lastEvents = f.applyEvents(e.now())
	}
}

func (e *Environment) stepLifts() {
	for len(e.liftFaults) > 0 && e.liftFaults[0].Time <= e.now() {
		fault := e.liftFaults[0]
		e.liftFaults = e.liftFaults[1:]
		e.lifts[fault.Lift].Fault = fault.Kind
	}
	for _, l := range e.lifts {
		var occupancy liftOccupancy
		for _, r := range e.robots {
			own := r.occupancyOf(l)
			occupancy.inCabin = occupancy.inCabin || own.inCabin
			occupancy.inDoorway = occupancy.inDoorway || own.inDoorway
		}
		l.step(occupancy, e.secondsPerFloor(), e.hasPeople, e.random)
	}
}

// secondsPerFloor returns the time that a lift takes to pass a floor, which the first robot's [Dials] set.
func (e *Environment) secondsPerFloor() float64 {
	if len(e.robots) == 0 {
		return defaultDials.Storey
	}
	return e.robots[0].Dials.Storey
}

func (e *Environment) stepPeople() {
	for _, f := range e.floors {
		if len(f.robots) == 0 {
			continue
		}
		for _, w := range f.walkers {
			w.step(f)
		}
		if e.steps%stepsPerStride != 0 {
			continue
		}
		for i := range f.people {
			f.people[i].walk(f.solid, f.robots, e.random)
		}
	}
}
