package site

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wend-robotics/wend/nav/building"
)

func (s *Site) addDoor(f door, floor int) error {
	const minWidth, maxWidth = 0.4, 10 // m
	name, kind := strings.TrimSpace(f.Name), strings.ToLower(cmp.Or(f.Kind, "automatic"))
	d := building.NewDoor(name, floor, point(f.From), point(f.To))
	d.Fire = kind == Fire
	switch {
	case name == "" || s.Door(name) >= 0 || len(s.Doors) == maxDoors:
		return fmt.Errorf("door %q: give each of at most %d doors a name of its own", name, maxDoors)
	case kind != "automatic" && kind != Fire:
		return fmt.Errorf("door %s: kind: there is no kind %q; use automatic or fire", name, f.Kind)
	case d.Width < minWidth || d.Width > maxWidth:
		return fmt.Errorf("door %s: from, to: %.3g m apart; give its two jambs, from %g to %d m apart", name, d.Width, minWidth, maxWidth)
	}
	s.Doors = append(s.Doors, d)
	return nil
}
