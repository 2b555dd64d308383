// Package cover plans how to pass a cleaning head over all reachable floor.
//
// A [Strategy] draws the lines to drive. A [Job] hands them out, and then goes
// over whatever was missed. A [Round] strings jobs together, room by room and dry
// before wet. Each stage is drawn on the latest map, over the floor that is really
// still dirty, so obstacles may come and go.
package cover

import "github.com/wend-robotics/wend/nav/geom"

// Params describe the robot and how thorough it is.
type Params struct {
	Radius       float64 `param:"radius" range:"0.05 0.6" doc:"m"`
	Width        float64 `param:"cleaning_width" range:"0.1 1.2" doc:"m, side brushes included"`
	Spacing      float64 `param:"lane_spacing" range:"0.3 1" doc:"share of the cleaning width"`
	CellSpacing  float64 `param:"cell_spacing" range:"0.3 1" doc:"the same for the strategy cells, which goes back for the strips that it leaves"`
	EdgePass     bool    `param:"edge_pass" doc:"follow walls and furniture"`
	EdgeGap      float64 `param:"edge_gap" range:"0.005 0.1" doc:"m from the body to the edge that it follows"`
	MissedRounds int     `param:"missed_rounds" range:"0 50" doc:"most rounds over what was missed"`
	SmallestSpot float64 `param:"smallest_spot" range:"0.001 1" doc:"m²; less is not worth a stop"`
	Detour       float64 `param:"detour" range:"5 1000" doc:"m that the robot drives for each m² of a smaller patch than largest_gap"`
	LargestGap   float64 `param:"largest_gap" range:"0.005 100" doc:"m²; a patch this large left uncleaned makes the job incomplete"`
	LongApproach float64 `param:"long_approach" range:"0 1000" doc:"m to the next stroke beyond which the robot travels at full speed with the suction off"`
}

// Defaults returns the parameters for the reference vacuum.
func Defaults() Params {
	return Params{
		Radius: 0.165, Width: 0.30, Spacing: 0.95, CellSpacing: 0.98, EdgePass: true, EdgeGap: 0.018,
		MissedRounds: 8, SmallestSpot: 0.004, Detour: 60, LargestGap: 0.04, LongApproach: 3,
	}
}

// Strategy is a way to cover a floor.
type Strategy interface {
	// Plan returns the next stage. It is called again once that has been driven, with
	// [Floor.Stage] one higher, until it returns a stage without a name. It runs beside the node.
	Plan(f *Floor) Stage
}

// Stage is lines to clean along.
type Stage struct {
	Name    string
	Strokes []geom.Path // in driving order; the job finds the ways between them
	// Flowing has the robot round the corners between strokes, in place of stopping at each.
	Flowing bool
	// Blind has the robot take each stroke's heading, and drive on until something is in the
	// way. After such a stage, the job does not look on the map for what was missed.
	Blind bool
}

// Strategies returns Wend's own by name.
func Strategies() map[string]Strategy {
	return map[string]Strategy{"cells": Cells{}, "lanes": Lanes{}, "spiral": Spiral{}, "bounce": Bounce{}}
}
