package score

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
)

// passes holds the cells that the head went over, and the time of the first pass.
type passes struct {
	once  grid.Mask
	first grid.Grid[float32] // empty if the head was never on
	// repeated counts the cells that it went over again, after the robot had driven more than the head's width.
	repeated int
}

// addEarlier counts cells as covered at time zero.
func (p *passes) addEarlier(covered grid.Mask) {
	if !slices.Contains(covered.Cells, true) {
		return
	}
	// They may be shared with other passes.
	p.once, p.first = p.once.Clone(), p.first.Resample(p.once.Layout, 0)
	for i, isCovered := range covered.Cells {
		if isCovered {
			p.once.Cells[i] = true
			p.first.Cells[i] = 0
		}
	}
}

// sweep returns the passes of a cleaning head along a trace, wherever the head was on.
func sweep(l grid.Layout, trace []sim.State, width float64, on func(sim.State) bool) passes {
	p := passes{once: grid.New[bool](l)}
	if !slices.ContainsFunc(trace, on) {
		return p
	}
	// Until the times are filled in, it holds the odometer at each cell's last pass, or +Inf once that is repeated.
	p.first = grid.New[float32](l)
	lastPass := p.first.Cells
	eachCellSwept(l, trace, width, on, func(from, to int, _, odometer float64) {
		for i := from; i < to; i++ {
			if p.once.Cells[i] && odometer-float64(lastPass[i]) > width {
				p.repeated++
				lastPass[i] = float32(math.Inf(1))
			}
			p.once.Cells[i] = true
			lastPass[i] = max(lastPass[i], float32(odometer))
		}
	})
	clear(p.once.Cells)
	eachCellSwept(l, trace, width, on, func(from, to int, time, _ float64) {
		for i := from; i < to; i++ {
			if !p.once.Cells[i] {
				p.once.Cells[i], p.first.Cells[i] = true, float32(time)
			}
		}
	})
	return p
}

// eachCellSwept visits the index ranges [from, to) under the head, at places half a cell apart.
func eachCellSwept(
	l grid.Layout, trace []sim.State, width float64, on func(sim.State) bool, visit func(from, to int, time, odometer float64),
) {
	odometer := 0.0
	for k := 1; k < len(trace); k++ {
		start, end := trace[k-1].Pose.Point, trace[k].Pose.Point
		odometer += start.Dist(end)
		if !on(trace[k]) || trace[k].Teleported(trace[k-1]) {
			continue
		}
		line := geom.Path{start, end}.Densify(l.Resolution / 2)
		for _, head := range line[min(1, len(line)-1):] {
			for from, to := range l.DiscRows(head, width/2) {
				visit(from, to, trace[k].Time, odometer)
			}
		}
	}
}

// sweptAlong returns the cells that a cleaning head of some width covers along the paths.
func sweptAlong(l grid.Layout, paths []geom.Path, width float64) grid.Mask {
	passed := grid.New[bool](l)
	for _, path := range paths {
		for _, head := range path.Densify(l.Resolution / 2) {
			passed.FillDisc(head, width/2, true)
		}
	}
	return passed
}
