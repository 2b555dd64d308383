package markers

import (
	"slices"
	"strconv"
	"sync"

	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
)

// cabin is what a lift last reported.
type cabin struct {
	floor string
	open  bool
}

// floor returns the robot's floor. It is empty outside a building, and while the robot does not know its floor.
func (s *scene) floor() wend_msgs.Floor {
	for _, floor := range s.building.Floors {
		if floor.Name == s.delivery.Floor {
			return floor
		}
	}
	return wend_msgs.Floor{}
}

// followLifts returns a function that subscribes to the lifts' states, once.
// That waits for a building, because a robot without lifts may lack Open-RMF's message types.
func (s *scene) followLifts(n *ros.Node, layer func()) func() {
	s.cabins = map[string]cabin{}
	return sync.OnceFunc(func() {
		ros.Subscribe(n, "/lift_states", ros.QoS{Depth: 100}, func(m *rmf_lift_msgs.LiftState) {
			s.cabins[m.LiftName] = cabin{m.CurrentFloor, m.DoorState == rmf_lift_msgs.LiftStateDoorOpen}
			layer()
		})
	})
}

// drawLifts draws each shaft as a square, which is filled while the cabin is on this floor, and open in front while its door is.
func (s *scene) drawLifts(p *picture) {
	const (
		half      = 0.7  // m
		lineWidth = 0.05 // m
	)
	for _, lift := range s.floor().Lifts {
		middle, ok := onFloor(lift.Pose) // It faces the door.
		if !ok {
			continue
		}
		corner := func(x, y float64) geom.Point { return middle.Global(geom.Point{X: x * half, Y: y * half}) }
		frontLeft, backLeft, backRight, frontRight := corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)
		walls := []geom.Point{frontLeft, backLeft, backLeft, backRight, backRight, frontRight}
		c, known := s.cabins[lift.Name]
		here := known && c.floor == s.delivery.Floor
		if here {
			p.fill(cabinPen, fan(frontLeft, backLeft, backRight, frontRight))
		}
		if !here || !c.open {
			walls = append(walls, frontRight, frontLeft)
		}
		p.lines(liftPen, lineWidth, walls)
		halfLine := geom.Point{Y: smallText * p.textSize / 2}
		p.text(inkPen, smallText, middle.Add(halfLine), "lift "+lift.Name)
		if known {
			p.text(inkPen, smallText, middle.Sub(halfLine), "at floor "+c.floor)
		}
	}
}

// The signs for an order that has ended, as the ends of strokes in a circle of radius 1.
var (
	tick  = []geom.Point{{X: -0.5, Y: 0}, {X: -0.1, Y: -0.4}, {X: -0.2, Y: -0.4}, {X: 0.5, Y: 0.4}}
	cross = []geom.Point{{X: -0.4, Y: -0.4}, {X: 0.4, Y: 0.4}, {X: -0.4, Y: 0.4}, {X: 0.4, Y: -0.4}}
)

// boundForRoom lists the states of an order that is still to reach its room.
var boundForRoom = []string{
	wend_msgs.OrderQueued, wend_msgs.OrderFetching, wend_msgs.OrderLoading, wend_msgs.OrderOnBoard,
	wend_msgs.OrderUnderWay, wend_msgs.OrderAtDoor,
}

// queue returns the rooms of the open orders, as planned.
func (s *scene) queue() (rooms []string) {
	for _, o := range s.delivery.Orders {
		if slices.Contains(boundForRoom, o.State) {
			rooms = append(rooms, o.Room)
		}
	}
	return rooms
}

// drawOrders marks each door of this floor with its place in the queue, or else with how its last order ended.
func (s *scene) drawOrders(p *picture) {
	queue := s.queue()
	lastState := map[string]string{}
	for _, o := range s.delivery.Orders {
		lastState[o.Room] = o.State
	}
	radius := 0.9 * p.textSize
	for _, room := range s.floor().Rooms {
		door, ok := onFloor(room.Pose)
		if !ok {
			continue
		}
		switch turn := slices.Index(queue, room.Name); {
		case turn >= 0:
			p.fill(openOrderPen, disc(door.Point, radius))
			p.text(emblemPen.at(textHeight), 1.2, door.Point, strconv.Itoa(turn+1))
		case lastState[room.Name] == wend_msgs.OrderDelivered:
			p.fill(deliveredPen, disc(door.Point, radius))
			p.lines(emblemPen, radius/5, place(tick, door.Point, radius))
		case lastState[room.Name] != "" && lastState[room.Name] != wend_msgs.OrderCanceled:
			p.fill(dangerPen, disc(door.Point, radius))
			p.lines(emblemPen, radius/5, place(cross, door.Point, radius))
		}
	}
}
