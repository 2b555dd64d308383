package delivery

import (
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/energy"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/webhook"
)

// These let params embed two types of one name.
type (
	webhookParams = webhook.Params
	courierParams = courier.Params
)

type params struct {
	webhookParams
	courierParams
	courier.LiftParams
	job.ControlParams
	convert.Frames
	drive.Body
	space.Margins
	energy.Model
	Capacity float64 `param:"battery.capacity" range:"0.1 5000" doc:"Wh when new"`

	Order  string `param:"order,live" doc:"method that orders the stops: best, nearest or given; a change outlasts a restart"`
	Folder string `param:"state_folder" doc:"folder that stores the queue; if empty, ~/.local/state/wend and the namespace"`

	InFleet  bool `param:"fleet" doc:"take orders from the dispatcher, and ask it before using a lift, a door or a narrow passage"`
	HomeDock int  `param:"home_dock" range:"1 100" doc:"which of the building's docks is home; in a fleet, until the dispatcher says"`

	DoorSupervisor bool `param:"door_supervisor" doc:"send door requests through Open-RMF's door supervisor, which otherwise shuts the doors"`

	Reserve float64 `param:"reserve,live" range:"0 0.9" doc:"state of charge that plans leave unused"`

	PickUpTimeout  float64 `param:"pick_up_timeout,live" range:"1 86400" doc:"s to wait at a door before the order fails, or goes back"`
	LoadTimeout    float64 `param:"load_timeout,live" range:"1 86400" doc:"s to wait at a pick-up place to be loaded or unloaded"`
	LiftTimeout    float64 `param:"lift_timeout,live" range:"5 3600" doc:"s for a lift to reach a new floor; double in a ride"`
	DoorTimeout    float64 `param:"door_timeout,live" range:"2 3600" doc:"s for a door to open, after which routes avoid it for five minutes"`
	BlockedTimeout float64 `param:"blocked_timeout,live" range:"0 3600" doc:"s for which a blocked path is retried"`
	job.Relocalization
}

func defaultParams() params {
	return params{
		Frames:         convert.DefaultFrames(),
		Body:           drive.Vacuum(),
		Margins:        space.DefaultMargins(),
		Model:          energy.Vacuum(),
		Capacity:       75,
		Order:          order.Best,
		courierParams:  courier.DefaultParams(),
		HomeDock:       1,
		Reserve:        0.15,
		PickUpTimeout:  120,
		LoadTimeout:    300,
		LiftTimeout:    120,
		DoorTimeout:    30,
		BlockedTimeout: 60,
		Relocalization: job.DefaultRelocalization(),
	}
}

// Check is called by [ros.Node.Declare].
func (p *params) Check() error {
	if !slices.Contains(order.Methods, p.Order) {
		return fmt.Errorf("order: there is no order %q; use best, nearest or given", p.Order)
	}
	return nil
}
