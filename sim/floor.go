package sim

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

// floor is the current state of one floor of an environment.
type floor struct {
	world.Hazards
	walls  grid.Mask
	static grid.Mask     // walls and furniture
	placed []world.Shape // objects that events have placed

	// Each of these masks includes the one before it.
	solid     grid.Mask // what the lidar sees
	echoing   grid.Mask // what the sonars see, which includes glass and most low objects
	collision grid.Mask // what the body collides with

	lidarField *rayField // of solid
	sonarField *rayField // of echoing

	dock        geom.Pose // noDock if the floor has none
	dockPowered bool
	otherDocks  []geom.Pose

	surface surface
	people  []person
	robots  []*Robot // in the order in which they came to this floor

	walkerKinds []world.Walker
	walkers     []*walker // one of each kind, or none if the simulation has no people

	doorKinds []world.Door
	doors     []*door

	events     []queuedEvent // still to come, in order of time
	lastEvents []world.Event // applied in the latest step
}

func newFloor(w *world.World, dust DustParams) *floor {
	f := &floor{
		Hazards:     w.Hazards,
		walls:       w.Walls,
		static:      w.Solid,
		dock:        w.Dock,
		dockPowered: true,
		otherDocks:  w.OtherDocks,
		walkerKinds: w.Walkers,
		doorKinds:   w.Doors,
		surface:     newSurface(w, dust),
	}
	if w.Start != nil {
		f.dock = noDock
	}
	for _, e := range w.Events {
		f.events = append(f.events, queuedEvent{Event: e})
	}
	f.setPlaced(nil)
	return f
}

// setPlaced replaces the placed objects, and rebuilds the masks and ray fields.
func (f *floor) setPlaced(placed []world.Shape) {
	const minEchoHeight = 0.015 // m; the sonars miss anything lower
	var seenByLidar, seenBySonar, unseen []world.Shape
	for _, shape := range placed {
		if !shape.IsLow() {
			seenByLidar = append(seenByLidar, shape)
		}
	}
	for _, shape := range slices.Concat(f.Low, placed) {
		switch {
		case !shape.IsLow():
		case shape.Height >= minEchoHeight:
			seenBySonar = append(seenBySonar, shape)
		default:
			unseen = append(unseen, shape)
		}
	}
	seenBySonar = append(seenBySonar, f.Glass...)

	f.placed = placed
	f.solid = withShapes(f.static, seenByLidar)
	f.echoing = withShapes(f.solid, seenBySonar)
	f.collision = withShapes(f.echoing, unseen)
	f.lidarField = newRayField(f.solid)
	f.sonarField = new(*f.lidarField)
	if len(seenBySonar) > 0 {
		f.sonarField = newRayField(f.echoing)
	}
	f.sonarField.low = true
}

// withShapes returns a copy of the mask with the shapes filled in. Without shapes it returns the mask itself.
func withShapes(m grid.Mask, shapes []world.Shape) grid.Mask {
	if len(shapes) == 0 {
		return m
	}
	m = m.Clone()
	for _, shape := range shapes {
		m.Fill(shape.Cells(m.Layout), true)
	}
	return m
}
