package sim

import (
	"errors"
	"math/rand/v2"
)

// AddNeighbour puts another robot on one of the docks of this robot's building. Stepping either then moves both.
func (r *Robot) AddNeighbour(p Params, dock int, random *rand.Rand) (*Robot, error) {
	if r.house == nil || dock < 0 || dock >= len(r.house.Docks) {
		return nil, errors.New("there is no such dock in a building")
	}
	return r.env.AddRobot(p, r.house.Docks[dock], random)
}

// IsFirst reports whether the robot was added to its environment before any other.
func (r *Robot) IsFirst() bool { return r.env.robots[0] == r }

func (r *Robot) recordRobotContact() {
	touches := len(r.floor.robots) > 1 && r.contactWithRobots(r.state.Pose).depth > 0
	if touches && !r.house.touchingRobot {
		r.house.RobotContacts++
	}
	r.house.touchingRobot = touches
}
