package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wend-robotics/wend/sim/world"
)

// door is the state of a world's door. It moves in one step, but only while no robot is in its way.
type door struct {
	world.Door
	random *rand.Rand // its own, so that nothing that a robot does changes what it draws

	hung, shut bool
	swingsAt   float64 // s
	shutSteps  int
	steps      int
}

// hangDoors gives the floor its doors, each at a random point of its round. It draws no random numbers unless there are any.
func (f *floor) hangDoors(random *rand.Rand) {
	for _, kind := range f.doorKinds {
		d := &door{Door: kind, random: rand.New(rand.NewPCG(random.Uint64(), random.Uint64())), shut: kind.ShutAllDay}
		d.swingsAt = math.Inf(1)
		if !d.ShutAllDay && d.ShutFor != (world.Span{}) {
			d.shut = d.random.Float64()*(d.ShutFor.At(0.5)+d.OpenFor.At(0.5)) < d.ShutFor.At(0.5)
			d.swingsAt = d.random.Float64() * d.drawStay()
		}
		f.doors = append(f.doors, d)
	}
}

// drawStay returns the seconds for which the door stays as it is.
func (d *door) drawStay() float64 {
	if d.shut {
		return d.ShutFor.At(d.random.Float64())
	}
	return d.OpenFor.At(d.random.Float64())
}

// swingDoors queues the events that move the doors which are due.
func (f *floor) swingDoors(now float64) {
	for _, d := range f.doors {
		d.steps++
		if d.shut {
			d.shutSteps++
		}
		if d.hung && now < d.swingsAt || slices.ContainsFunc(f.robots, d.isBlockedBy) {
			continue
		}
		var events []queuedEvent
		if d.hung {
			for _, leaf := range d.Leaf(d.shut) {
				events = append(events, queuedEvent{Event: world.Event{Time: now, Remove: leaf.Name}})
			}
			d.shut = !d.shut
			d.swingsAt = now + d.drawStay()
		}
		d.hung = true
		for _, leaf := range d.Leaf(d.shut) {
			events = append(events, queuedEvent{Event: world.Event{Time: now, Place: &leaf}})
		}
		f.events = append(events, f.events...)
	}
}

func (d *door) isBlockedBy(r *Robot) bool {
	const gap = 0.1 // m
	return d.Sweeps(r.state.Pose.Point, r.params.Radius+gap)
}

// UsualDoors returns the leaves of the doors on the robot's floor, each where it has been for most of the time.
func (r *Robot) UsualDoors() (leaves []world.Shape) {
	for _, d := range r.floor.doors {
		leaves = append(leaves, d.Leaf(2*d.shutSteps > d.steps)...)
	}
	return leaves
}
