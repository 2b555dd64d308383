package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	maxChanges = 200
	maxDrops   = 50    // of one entry
	maxSpan    = 86400 // s
)

// change is an entry of a world file's changes. Exactly one of Move, Drop and Door is set.
type change struct {
	Move string `yaml:"move"` // the name of furniture
	Drop *Shape `yaml:"drop"`
	Door string `yaml:"door"` // the name of doors

	Within float64 `yaml:"within"` // m
	Turn   float64 `yaml:"turn"`   // rad
	Every  *int    `yaml:"every"`  // days
	Count  *int    `yaml:"count"`

	ShutDays float64 `yaml:"shut_days"` // a share
	OpenFor  Span    `yaml:"open_for"`
	ShutFor  Span    `yaml:"shut_for"`
}

// Span is the least and the most seconds that something lasts. The zero value means that it does not happen.
type Span [2]float64

// At returns the duration that lies a share of the way from the least to the most.
func (s Span) At(share float64) float64 { return s[0] + (s[1]-s[0])*share }

// checkSpans checks two spans that alternate, so that neither can be given alone.
func checkSpans(names [2]string, spans ...Span) error {
	if (spans[0] == Span{}) != (spans[1] == Span{}) {
		return fmt.Errorf("%s, %s: give both or neither", names[0], names[1])
	}
	for i, s := range spans {
		if s != (Span{}) && !(s[0] >= 1 && s[0] <= s[1] && s[1] <= maxSpan) {
			return fmt.Errorf("%s: %v is out of range; give the least and the most seconds, from 1 to %d", names[i], s, maxSpan)
		}
	}
	return nil
}

func (c change) period() int { return *cmp.Or(c.Every, new(1)) }
func (c change) count() int  { return *cmp.Or(c.Count, new(1)) }

func (c change) check(l grid.Layout, f file) error {
	isMove, isDrop, isDoor := strings.TrimSpace(c.Move) != "", c.Drop != nil, strings.TrimSpace(c.Door) != ""
	switch {
	case isMove && !isDrop && !isDoor:
		return cmp.Or(checkName("move", "furniture", c.Move, f.Furniture), c.checkPlacing())
	case isDrop && !isMove && !isDoor:
		if err := c.Drop.check(l); err != nil {
			return fmt.Errorf("drop: %w", err)
		}
		return c.checkPlacing()
	case isDoor && !isMove && !isDrop:
		return cmp.Or(checkName("door", "doors", c.Door, f.Doors), c.checkDoor(f.Doors))
	}
	return errors.New("give exactly one of move, drop and door")
}

func (c change) checkPlacing() error {
	switch {
	case c.ShutDays != 0 || c.OpenFor != Span{} || c.ShutFor != Span{}:
		return errors.New("shut_days, open_for, shut_for: go with door; leave them out")
	case c.Count != nil && c.Drop == nil:
		return errors.New("count: goes with drop; leave it out")
	case c.count() < 0 || c.count() > maxDrops:
		return fmt.Errorf("count: %d is out of range; give from 0 to %d", c.count(), maxDrops)
	case c.period() < 1:
		return fmt.Errorf("every: %d is out of range; give days, from 1", c.period())
	case c.Within < 0 || c.Within > maxSide:
		return fmt.Errorf("within: %g is out of range; give metres, from 0 to %d", c.Within, maxSide)
	case c.Turn < 0 || c.Turn > 3.15:
		return fmt.Errorf("turn: %g is out of range; give radians, from 0 to 3.14", c.Turn)
	case c.Drop == nil && c.Within == 0 && c.Turn == 0:
		return errors.New("within, turn: give one, or nothing moves")
	}
	return nil
}

func (c change) checkDoor(doors []Shape) error {
	switch {
	case c.Within != 0 || c.Turn != 0 || c.Every != nil || c.Count != nil:
		return errors.New("within, turn, every, count: do not go with door; leave them out")
	case c.ShutDays < 0 || c.ShutDays > 1:
		return fmt.Errorf("shut_days: %g is out of range; give a share of the days, from 0 to 1", c.ShutDays)
	case slices.ContainsFunc(doors, func(s Shape) bool { return s.isCalled(c.Door) && s.Radius != 0 }):
		return fmt.Errorf("door: %q is round; give it a size", c.Door)
	}
	return checkSpans([2]string{"open_for", "shut_for"}, c.OpenFor, c.ShutFor)
}

func (s Shape) isCalled(name string) bool {
	return name != "" && strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(name))
}

func checkName(field, list, name string, shapes []Shape) error {
	var names []string
	for _, s := range shapes {
		if s.isCalled(name) {
			return nil
		}
		if s.Name != "" && !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	if names == nil {
		return fmt.Errorf("%s: nothing under %s has a name; give one the name %q", field, list, name)
	}
	return fmt.Errorf("%s: nothing under %s is called %q; %s", field, list, name, input.Suggest(name, names))
}

// addChanges checks the changes of a file, and hangs its doors.
func (w *World) addChanges(f file) error {
	if len(f.Changes) > maxChanges {
		return fmt.Errorf("changes: over the limit of %d entries; give things that change alike one name", maxChanges)
	}
	for i, c := range f.Changes {
		if err := c.check(w.Solid.Layout, f); err != nil {
			return fmt.Errorf("changes[%d]: %w", i, err)
		}
		for k, earlier := range f.Changes[:i] {
			if (Shape{Name: earlier.Move}).isCalled(c.Move) || (Shape{Name: earlier.Door}).isCalled(c.Door) {
				return fmt.Errorf("changes[%d]: %q is in changes[%d] already; join the two", i, c.Move+c.Door, k)
			}
		}
		for _, doorway := range f.Doors {
			if doorway.isCalled(c.Door) {
				w.Doors = append(w.Doors, w.hangDoor(doorway, c))
			}
		}
	}
	w.changes, w.doorways = f.Changes, f.Doors
	return nil
}
