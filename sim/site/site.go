// Package site reads building files, which docs/buildings.md describes. A file holds what the
// robot is told about a building, and the ground truth that only the simulator knows.
package site

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/worlds"
)

// Site is the ground truth about a building.
type Site struct {
	building.Building
	Sources []string // the files that it was read from
	Warning string
	Cell    float64 // m, the side of a cell in the cell model of delivery

	Worlds []*world.World   // by floor
	Maps   []grid.Occupancy // the robot's own maps by floor; empty where the file names none
	Walks  [][]geom.Path    // by floor, the two ends of each person's route
	Absent []string         // rooms whose door nobody opens
	Faults []Fault          // in order of time

	DoorFaults []DoorFault // in order of time
	Adapters   []*Adapter  // by lift; nil for one that answers at once and takes any spelling

	cells            int // of the floors that have been read
	problems, doubts []error
}

// Adapter makes a simulated lift answer as one does that is built on Open-RMF's lift adapter template:
// once a second, with a state that is up to half a second old, and only to the exact names of its floors.
type Adapter struct {
	// Floors are the lift's own names for the floors that it serves, from the lowest up. If empty, they are the building's.
	Floors []string `yaml:"floors"`
	// NoMotion makes the lift report its motion as unknown.
	NoMotion bool `yaml:"no_motion"`
}

// builtIn lists the names of the built-in buildings.
func builtIn() (names []string) {
	files, _ := fs.ReadDir(worlds.Files, "buildings") // The folder is embedded, so it exists.
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".yaml"))
	}
	return names
}

func read(name string) ([]byte, error) {
	if slices.Contains(builtIn(), strings.ToLower(name)) {
		return worlds.Files.ReadFile("buildings/" + strings.ToLower(name) + ".yaml")
	}
	if !mapfile.IsYAML(name) {
		return nil, fmt.Errorf("%s: not a building file or a built-in building; %s", name, input.Suggest(name, builtIn()))
	}
	return input.Read(name, input.YAMLLimitMB)
}

// IsBuilding reports whether a name is that of a building, and not of one floor.
func IsBuilding(name string) bool {
	data, _ := read(name) // Load reports any error.
	root, err := input.ParseYAML(name, data)
	return err == nil && input.Has(root, "floors")
}

// Load reads a built-in building or a building file. The radius is that of the robot, which must fit the docks and lifts.
func Load(name string, radius float64) (*Site, error) {
	s, problems, _ := Check(name, radius)
	switch len(problems) {
	case 0:
		return s, nil
	case 1:
		return nil, problems[0]
	}
	return nil, fmt.Errorf("%w (wend world check lists %d more)", problems[0], len(problems)-1)
}

// Check is like [Load], but goes on after a problem. It also returns the doubts, which Load only warns of.
// The site lacks what is wrong, and is nil if the file or one of its plans cannot be read.
func Check(name string, radius float64) (s *Site, problems, doubts []error) {
	f, err := readFile(name)
	if err != nil {
		return nil, []error{err}, nil
	}
	s = &Site{Building: building.Building{Name: name}, Sources: []string{name}, Cell: f.Cell}
	s.addFloors(f, radius)
	s.addLifts(f, radius)
	s.addAbsentGuests(f)
	s.addFaults(f)
	if slices.Contains(s.Worlds, nil) || len(s.Floors) == 0 {
		return nil, s.problems, s.doubts
	}
	return s, s.problems, s.doubts
}

// refuse notes a problem, unless it is nil.
func (s *Site) refuse(problem error) {
	if problem != nil {
		s.problems = append(s.problems, fmt.Errorf("%s: %w", s.Name, problem))
	}
}

// checkYaw doubts a yaw that looks like degrees. It is no problem, since any number is an angle.
func (s *Site) checkYaw(what string, at [3]float64) {
	yaw := at[2]
	if math.Abs(yaw) <= 2*math.Pi || yaw != math.Round(yaw) {
		return
	}
	doubt := fmt.Errorf("%s: %s: the yaw %g looks like degrees; angles are radians, so give %.2f", s.Name, what, yaw, yaw*math.Pi/180)
	s.doubts = append(s.doubts, doubt)
	s.Warning = cmp.Or(s.Warning, doubt.Error())
}

// LoadBuilding is [Load] and then [Site.Told].
func LoadBuilding(name string, radius float64, maps map[string]grid.Occupancy) (*building.Building, error) {
	return LoadFleetBuilding(name, radius, maps, 1)
}

// Told returns what a robot is told about the building. A floor's map is the one
// that the file names, or else the one in maps under the floor's name, or else the floor's plan.
func (s *Site) Told(maps map[string]grid.Occupancy) *building.Building {
	told := s.Building
	told.Floors = slices.Clone(told.Floors)
	for i, floor := range told.Floors {
		switch {
		case s.Maps[i].Size() > 0:
			told.Floors[i].Map = s.Maps[i]
		case maps[floor.Name].Size() > 0:
			told.Floors[i].Map = maps[floor.Name]
		}
	}
	return &told
}
