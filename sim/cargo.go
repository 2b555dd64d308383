package sim

import (
	"maps"
	"slices"
)

// Cargo is what people have truly put into a courier, and taken out. The zero value is empty.
type Cargo struct {
	// Overfilled counts the orders that were to go into a compartment that was full or does not exist, or into too few.
	Overfilled int
	// HandedOver holds the times at which a guest got each order, by its id.
	HandedOver map[string][]float64

	inside map[uint8]string // the id of the order in each compartment
}

// Load puts an order of a size into some compartments of a robot that has a number of them.
func (c *Cargo) Load(id string, size int, compartments []uint8, count int) {
	c.Unload(id)
	if c.inside == nil {
		c.inside = map[uint8]string{}
	}
	fits := len(compartments) >= size
	for _, number := range compartments {
		fits = fits && number >= 1 && int(number) <= count && c.inside[number] == ""
		c.inside[number] = id
	}
	if !fits {
		c.Overfilled++
	}
}

// Unload takes an order out.
func (c *Cargo) Unload(id string) {
	maps.DeleteFunc(c.inside, func(_ uint8, inside string) bool { return inside == id })
}

// HandOver gives an order to its guest. If it had to be loaded and is not inside, the guest gets nothing.
func (c *Cargo) HandOver(id string, needsLoading bool, now float64) {
	if needsLoading && !slices.Contains(slices.Collect(maps.Values(c.inside)), id) {
		return
	}
	c.Unload(id)
	if c.HandedOver == nil {
		c.HandedOver = map[string][]float64{}
	}
	c.HandedOver[id] = append(c.HandedOver[id], now)
}
