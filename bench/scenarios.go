package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/format/orderfile"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

const (
	defaultStops, maxStops = 4, 500
	// Worlds are checked for the smallest robot. One that is too large for a world is refused in its run.
	smallestRadius = 0.05
)

// setting is a scenario as the tables show it.
type setting struct {
	scenario
	label   string
	sources []string // the files of its world
	// rooms are those from which each seed draws a round, if the scenario has none.
	rooms []string
}

// worlds lists the experiment's worlds, with its patterns expanded.
func (e Experiment) worlds() (all []scenario, err error) {
	base := folder(e.Folder)
	for _, name := range e.Worlds {
		name = input.ExpandHome(name)
		_, missing := os.Stat(base.file(name))
		if missing == nil || !strings.ContainsAny(name, "*?[") {
			all = append(all, e.scenarioIn(name))
			continue
		}
		matches, _ := base.glob(name) // A malformed pattern matches nothing.
		if len(matches) == 0 {
			return nil, fmt.Errorf("worlds: no file matches %s", base.file(name))
		}
		for _, match := range matches {
			all = append(all, e.scenarioIn(match))
		}
	}
	for _, g := range e.Generated {
		kinds := []string{generate.Home, generate.Office, generate.Hotel}
		if e.Job == run.Deliver {
			kinds = []string{generate.Hotel}
		}
		kind := strings.ToLower(g.Kind)
		switch {
		case !slices.Contains(kinds, kind):
			return nil, fmt.Errorf("generated: kind: cannot %s in %.40q; %s", e.Job, g.Kind, input.Suggest(kind, kinds))
		case g.Count < 0 || g.Count > maxRuns || g.FirstSeed < 0:
			return nil, fmt.Errorf("generated: give a count from 1 to %d, and a first_seed of 1 or more", maxRuns)
		}
		for i := range cmp.Or(g.Count, 1) {
			o := generate.Options{Kind: kind, Seed: uint64(cmp.Or(g.FirstSeed, 1) + i), Area: g.Area, Faults: g.Faults}
			all = append(all, scenario{World: generatedName(o), Generated: &o})
		}
	}
	if all == nil {
		return nil, errors.New("worlds: missing; name one, such as flat, or add some under generated")
	}
	return all, nil
}

// scenarioIn gives the resolution only to a picture, since other worlds have their own.
func (e Experiment) scenarioIn(name string) scenario {
	if isBuiltInWorld(name) || mapfile.IsYAML(name) || e.Job == run.Deliver {
		return scenario{World: name}
	}
	return scenario{World: name, Resolution: e.Resolution}
}

// glob returns the paths that match a pattern, relative to the folder if the pattern is.
func (f folder) glob(pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		return filepath.Glob(pattern)
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(string(f))
	matches, err := filepath.Glob(filepath.Join(literal, pattern))
	for i := 0; i < len(matches) && err == nil; i++ {
		matches[i], err = filepath.Rel(filepath.Clean(string(f)), matches[i])
	}
	return matches, err
}

func generatedName(o generate.Options) string {
	name := fmt.Sprintf("%s-%d", o.Kind, o.Seed)
	if o.Area != 0 {
		name += fmt.Sprintf("-%gm2", o.Area)
	}
	if o.Faults {
		name += "-faults"
	}
	return name
}

// settings checks each world, and pairs it with its trips or rounds. Generated worlds are written to a scratch folder.
func (e Experiment) settings(worlds []scenario, scratch string) (all []setting, err error) {
	var names []string
	for _, w := range worlds {
		names = append(names, w.World)
	}
	if err := checkDistinct("worlds", names); err != nil {
		return nil, err
	}
	for _, trip := range e.Trips {
		if trip.World != "" && !slices.Contains(names, trip.World) {
			return nil, fmt.Errorf("trips: %.60q is not among the worlds; %s", trip.World, input.Suggest(trip.World, names))
		}
	}
	for _, w := range worlds {
		in := e.settingsOnFloor
		if e.Job == run.Deliver {
			in = e.settingsInBuilding
		}
		some, err := in(setting{scenario: w, label: w.World}, scratch)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func (e Experiment) settingsOnFloor(s setting, scratch string) (all []setting, err error) {
	trips := slices.DeleteFunc(slices.Clone(e.Trips), func(t Trip) bool { return t.World != "" && t.World != s.World })
	needsTrip := e.Job == run.Navigate && len(trips) == 0
	var w *world.World
	if s.Generated != nil && !needsTrip {
		_, err = generate.Files(*s.Generated) // Loading thousands would take long, and each is sound.
	} else {
		w, err = e.loadFloor(s.scenario, scratch, !needsTrip)
	}
	if err != nil {
		return nil, err
	}
	if s.Generated == nil {
		s.sources = w.Sources
	}
	if needsTrip {
		trip, err := longestTrip(w)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.World, err)
		}
		trips = []Trip{trip}
	}
	if len(trips) == 0 {
		return []setting{s}, nil
	}
	for i, trip := range trips {
		trip.World = ""
		s.Trip = &trip
		s.label = numbered(s.World, "trip", i, len(trips))
		all = append(all, s)
	}
	return all, nil
}

