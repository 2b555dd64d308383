package generate

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// tryRandomRooms calls place with random rooms until it succeeds, at most 50 times.
func (f *floor) tryRandomRooms(place func(room box) bool) {
	for range 50 {
		placed := place(f.rooms[f.IntN(len(f.rooms))])
		if placed {
			return
		}
	}
}

// hazard is a kind of thing that stands against a wall, with a gap to all others.
type hazard struct {
	list, more        string
	width, depth, gap float64
}

var (
	stairs = hazard{list: "stairs", width: 1.2, depth: 0.9, gap: 0.6}
	cable  = hazard{list: "cables", width: 0.02, depth: 0.5, gap: 1}
	scales = hazard{list: "furniture", more: ", name: scales, height: 0.04", width: 0.3, depth: 0.3, gap: 0.6}
)

// addHazards adds stairs, a cable and a low obstacle at random.
func (f *floor) addHazards() {
	for _, h := range []hazard{stairs, cable, scales} {
		if f.chance(0.25) {
			f.addHazard(h)
		}
	}
}

// addHazard keeps clear of the doors and the dock, so that the job stays feasible.
func (f *floor) addHazard(h hazard) {
	f.tryRandomRooms(func(room box) bool {
		b := againstWall(f.randomWallPose(room, h.width), h.width, h.depth)
		fits := f.reserve(room, b, h.gap)
		if fits {
			f.add(h.list, "%s%s", b, h.more)
		}
		return fits
	})
}

// addEvents adds timed faults at random: a temporary obstacle, a kidnapping, a moved dock and a power cut.
// They happen early enough for the robot to meet them.
func (f *floor) addEvents() {
	latest := 15 * f.size.X * f.size.Y // s; about two thirds of a cleaning run
	if f.chance(0.5) {
		f.tryRandomRooms(func(room box) bool {
			b := centredBox(f.randomPoint(room), 0.35, 0.35)
			at := f.uniform(10, latest)
			fits := f.reserve(room, b, 0)
			if fits {
				f.add("events", "time: %.0f, place: {name: box, %s}", at, b)
				f.add("events", "time: %.0f, remove: box", at+f.uniform(20, 120))
			}
			return fits
		})
	}
	if f.chance(0.3) {
		// The robot is kidnapped to a place near its dock, which it has already mapped.
		fromDock := geom.Point{X: -f.uniform(0.4, 0.7), Y: f.uniform(-0.2, 0.2)}
		to := geom.Pose{Point: f.dock.Global(fromDock), Yaw: f.uniform(-math.Pi, math.Pi)}
		f.add("events", "time: %.0f, carry: %s", f.uniform(60, latest), formatPose(to))
	}
	if f.chance(0.3) {
		at := f.uniform(30, latest)
		sideways := geom.Polar(f.uniform(-0.1, 0.1), f.dock.Yaw+math.Pi/2)
		f.add("events", "time: %.0f, move_dock: %s", at, formatPoint(sideways))
	}
	powerCutAt := f.uniform(30, latest)
	if f.chance(0.2) {
		f.add("events", "time: %.0f, dock_power: false", powerCutAt)
		f.add("events", "time: %.0f, dock_power: true", powerCutAt+f.uniform(5, 30))
	}
}
