// Bench compares a coverage strategy of your own with Wend's, and writes the tables and figures to the folder out.
package main

import (
	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/nav/cover"
)

func main() {
	bench.Main(bench.Experiment{
		Job:        "clean",
		Worlds:     []string{"flat"},
		Strategies: []string{"cells", "lanes", "slant"},
		Sweep:      map[string][]any{"lane_angle": {0, 0.4, 0.8}},
		Seeds:      3,
	}, bench.Methods{
		Strategies: map[string]func() cover.Strategy{"slant": func() cover.Strategy { return &slant{} }},
	})
}
