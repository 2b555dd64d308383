// Package generate creates random furnished floors as world files. The same options always give the same files.
package generate

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
)

// The kinds of floors.
const (
	Home   = "home"
	Office = "office"
	Hotel  = "hotel"
)

const minArea, maxArea = 15, 5000 // m²

// Options selects the world to generate.
type Options struct {
	Seed   uint64
	Kind   string
	Area   float64 // m²; 0 leaves it to the seed
	Faults bool
	Stairs bool // a flight that leads down, as an upper storey has
}

// box is an axis-aligned rectangle.
type box struct{ low, high geom.Point }

func centredBox(centre geom.Point, width, depth float64) box {
	half := geom.Point{X: width / 2, Y: depth / 2}
	return box{centre.Sub(half), centre.Add(half)}
}

func (b box) size() geom.Point   { return b.high.Sub(b.low) }
func (b box) centre() geom.Point { return b.low.Lerp(b.high, 0.5) }
func (b box) grown(by float64) box {
	return centredBox(b.centre(), b.size().X+2*by, b.size().Y+2*by)
}

func (b box) overlaps(o box) bool {
	return b.low.X < o.high.X && o.low.X < b.high.X && b.low.Y < o.high.Y && o.low.Y < b.high.Y
}

func (b box) String() string {
	return fmt.Sprintf("at: %s, size: %s", formatPoint(b.centre()), formatPoint(b.size()))
}

func formatPoint(p geom.Point) string { return fmt.Sprintf("[%.3f, %.3f]", p.X, p.Y) }

func formatPose(p geom.Pose) string { return fmt.Sprintf("[%.3f, %.3f, %.4f]", p.X, p.Y, p.Yaw) }

// floor is a world under construction. The order of its random draws defines the world of each seed.
type floor struct {
	*rand.Rand
	size     geom.Point
	rooms    []box // inside their walls
	reserved []box // occupied by furniture, or kept clear
	dock     geom.Pose
	lists    map[string][]string

	// Only a hotel uses these.
	deliveryPoses []geom.Pose
	lift          geom.Pose
}

func (f *floor) uniform(low, high float64) float64 { return low + (high-low)*f.Float64() }

func (f *floor) chance(p float64) bool { return f.Float64() < p }

// add appends an entry to one of the world file's lists.
func (f *floor) add(list, format string, args ...any) {
	f.lists[list] = append(f.lists[list], "{"+fmt.Sprintf(format, args...)+"}")
}

// Files generates a world, and returns the contents of its files by name.
func Files(o Options) (map[string][]byte, error) {
	if o.Area != 0 && !(o.Area >= minArea && o.Area <= maxArea) {
		return nil, fmt.Errorf("--area: %g is out of range; give m², from %d to %d", o.Area, minArea, maxArea)
	}
	f := &floor{Rand: rand.New(rand.NewPCG(o.Seed, 0)), lists: map[string][]string{}}
	pieces := homePieces
	switch o.Kind {
	case Office:
		f.layOutCorridors(cmp.Or(o.Area, f.uniform(70, 160)), 2.8, 5, false)
		pieces = officePieces
	case Hotel:
		f.layOutCorridors(cmp.Or(o.Area, f.uniform(70, 160)), 3, 3.6, true)
		pieces = hotelPieces
	default:
		f.layOutHome(cmp.Or(o.Area, f.uniform(30, 90)))
	}
	f.placeDock()
	if o.Stairs {
		f.addHazard(stairs)
	}
	for _, room := range f.rooms {
		f.furnish(room, pieces)
	}
	files := map[string][]byte{}
	if o.Kind == Hotel {
		files["building.yaml"] = f.buildingFile()
	}
	if o.Faults {
		if o.Kind == Hotel {
			files["plan.yaml"] = f.worldFile(o)
			files["building.yaml"] = bytes.ReplaceAll(files["building.yaml"], []byte("world.yaml"), []byte("plan.yaml"))
		}
		f.addHazards()
		f.addEvents()
	}
	files["world.yaml"] = f.worldFile(o)
	return files, nil
}

func (f *floor) worldFile(o Options) []byte {
	text := fmt.Appendf(nil, "# A generated %s, from seed %d.\n", o.Kind, o.Seed)
	text = fmt.Appendf(text, "version: 1\nsize: %s\ndock: %s\n", formatPoint(f.size), formatPose(f.dock))
	for _, list := range []string{"walls", "doors", "furniture", "rugs", "stains", "stairs", "glass", "cables", "events"} {
		if entries := f.lists[list]; entries != nil {
			text = fmt.Appendf(text, "%s:\n  - %s\n", list, strings.Join(entries, "\n  - "))
		}
	}
	return text
}

func (f *floor) buildingFile() []byte {
	text := []byte("version: 1\nfloors:\n")
	for level := 1; level <= 3; level++ {
		text = fmt.Appendf(text, "  - name: %d\n    plan: world.yaml\n    room_prefix: %[1]d\n", level)
		if level > 1 {
			text = append(text, "    rooms: *rooms\n"...)
			continue
		}
		text = fmt.Appendf(text, "    dock: %s\n    rooms: &rooms\n", formatPose(f.dock))
		for i, at := range f.deliveryPoses {
			text = fmt.Appendf(text, "      - {name: %02d, at: %s}\n", i+1, formatPose(at))
		}
	}
	return fmt.Appendf(text, "lifts:\n  - {name: main, floors: [1, 2, 3], door: %s, door_width: %g, cabin: [%g, %g]}\n",
		formatPose(f.lift), liftDoor, cabinSide, cabinSide)
}

// snap rounds to 5 cm, so that the faces of a wall lie on cell boundaries.
func snap(metres float64) float64 { return math.Round(metres*20) / 20 }
