package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The faults of a simulated lift or door.
const (
	NoFault    = "none"
	Dead       = "dead"        // the cabin and the door stop moving
	Full       = "full"        // passengers leave no room for a robot
	WrongFloor = "wrong_floor" // the next ride ends on another floor than the requested one
	Fire       = "fire"        // a lift ends its session, goes to its lowest floor and opens; a fire door shuts
	Offline    = "offline"     // a door takes no request, and says so
)

// Fault is a scripted fault of a lift, which lasts until that lift's next one.
type Fault struct {
	Time float64 // s
	Lift int     // index in the building's lifts
	Kind string
}

// DoorFault is [Fault] for a door.
type DoorFault struct {
	Time float64 // s
	Door int     // index in the building's doors
	Kind string
}

func (s *Site) addFaults(f file) {
	for i, e := range f.Faults {
		if err := s.addFault(e); err != nil {
			s.refuse(fmt.Errorf("faults[%d]: %w", i, err))
		}
	}
	slices.SortStableFunc(s.Faults, func(a, b Fault) int { return cmp.Compare(a.Time, b.Time) })
	slices.SortStableFunc(s.DoorFaults, func(a, b DoorFault) int { return cmp.Compare(a.Time, b.Time) })
}

func (s *Site) addFault(f fault) error {
	liftKinds, doorKinds := []string{NoFault, Dead, Full, WrongFloor, Fire}, []string{NoFault, Dead, Offline}
	kind := strings.ToLower(f.Kind)
	switch {
	case f.Lift == "" && f.Door == "" && (kind == Fire || kind == NoFault):
		s.addAlarm(f.Time, kind)
	case f.Door == "" && s.Lift(f.Lift) >= 0 && slices.Contains(liftKinds, kind):
		s.Faults = append(s.Faults, Fault{Time: f.Time, Lift: s.Lift(f.Lift), Kind: kind})
	case f.Door == "":
		return fmt.Errorf("name one of the lifts, and a kind of %s", strings.Join(liftKinds, ", "))
	case f.Lift == "" && s.Door(f.Door) >= 0 && slices.Contains(doorKinds, kind):
		s.DoorFaults = append(s.DoorFaults, DoorFault{Time: f.Time, Door: s.Door(f.Door), Kind: kind})
	default:
		return fmt.Errorf("name one of the doors and no lift, and a kind of %s", strings.Join(doorKinds, ", "))
	}
	return nil
}

// addAlarm starts or ends a fire alarm in the whole building.
func (s *Site) addAlarm(time float64, kind string) {
	for lift := range s.Lifts {
		s.Faults = append(s.Faults, Fault{Time: time, Lift: lift, Kind: kind})
	}
	for door, d := range s.Doors {
		if d.Fire {
			s.DoorFaults = append(s.DoorFaults, DoorFault{Time: time, Door: door, Kind: kind})
		}
	}
}
