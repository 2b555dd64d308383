package site

import (
	"errors"
	"slices"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/space"
)

// Problems lists all that is wrong with a building: what [Check] finds, and then what a robot cannot drive to.
// A problem that has no place is on the floor -1.
func Problems(name string, radius float64, margins space.Margins) (problems []building.Problem) {
	s, inFile, doubts := Check(name, radius)
	for _, err := range slices.Concat(inFile, doubts) {
		problem := building.Problem{Spot: building.Spot{Floor: -1}, Text: err.Error()}
		if located, ok := errors.AsType[locatedError](err); ok {
			problem.Spot = located.spot
		}
		problems = append(problems, problem)
	}
	if s == nil {
		return problems
	}
	return append(problems, building.Drivable(s.Told(nil), radius, margins).Problems()...)
}

// locatedError is a problem that can be marked on a map.
type locatedError struct {
	error
	spot building.Spot
}

func (e locatedError) Unwrap() error { return e.error }

// locate returns nil if the problem is nil.
func locate(problem error, floor int, at geom.Pose) error {
	if problem == nil {
		return nil
	}
	return locatedError{problem, building.Spot{Floor: floor, Pose: at}}
}

// locateAtLift puts a problem at the lift's door, on the first of its floors.
func (s *Site) locateAtLift(problem error, l lift) error {
	if len(l.Floors) == 0 {
		return problem
	}
	return locate(problem, s.Floor(l.Floors[0]), pose(l.Door))
}
