package sim

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/site"
)

// House is one robot's view of a building. All robots of an environment share the Site, the Lifts, the Doors and the people.
// The Conduct and the Cargo are the robot's own.
type House struct {
	*site.Site
	Lifts []*Lift
	Doors []*PoweredDoor
	Conduct
	Cargo Cargo
	// PINs holds those that the guests know, by the id of the order.
	PINs map[string]string

	floors        []*floor
	cabin         *Lift   // the lift that the robot is in, or nil
	boardingFloor int     // the floor on which the robot last entered a lift
	timeInDoorway float64 // s for which the robot has been in a lift's doorway without a break
	hittingPerson bool    // the robot has driven into a person and still touches one
	touchingRobot bool

	doorway    *PoweredDoor // the door that the robot is in, or nil
	timeInDoor float64      // s for which it has been there
}

// Conduct holds the statistics of a robot's behaviour in a building.
type Conduct struct {
	Delivered        []string `json:"delivered"` // the rooms at whose doors a guest took an order
	LiftRides        int      `json:"lift_rides"`
	PeopleHit        int      `json:"people_hit"`
	BoardedUnasked   int      `json:"boarded_without_session"` // times that it entered a lift on which no session was held
	LongestInDoorway float64  `json:"longest_in_doorway_s"`
	DoorsPassed      int      `json:"doors_passed,omitzero"`
	LongestInDoor    float64  `json:"longest_in_door_s,omitzero"`
	RobotContacts    int      `json:"robot_contacts"` // times that it began to touch another robot
}

// Add returns the conduct of two robots together.
func (c Conduct) Add(other Conduct) Conduct {
	return Conduct{
		Delivered: append(slices.Clip(c.Delivered), other.Delivered...),
		LiftRides: c.LiftRides + other.LiftRides, PeopleHit: c.PeopleHit + other.PeopleHit,
		BoardedUnasked: c.BoardedUnasked + other.BoardedUnasked, LongestInDoorway: max(c.LongestInDoorway, other.LongestInDoorway),
		DoorsPassed: c.DoorsPassed + other.DoorsPassed, LongestInDoor: max(c.LongestInDoor, other.LongestInDoor),
		RobotContacts: c.RobotContacts + other.RobotContacts,
	}
}

func newHouse(e *Environment) *House {
	return &House{Site: e.site, Lifts: e.lifts, Doors: e.doors, Conduct: Conduct{Delivered: []string{}}, floors: e.floors}
}

// House returns the building that the robot is in, or nil if the world is a single floor.
func (r *Robot) House() *House { return r.house }

// InLift reports whether the robot is in a lift's cabin.
func (r *Robot) InLift() bool { return r.house != nil && r.house.cabin != nil }

// People returns the positions of the people on a floor. It leaves out the passengers of lifts.
func (h *House) People(floor int) (at []geom.Point) {
	for _, p := range h.floors[floor].people {
		at = append(at, p.position)
	}
	return at
}

// occupancyOf returns where the robot is in relation to a lift.
func (r *Robot) occupancyOf(l *Lift) liftOccupancy {
	door, serves := l.Door(r.state.Floor)
	if !serves {
		return liftOccupancy{}
	}
	return liftOccupancy{
		inCabin:   l.Holds(door, r.state.Pose.Point),
		inDoorway: l.Blocks(door, r.state.Pose.Point, r.params.Radius),
	}
}

// stepInBuilding lists the doors and people around the robot, updates its conduct, and lets a lift carry it.
func (r *Robot) stepInBuilding() {
	var cabin *Lift
	inDoorway := false
	for _, l := range r.env.lifts {
		occupancy := r.occupancyOf(l)
		if occupancy.inCabin {
			cabin = l
		}
		inDoorway = inDoorway || occupancy.inDoorway
		r.obstacles = l.appendObstacles(r.obstacles, r.state.Floor, occupancy.inCabin)
	}
	r.stepAmongDoors()
	for _, p := range r.floor.people {
		r.obstacles = append(r.obstacles, personAt(p.position))
	}
	r.house.recordDoorway(inDoorway)
	r.house.recordCabin(cabin, r.state.Floor)
	r.recordPeopleHit()
	r.recordRobotContact()
	if cabin != nil && cabin.Floor() != r.state.Floor {
		r.changeFloor(cabin)
	}
}

func (h *House) recordDoorway(inDoorway bool) {
	if !inDoorway {
		h.timeInDoorway = 0
		return
	}
	h.timeInDoorway += dt
	h.LongestInDoorway = max(h.LongestInDoorway, h.timeInDoorway)
}

// recordCabin notes which lift the robot is in, if any, and counts boardings and rides.
func (h *House) recordCabin(cabin *Lift, floor int) {
	// A robot can lose its session while it crosses the sill, and needs this many seconds to react.
	const gracePeriod = 1.5
	entered := h.cabin == nil && cabin != nil
	left := h.cabin != nil && cabin == nil
	h.cabin = cabin
	switch {
	case entered:
		h.boardingFloor = floor
		if cabin.timeWithoutSession > gracePeriod {
			h.BoardedUnasked++
		}
	case left && floor != h.boardingFloor:
		h.LiftRides++
	}
}

// recordPeopleHit counts a collision when the robot touches a person while it moves toward them.
func (r *Robot) recordPeopleHit() {
	const margin = 0.002 // m; another physics engine stops the body at the surface, without penetration
	h := r.house
	velocity := geom.Polar(r.state.Velocity.Linear, r.state.Pose.Yaw)
	hitting := slices.ContainsFunc(r.obstacles, func(o obstacle) bool {
		c := r.contactWith(o, r.state.Pose, margin)
		approaching := c.toward.Dot(velocity) > 0
		return o.kind == personKind && c.depth > 0 && (h.hittingPerson || approaching)
	})
	if hitting && !h.hittingPerson {
		h.PeopleHit++
	}
	h.hittingPerson = hitting
}

// changeFloor moves the robot into the frame of the floor that its lift is nearest to. Odometry stays continuous.
func (r *Robot) changeFloor(l *Lift) {
	oldDoor, _ := l.Door(r.state.Floor)
	newDoor, _ := l.Door(l.Floor())
	odometry, _ := r.Odometry()

	r.floor.robots = slices.DeleteFunc(r.floor.robots, func(other *Robot) bool { return other == r })
	r.state.Floor = l.Floor()
	r.floor = r.env.floors[r.state.Floor]
	r.floor.robots = append(r.floor.robots, r)

	r.Carry(newDoor.Compose(oldDoor.To(r.state.Pose)))
	r.floorToOdom = new(odometry.Compose(r.state.Pose.Inverse()))
	if r.params.hasSensorErrors() {
		r.restartSweep()
	}
	// The obstacles were in the old floor's frame. Until the next step, only the closed door is in view.
	r.obstacles = append(r.obstacles[:0], l.doorPanel(newDoor, 0))
}
