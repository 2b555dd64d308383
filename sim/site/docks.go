package site

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// LoadForFleet is [Load] for some robots. If the building has too few docks for them, it gets more, and a warning.
func LoadForFleet(name string, radius float64, robots int) (*Site, error) {
	s, err := Load(name, radius)
	if err != nil || len(s.Docks) >= robots {
		return s, err
	}
	const warning = "%s has docks for %d of the %d robots, so the others are put along the walls near the first"
	s.Warning = cmp.Or(s.Warning, fmt.Sprintf(warning, name, len(s.Docks), robots))
	return s, s.provideDocks(robots, radius)
}

// LoadFleetBuilding is [LoadForFleet] and then [Site.Told].
func LoadFleetBuilding(name string, radius float64, maps map[string]grid.Occupancy, robots int) (*building.Building, error) {
	s, err := LoadForFleet(name, radius, robots)
	if err != nil {
		return nil, err
	}
	return s.Told(maps), nil
}

// provideDocks adds docks along the walls near the first, until there is one for each of some robots.
func (s *Site) provideDocks(robots int, radius float64) (err error) {
	const within, apart = 60, 1.6 // m
	home := s.Docks[0]
	margins := space.DefaultMargins()
	margins.Least = 0.06
	g := building.Drivable(&s.Building, radius, margins)
	pace := building.Pace{Speed: 1, Waits: slices.Repeat([]float64{math.Inf(1)}, len(s.Lifts))}
	for _, berth := range g.Berths(home, within) {
		isNear := func(dock building.Spot) bool { return dock.Floor == berth.Floor && dock.Dist(berth.Point) < apart }
		if slices.ContainsFunc(s.Docks, isNear) || math.IsInf(g.Times(home, []building.Spot{berth}, pace)[0], 1) {
			continue
		}
		berth.Pose, err = s.Worlds[home.Floor].AddDock(berth.Pose, radius)
		if err != nil {
			continue
		}
		s.Docks = append(s.Docks, berth)
		if len(s.Docks) == robots {
			return nil
		}
	}
	return fmt.Errorf("%s: only %d docks fit near its first, and %d robots need one each; add other_docks", s.Name, len(s.Docks), robots)
}
