package building

import (
	"github.com/wend-robotics/wend/nav/order"
)

// Round is an order in which to visit rooms, from home and back, and what that takes.
type Round struct {
	Rooms           []Room
	Metres, Seconds float64
	Rides           int
}

// Plan orders rooms by a method of package order. [Graph.Check] must have passed.
func (g *Graph) Plan(rooms []Room, method string, p Pace) (r Round) {
	spots := []Spot{g.Docks[0]}
	for _, room := range rooms {
		spots = append(spots, room.Spot)
	}
	spots = append(spots, g.Docks[0])
	table := make(order.Table, len(spots))
	for i, from := range spots {
		table[i] = g.Times(from, spots, p)
	}
	tour := table.Order(method)
	for i, place := range tour[1:] {
		route, _ := g.Route(spots[tour[i]], spots[place], p)
		r.Seconds, r.Rides = r.Seconds+route.Seconds, r.Rides+len(route.Legs)-1
		for _, leg := range route.Legs {
			r.Metres += leg.Path.Length()
		}
		if place <= len(rooms) {
			r.Rooms = append(r.Rooms, rooms[place-1])
		}
	}
	return r
}
