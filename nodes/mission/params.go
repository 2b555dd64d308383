package mission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/keepout"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/lookout"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
)

const noJob = "none"

var (
	jobNames = []string{wend_msgs.RunMissionGoalClean, wend_msgs.RunMissionGoalExplore, wend_msgs.RunMissionGoalDock}
	modes    = []string{wend_msgs.CleaningOrderVacuum, wend_msgs.CleaningOrderMop, wend_msgs.CleaningOrderBoth}
)

type params struct {
	state.Params
	job.ControlParams
	sense.Fitted
	convert.Frames
	keepout.Approach
	ordered.Spots
	ChargeMargin  float64 `param:"charge_margin,live" range:"1 10" doc:"factor on the charge that the remaining work is expected to need"`
	Explore       bool    `param:"explore,live" doc:"explore floor that is not on the map yet; --map turns this off"`
	Strategy      string  `param:"strategy,live" doc:"coverage strategy for an order that names none: cells, lanes, spiral or bounce"`
	Mode          string  `param:"mode,live" doc:"cleaning mode for an order that names none: vacuum, mop or both"`
	ExploreFirst  bool    `param:"explore_first,live" doc:"map the whole floor before cleaning, even with the strategy cells"`
	RefillTimeout float64 `param:"refill_timeout,live" range:"1 604800" doc:"s to wait on the dock for the water tank to be filled"`
	lookout.Waiting
	job.Relocalization
	Autostart string `param:"autostart" doc:"job to run when the node starts: clean, explore, dock or none"`
}

func defaultParams() params {
	return params{
		Fitted:         sense.Fitted{Lidar: true},
		Frames:         convert.DefaultFrames(),
		Approach:       keepout.DefaultApproach(),
		Spots:          ordered.DefaultSpots(),
		ChargeMargin:   1.5,
		Explore:        true,
		Strategy:       wend_msgs.CleaningOrderCells,
		Mode:           wend_msgs.CleaningOrderVacuum,
		RefillTimeout:  1800,
		Waiting:        lookout.DefaultWaiting(),
		Relocalization: job.DefaultRelocalization(),
		Autostart:      noJob,
	}
}

// Check is called by [ros.Node.Declare].
func (p *params) Check() error {
	if p.Autostart != noJob && !slices.Contains(jobNames, p.Autostart) {
		return fmt.Errorf("autostart: there is no job %q; use clean, explore, dock or none", p.Autostart)
	}
	if !slices.Contains(modes, strings.ToLower(p.Mode)) {
		return fmt.Errorf("mode: there is no mode %q; use vacuum, mop or both", p.Mode)
	}
	return nil
}
