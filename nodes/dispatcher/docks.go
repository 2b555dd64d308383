package dispatcher

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
)

// assignDock gives a robot the dock on which it charges, whoever had that. One that is on none and has none gets the first that is free.
// A silent robot keeps its dock, since it may stand there.
func (d *dispatcher) assignDock(m *wend_msgs.Courier) {
	owners := make([]string, len(d.graph.Docks))
	copy(owners, d.book.Docks)
	isUnder := func(dock building.Spot) bool {
		return m.Charging && dock.Floor == d.graph.Floor(m.Floor) && dock.Dist(convert.Pose(m.Pose).Point) < d.Radius
	}
	had, dock := slices.Index(owners, m.Name), slices.IndexFunc(d.graph.Docks, isUnder)
	if dock < 0 && had < 0 && m.Floor != "" {
		dock = slices.Index(owners, "")
	}
	if dock < 0 || dock == had || d.isCharging(owners[dock]) {
		return
	}
	if had >= 0 {
		owners[had] = ""
	}
	owners[dock] = m.Name
	next := d.book
	next.Docks = owners
	_ = d.store(next) // The file reports a failure, and the next report tries again.
}

// isCharging reports whether a robot says so now. If two claim one dock, one is wrong about where it is.
func (d *dispatcher) isCharging(name string) bool {
	return d.robots[name] != nil && d.robots[name].Charging && !d.isSilent(name)
}

func (d *dispatcher) hasDock(name string) bool {
	i := slices.Index(d.book.Docks, name)
	return i >= 0 && i < len(d.graph.Docks)
}
