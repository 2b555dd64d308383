// Package buildingfile writes a building as the files that docs/buildings.md describes. Package site reads them.
package buildingfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Name is that of the building file.
const Name = "building.yaml"

// Encode returns the building file, and a map_server map for each floor. The names are in the order in which to write them.
// The first dock must be on the lowest floor that has any.
func Encode(b *building.Building) (names output.Names, files map[string][]byte) {
	return encode(b, "plan")
}

// EncodeSurveyed is [Encode] for maps that the robot has made. It then drives on them as they are, with their unknown cells.
func EncodeSurveyed(b *building.Building) (names output.Names, files map[string][]byte) {
	return encode(b, "plan", "map")
}

// encode names each floor's map under each of the fields.
func encode(b *building.Building, fields ...string) (names output.Names, files map[string][]byte) {
	files = map[string][]byte{}
	text := []byte("version: 1\nfloors:\n")
	for i, floor := range b.Floors {
		// A floor's name may be no name for a file.
		first := slices.IndexFunc(b.Floors, func(other building.Floor) bool { return shareCells(other.Map, floor.Map) })
		plan, image := fmt.Sprintf("floor%d.yaml", first+1), fmt.Sprintf("floor%d.pgm", first+1)
		if first == i {
			files[plan], files[image] = mapfile.Encode(floor.Map, image)
			names = append(names, image, plan)
		}
		text = fmt.Appendf(text, "  - name: %q\n", floor.Name)
		for _, field := range fields {
			text = fmt.Appendf(text, "    %s: %s\n", field, plan)
		}
		text = appendPlaces(text, b, i)
	}
	var lifts []string
	for _, l := range b.Lifts {
		lifts = append(lifts, lift(b, l))
	}
	files[Name] = appendList(text, "", "lifts", lifts)
	return append(names, Name), files
}

// shareCells reports whether two maps are one, which is then written once.
func shareCells(a, b grid.Occupancy) bool {
	return a.Layout == b.Layout && (a.Size() == 0 || &a.Cells[0] == &b.Cells[0])
}

func appendPlaces(text []byte, b *building.Building, floor int) []byte {
	var docks, rooms, doors []string
	for _, dock := range b.Docks {
		if dock.Floor == floor {
			docks = append(docks, pose(dock.Pose))
		}
	}
	for _, room := range b.Rooms {
		if room.Floor == floor {
			rooms = append(rooms, fmt.Sprintf("{name: %q, at: %s}", room.Name, pose(room.Pose)))
		}
	}
	for _, d := range b.Doors {
		if d.Floor == floor {
			doors = append(doors, door(d))
		}
	}
	const indent = "    "
	if len(docks) > 0 {
		text = fmt.Appendf(text, "%sdock: %s\n", indent, docks[0])
		text = appendList(text, indent, "other_docks", docks[1:])
	}
	text = appendList(text, indent, "rooms", rooms)
	return appendList(text, indent, "doors", doors)
}

func appendList(text []byte, indent, field string, entries []string) []byte {
	if len(entries) > 0 {
		text = fmt.Appendf(text, "%s%s:\n", indent, field)
	}
	for _, entry := range entries {
		text = fmt.Appendf(text, "%s  - %s\n", indent, entry)
	}
	return text
}

func door(d building.Door) string {
	kind := "automatic"
	if d.Fire {
		kind = "fire"
	}
	from, to := d.Jambs()
	return fmt.Sprintf("{name: %q, from: %s, to: %s, kind: %s}", d.Name, numbers(from.X, from.Y), numbers(to.X, to.Y), kind)
}

func lift(b *building.Building, l building.Lift) string {
	var floors, elsewhere []string
	usual := pose(l.Doors[0].Pose)
	for _, door := range l.Doors {
		name := strconv.Quote(b.Floors[door.Floor].Name)
		floors = append(floors, name)
		if pose(door.Pose) != usual {
			elsewhere = append(elsewhere, fmt.Sprintf("{floor: %s, door: %s}", name, pose(door.Pose)))
		}
	}
	text := fmt.Sprintf("{name: %q, floors: [%s], door: %s, door_width: %s, cabin: %s",
		l.Name, strings.Join(floors, ", "), usual, number(l.DoorWidth), numbers(l.Width, l.Depth))
	if len(elsewhere) > 0 {
		text += ",\n     elsewhere: [" + strings.Join(elsewhere, ", ") + "]"
	}
	return text + "}"
}

func pose(p geom.Pose) string { return numbers(p.X, p.Y, p.Yaw) }

func numbers(values ...float64) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, number(v))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// number rounds to thousandths. Adding zero drops the sign of a negative zero.
func number(v float64) string { return strconv.FormatFloat(math.Round(v*1000)/1000+0, 'f', -1, 64) }