func numbered(world, what string, index, count int) string {
	if count == 1 {
		return world
	}
	return fmt.Sprintf("%s, %s %d", world, what, index+1)
}

func (e Experiment) loadFloor(s scenario, scratch string, noDock bool) (*world.World, error) {
	file, err := s.worldFile(folder(e.Folder), e.Job, scratch)
	if err != nil {
		return nil, err
	}
	const vacuumRadius = 0.165
	return world.Load(file, world.Options{Radius: vacuumRadius, Resolution: s.Resolution, NoDock: noDock})
}

// longestTrip leads from the dock to the furthest open place. It is the same for every body, so that they can be compared.
func longestTrip(w *world.World) (Trip, error) {
	const radius, clearance = 0.25, 0.5 // m
	places := run.OpenPlaces(w, radius, clearance)
	if len(places) == 0 {
		return Trip{}, errors.New("no open place can be reached from its dock; give the world a trip")
	}
	goal := slices.MaxFunc(places, func(a, b geom.Point) int { return cmp.Compare(a.Dist(w.Dock.Point), b.Dist(w.Dock.Point)) })
	return Trip{To: []float64{math.Round(goal.X*100) / 100, math.Round(goal.Y*100) / 100}}, nil
}

func (e Experiment) settingsInBuilding(s setting, scratch string) (all []setting, err error) {
	file, err := s.worldFile(folder(e.Folder), e.Job, scratch)
	if err != nil {
		return nil, err
	}
	b, err := site.Load(file, smallestRadius)
	if err != nil {
		return nil, err
	}
	if s.Generated == nil {
		s.sources = b.Sources
	}
	for i, day := range e.Days {
		if _, err := orderfile.Read(folder(e.Folder).file(day)); err != nil {
			return nil, fmt.Errorf("days: %w", err)
		}
		each := s
		each.Day, each.label = day, numbered(s.World, "day", i, len(e.Days))
		each.sources = append(slices.Clip(s.sources), folder(e.Folder).file(day))
		all = append(all, each)
	}
	if len(e.Rounds)+len(e.Days) == 0 {
		for _, room := range b.Rooms {
			s.rooms = append(s.rooms, room.Name)
		}
		return []setting{s}, nil
	}
	for i, round := range e.Rounds {
		s.Rooms, err = findRooms(&b.Building, round)
		if err != nil {
			return nil, fmt.Errorf("rounds: %s: %w", s.World, err)
		}
		s.label = numbered(s.World, "round", i, len(e.Rounds))
		all = append(all, s)
	}
	return all, nil
}

func findRooms(b *building.Building, names []string) (found []string, err error) {
	if len(names) == 0 || len(names) > maxStops {
		return nil, fmt.Errorf("name from 1 to %d rooms in each", maxStops)
	}
	for _, name := range names {
		room, err := b.Find(name)
		if err != nil {
			return nil, err
		}
		found = append(found, room.Name)
	}
	return found, nil
}

// withSeed returns the scenario of one seed. A round that is drawn has no room twice, unless the building has too few.
func (s setting) withSeed(seed uint64, stops int) scenario {
	random := rand.New(rand.NewPCG(seed, 0))
	for len(s.rooms) > 0 && len(s.Rooms) < stops {
		for _, i := range random.Perm(len(s.rooms))[:min(len(s.rooms), stops-len(s.Rooms))] {
			s.Rooms = append(s.Rooms, s.rooms[i])
		}
	}
	return s.scenario
}
