// Package trafficeditor reads the building files of Open-RMF's traffic-editor, into metres in Open-RMF's own frame.
package trafficeditor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// LimitMB is the largest size of a file.
	LimitMB   = 16
	maxLevels = 100
)

// Building is what a file says that matters to a robot.
type Building struct {
	Levels []Level // from the lowest up
	Lifts  []Lift  // by name
}

// Level is one floor.
type Level struct {
	Name          string
	Floors, Holes []geom.Polygon
	Walls         [][2]geom.Point
	Doors         []Door
	Places        []Place
	Models        int // how many pieces of furniture it has, whose shapes the file does not hold
}

// Door is given by its two jambs.
type Door struct {
	Name     string
	From, To geom.Point
}

// Place is a vertex that has a name or a charger. It faces the way that a robot arrives on its first lane.
type Place struct {
	Name string
	geom.Pose
	IsCharger bool
}

// Lift is a cabin, whose width is along the x axis of its pose.
type Lift struct {
	Name string
	geom.Pose
	Width, Depth float64
	// Doors holds, for each level that the lift serves, the first door that opens there.
	Doors map[string]LiftDoor
}

// LiftDoor is in the frame of its cabin.
type LiftDoor struct {
	geom.Point
	Width float64
}

// Parse reads a file's bytes.
func Parse(data []byte) (*Building, error) {
	var f file
	if err := yaml.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	levels, err := f.levels()
	if err != nil {
		return nil, err
	}
	frames, err := f.frames(levels)
	if err != nil {
		return nil, err
	}
	var lifts map[string]lift
	if err := f.Lifts.Decode(&lifts); err != nil {
		return nil, fmt.Errorf("lifts: %w", err)
	}
	b := &Building{}
	for _, name := range slices.Sorted(maps.Keys(lifts)) {
		l := lifts[name]
		reference, known := frames[cmp.Or(l.ReferenceFloor, f.ReferenceLevel, levels[0].name)]
		if !known {
			return nil, fmt.Errorf("lift %s: reference_floor_name: there is no level %q", name, l.ReferenceFloor)
		}
		b.Lifts = append(b.Lifts, l.inMetres(name, reference))
	}
	slices.SortStableFunc(levels, func(a, b level) int { return cmp.Compare(a.Elevation, b.Elevation) })
	for _, l := range levels {
		b.Levels = append(b.Levels, l.inMetres(frames[l.name]))
	}
	return b, nil
}

func (f file) levels() (levels []level, err error) {
	entries := f.Levels.Content
	switch {
	case f.Levels.Kind != yaml.MappingNode || len(entries) == 0:
		return nil, errors.New("levels: missing; give a .building.yaml that traffic-editor has saved")
	case len(entries) > 2*maxLevels:
		return nil, fmt.Errorf("levels: over the limit of %d; keep only those where the robot goes", maxLevels)
	}
	for entry := range slices.Chunk(entries, 2) {
		l := level{name: entry[0].Value}
		err := entry[1].Decode(&l)
		if err := cmp.Or(err, l.checkIndices()); err != nil {
			return nil, fmt.Errorf("level %s: %w", l.name, err)
		}
		levels = append(levels, l)
	}
	return levels, nil
}

func (l level) checkIndices() error {
	var indices []int
	for _, e := range slices.Concat(l.Measurements, l.Walls, l.Doors, l.Lanes) {
		indices = append(indices, e.from, e.to)
	}
	for _, p := range slices.Concat(l.Floors, l.Holes) {
		indices = append(indices, p.Vertices...)
	}
	for _, i := range indices {
		if i < 0 || i >= len(l.Vertices) {
			return fmt.Errorf("there is no vertex %d; save the file again in traffic-editor", i)
		}
	}
	return nil
}

func (l level) inMetres(f frame) Level {
	at := func(i int) geom.Point { return f.apply(l.Vertices[i].Point) }
	outlines := func(polygons []polygon) (all []geom.Polygon) {
		for _, p := range polygons {
			var outline geom.Polygon
			for _, i := range p.Vertices {
				outline = append(outline, at(i))
			}
			if len(outline) >= 3 {
				all = append(all, outline)
			}
		}
		return all
	}
	read := Level{Name: l.name, Floors: outlines(l.Floors), Holes: outlines(l.Holes), Models: len(l.Models)}
	for _, wall := range l.Walls {
		read.Walls = append(read.Walls, [2]geom.Point{at(wall.from), at(wall.to)})
	}
	for _, door := range l.Doors {
		read.Doors = append(read.Doors, Door{Name: door.parameters.text("name"), From: at(door.from), To: at(door.to)})
	}
	headings := map[int]float64{}
	for _, lane := range slices.Backward(l.Lanes) {
		headings[lane.to] = at(lane.to).Sub(at(lane.from)).Angle()
		headings[lane.from] = geom.Wrap(headings[lane.to] + math.Pi)
	}
	for i, v := range l.Vertices {
		isCharger := v.parameters.isTrue("is_charger")
		if v.name != "" || isCharger {
			read.Places = append(read.Places, Place{Name: v.name, Pose: geom.Pose{Point: at(i), Yaw: headings[i]}, IsCharger: isCharger})
		}
	}
	return read
}

func (l lift) inMetres(name string, f frame) Lift {
	centre := geom.Pose{Point: f.apply(geom.Point{X: l.X, Y: l.Y}), Yaw: l.Yaw}
	read := Lift{Name: name, Pose: centre, Width: l.Width, Depth: l.Depth, Doors: map[string]LiftDoor{}}
	for level, names := range l.LevelDoors {
		for _, name := range slices.Backward(names) {
			if door, known := l.Doors[name]; known {
				read.Doors[level] = LiftDoor{Point: geom.Point{X: door.X, Y: door.Y}, Width: door.Width}
			}
		}
	}
	return read
}
