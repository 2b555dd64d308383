package site

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/nav/building"
)

func (s *Site) addLifts(f file, radius float64) {
	for i, l := range f.Lifts {
		if l.Name == "" || s.Lift(l.Name) >= 0 {
			s.refuse(fmt.Errorf("lifts[%d]: name: %q is empty or taken; give each lift its own", i, l.Name))
		} else if err := s.addLift(l, radius); err != nil {
			s.refuse(s.locateAtLift(fmt.Errorf("lift %s: %w", l.Name, err), l))
		}
	}
	for i, floor := range s.Floors {
		isServed := func(l lift) bool {
			return slices.ContainsFunc(l.Floors, func(name string) bool { return s.Floor(name) == i })
		}
		if len(s.Docks) > 0 && i != s.Docks[0].Floor && !slices.ContainsFunc(f.Lifts, isServed) {
			s.refuse(fmt.Errorf("floor %s: no lift serves it; add it to the floors of one", floor.Name))
		}
	}
}

func (s *Site) addLift(f lift, radius float64) error {
	l := building.Lift{Name: f.Name, DoorWidth: cmp.Or(f.DoorWidth, 1), Width: f.Cabin[0], Depth: f.Cabin[1]}
	const margin, maxCabinSide = 0.15, 10 // m
	minWidth := 2*radius + margin
	if min(l.DoorWidth, l.Depth-margin) < minWidth || l.DoorWidth > l.Width || math.Max(l.Width, l.Depth) > maxCabinSide {
		return fmt.Errorf("cabin, door_width: give metres; the door must be %.2f m wide, and the cabin wider and deeper than that", minWidth)
	}
	s.checkYaw("lift "+f.Name+": door", f.Door)
	for _, name := range f.Floors {
		floor, err := s.floorNamed(name)
		if err != nil {
			return err
		}
		if _, listed := l.Door(floor); !listed {
			l.Doors = append(l.Doors, building.Spot{Floor: floor, Pose: pose(f.Door)})
		}
	}
	for _, other := range f.Elsewhere {
		i := slices.IndexFunc(l.Doors, func(d building.Spot) bool { return d.Floor == s.Floor(other.Floor) })
		if i < 0 {
			return fmt.Errorf("elsewhere: floor %q is not among its floors; add it there", other.Floor)
		}
		s.checkYaw("lift "+f.Name+": elsewhere", other.Door)
		l.Doors[i].Pose = pose(other.Door)
	}
	if len(l.Doors) < 2 {
		return errors.New("floors: name at least two")
	}
	if f.Adapter != nil && len(f.Adapter.Floors) > 0 && len(f.Adapter.Floors) != len(l.Doors) {
		return fmt.Errorf("adapter: floors: give a name for each of the %d floors that the lift serves", len(l.Doors))
	}
	slices.SortFunc(l.Doors, func(a, b building.Spot) int { return a.Floor - b.Floor })
	s.Lifts = append(s.Lifts, l)
	s.Adapters = append(s.Adapters, f.Adapter)
	return nil
}

func (s *Site) floorNamed(name string) (int, error) {
	if i := s.Floor(name); i >= 0 {
		return i, nil
	}
	var names []string
	for _, f := range s.Floors {
		names = append(names, f.Name)
	}
	return 0, fmt.Errorf("there is no floor %q; use one of: %s", name, strings.Join(names, ", "))
}
