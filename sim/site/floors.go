package site

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

var errTooLarge = fmt.Errorf("plan: brings the building over the limit of %d cells; crop the plans", maxCells)

func (s *Site) addFloors(f file, radius float64) {
	for i, floor := range f.Floors {
		if floor.Name == "" || s.Floor(floor.Name) >= 0 {
			s.refuse(fmt.Errorf("floors[%d]: name: %q is empty or taken; give each floor its own", i, floor.Name))
			continue
		}
		for _, err := range s.addFloor(floor, radius) {
			s.refuse(fmt.Errorf("floor %s: %w", floor.Name, err))
		}
	}
	if !slices.ContainsFunc(f.Floors, func(f floor) bool { return f.Dock != nil }) {
		s.refuse(errors.New("no floor has a dock; add dock: [x, y, yaw] to one"))
	}
}

// addFloor adds all of a floor that is sound, and returns the problems. Its world is nil if the plan cannot be read.
func (s *Site) addFloor(f floor, radius float64) (problems []error) {
	index := len(s.Floors)
	w, err := s.loadPlan(f, radius)
	if err != nil && f.Dock != nil { // The fault may be the dock's alone.
		err = locate(err, index, pose(*f.Dock))
		f.Dock, f.OtherDocks = nil, nil
		w, _ = s.loadPlan(f, radius)
	}
	problems = append(problems, err)
	s.Floors = append(s.Floors, building.Floor{Name: f.Name})
	s.Worlds = append(s.Worlds, w)
	if w != nil {
		s.Floors[index].Map = w.Plan()
		s.noteSources(w.Warning, w.Sources...)
		problems = append(problems, s.addDocks(f, w, radius)...)
		problems = append(problems, s.addWalks(f, w.Solid), w.AddWalkers(f.Walkers))
	}
	problems = append(problems, s.addMap(f.Map))
	problems = append(problems, s.addRooms(f, index)...)
	for _, door := range f.Doors {
		problems = append(problems, locate(s.addDoor(door, index), index, geom.Pose{Point: point(door.From).Lerp(point(door.To), 0.5)}))
	}
	return slices.DeleteFunc(problems, func(err error) bool { return err == nil })
}

func (s *Site) loadPlan(f floor, radius float64) (*world.World, error) {
	opts := world.Options{Radius: radius, Resolution: f.Resolution, NoDock: f.Dock == nil}
	if f.Dock != nil {
		s.checkYaw("floor "+f.Name+": dock", *f.Dock)
		opts.Dock = new(pose(*f.Dock))
	}
	name := f.Plan
	if !slices.Contains(world.BuiltIn(), strings.ToLower(name)) {
		name = mapfile.Beside(s.Name, name)
	}
	if s.cells > maxCells {
		return nil, errTooLarge
	}
	w, err := world.Load(name, opts)
	if err != nil {
		return nil, err
	}
	s.cells += w.Solid.Size()
	if s.cells > maxCells {
		return nil, errTooLarge
	}
	return w, nil
}

// addDocks adds those of the floor that has been added last.
func (s *Site) addDocks(f floor, w *world.World, radius float64) (problems []error) {
	index := len(s.Floors) - 1
	switch {
	case f.Dock == nil && len(f.OtherDocks) > 0:
		return []error{errors.New("other_docks: give the floor's first dock as dock")}
	case f.Dock == nil:
		return nil
	case len(s.Docks)+len(f.OtherDocks) >= maxDocks:
		return []error{fmt.Errorf("other_docks: a building has at most %d docks", maxDocks)}
	}
	s.Docks = append(s.Docks, building.Spot{Floor: index, Pose: w.Dock})
	for i, at := range f.OtherDocks {
		s.checkYaw(fmt.Sprintf("floor %s: other_docks[%d]", f.Name, i), at)
		dock, err := w.AddDock(pose(at), radius)
		if err != nil {
			problems = append(problems, locate(fmt.Errorf("other_docks[%d]: %w", i, err), index, pose(at)))
			continue
		}
		s.Docks = append(s.Docks, building.Spot{Floor: index, Pose: dock})
	}
	return problems
}

// addMap gives the floor that has been added last its own map, or an empty one.
func (s *Site) addMap(name string) error {
	s.Maps = append(s.Maps, grid.Occupancy{})
	if name == "" || s.cells > maxCells {
		return nil
	}
	m, err := mapfile.Read(mapfile.Beside(s.Name, name))
	if err == nil {
		err = m.CheckWalls()
	}
	if err != nil {
		return fmt.Errorf("map: %w", err)
	}
	last := len(s.Maps) - 1
	s.Maps[last] = m.Occupancy
	s.noteSources(m.Warning, m.Path, m.Picture)
	s.cells += max(0, m.Size()-s.Floors[last].Map.Size())
	if s.cells > maxCells {
		return errTooLarge
	}
	return nil
}

// noteSources records files that were read. Only the first warning is kept.
func (s *Site) noteSources(warning string, files ...string) {
	s.Sources = append(s.Sources, files...)
	s.Warning = cmp.Or(s.Warning, warning)
}

func (s *Site) addRooms(f floor, index int) (problems []error) {
	for _, r := range f.Rooms {
		name := strings.TrimSpace(f.Prefix + r.Name)
		_, taken := s.Room(name)
		if taken || name == "" || strings.Contains(name, ",") || len(s.Rooms) == maxRooms {
			err := fmt.Errorf("room %q: give each of at most %d rooms a name of its own, without a comma", name, maxRooms)
			problems = append(problems, locate(err, index, pose(r.At)))
			if len(s.Rooms) == maxRooms {
				break
			}
			continue
		}
		s.checkYaw("floor "+f.Name+": room "+name, r.At)
		s.Rooms = append(s.Rooms, building.Room{Name: name, Spot: building.Spot{Floor: index, Pose: pose(r.At)}})
	}
	return problems
}

func (s *Site) addWalks(f floor, solid grid.Mask) error {
	var walks []geom.Path
	for i, p := range f.People {
		walk := geom.Path{point(p.From), point(p.To)}
		if solid.At(walk[0], true) || solid.At(walk[1], true) || i == maxPeople {
			return fmt.Errorf("people[%d]: put both ends on free floor, for at most %d people", i, maxPeople)
		}
		walks = append(walks, walk)
	}
	s.Walks = append(s.Walks, walks)
	return nil
}

func (s *Site) addAbsentGuests(f file) {
	for _, name := range f.Absent {
		room, known := s.Room(name)
		if !known {
			s.refuse(fmt.Errorf("absent: there is no room %q; name one of the building's", name))
			continue
		}
		s.Absent = append(s.Absent, room.Name)
	}
}
