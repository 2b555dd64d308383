// Package cover does coverage path planning: it plans how to pass a cleaning head over all reachable floor.
//
// A [Strategy] plans strokes, which are the paths to clean along. A [Job] hands out the strokes for one area, and
// then returns to any floor that was missed. A [Round] runs jobs in sequence, room by room and dry before wet.
// Each stage is planned on the latest map and on the floor that is still dirty, so obstacles may come and go.
//
// The built-in strategies are [Cells] (cell decomposition), [Lanes] (boustrophedon),
// [Spiral] (contour-parallel paths) and [Bounce] (random walk).
package cover

import "github.com/wend-robotics/wend/nav/geom"

// Params describe the robot and how thoroughly it cleans.
type Params struct {
	Radius       float64 `param:"radius" range:"0.05 1.5" doc:"m, of the circular footprint; with a polygon, it is that of the circumscribed disc"`
	Width        float64 `param:"cleaning_width" range:"0.1 1.2" doc:"m, side brushes included"`
	Spacing      float64 `param:"lane_spacing" range:"0.3 1" doc:"distance between boustrophedon lanes, as a fraction of the cleaning width"`
	CellSpacing  float64 `param:"cell_spacing" range:"0.3 1" doc:"lane_spacing for the strategy cells, which returns to any strips that it misses"`
	EdgePass     bool    `param:"edge_pass" doc:"follow walls and furniture"`
	EdgeGap      float64 `param:"edge_gap" range:"0.005 0.1" doc:"m between the body and the wall during wall following"`
	MissedRounds int     `param:"missed_rounds" range:"0 50" doc:"maximum number of extra passes over missed floor"`
	SmallestSpot float64 `param:"smallest_spot" range:"0.001 1" doc:"m²; smaller patches of dirty floor are skipped"`
	Detour       float64 `param:"detour" range:"5 1000" doc:"m of driving allowed per m² cleaned, for patches smaller than largest_gap"`
	LargestGap   float64 `param:"largest_gap" range:"0.005 100" doc:"m²; an uncleaned patch this large makes the job incomplete"`
	LongApproach float64 `param:"long_approach" range:"0 1000" doc:"m; if the next stroke is further, the robot travels there at full speed with the suction off"`
}

// Defaults returns the parameters for the reference vacuum.
func Defaults() Params {
	return Params{
		Radius: 0.165, Width: 0.30, Spacing: 0.95, CellSpacing: 0.98, EdgePass: true, EdgeGap: 0.018,
		MissedRounds: 8, SmallestSpot: 0.004, Detour: 50, LargestGap: 0.04, LongApproach: 3,
	}
}

// Strategy is a coverage path planner. It may also implement [Capable].
type Strategy interface {
	// Plan returns the next stage. After that stage has been driven, Plan is called again with [Floor.Stage]
	// one higher, until it returns a stage without a name, or a hundred in a row have nothing to drive.
	// It runs on a background goroutine.
	Plan(f *Floor) Stage
}

// Capable is an optional interface by which a [Strategy] declares its capabilities.
type Capable interface {
	// Capabilities must always return the same value. It may be called while Plan runs.
	Capabilities() Capabilities
}

// Capabilities say how a strategy is to be run.
// The zero value describes a strategy that plans on a complete map, and covers the whole floor in one job.
type Capabilities struct {
	// RoomByRoom makes a [Round] over the whole floor plan each room as a job of its own. Such a round
	// can start on an incomplete map, because it explores each room just before cleaning it.
	RoomByRoom bool
	// Mapless means that the strategy does not use the map: its stages are [Stage.Blind]. It cannot be confined
	// to an [Area], and no pass over missed floor follows it. Mapless overrides RoomByRoom.
	Mapless bool
}

// CapabilitiesOf returns what a strategy declares, or the zero value if it does not implement [Capable].
// RoomByRoom and Mapless are never both set in the result.
func CapabilitiesOf(s Strategy) Capabilities {
	capable, ok := s.(Capable)
	if !ok {
		return Capabilities{}
	}
	c := capable.Capabilities()
	c.RoomByRoom = c.RoomByRoom && !c.Mapless
	return c
}

// Stage is a batch of strokes that are planned together.
type Stage struct {
	Name string
	// Strokes are in driving order. The job plans the routes between them.
	Strokes []geom.Path
	// Flowing makes the robot round the corners between strokes instead of stopping at each.
	Flowing bool
	// Blind makes the robot turn to each stroke's heading, and drive straight until it meets an obstacle.
	// After a blind stage, the job does not search the map for missed floor.
	Blind bool
}

// Strategies returns the built-in strategies by name.
func Strategies() map[string]Strategy {
	return map[string]Strategy{"cells": Cells{}, "lanes": Lanes{}, "spiral": Spiral{}, "bounce": Bounce{}}
}
