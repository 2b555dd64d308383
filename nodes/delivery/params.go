package delivery

import (
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/energy"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/webhook"
)

// webhookParams lets params embed [webhook.Params] under a name of its own.
type webhookParams = webhook.Params

type params struct {
	webhookParams
	job.ControlParams
	convert.Frames
	drive.Body
	space.Margins
	energy.Model
	Capacity float64 `param:"battery.capacity" range:"0.1 5000" doc:"Wh when new"`

	Order  string `param:"order,live" doc:"method that orders the stops: best, nearest or given; a change outlasts a restart"`
	Folder string `param:"state_folder" doc:"folder that stores the queue; if empty, ~/.local/state/wend and the namespace"`

	Compartments int `param:"compartments" range:"1 64" doc:"how many orders of size 1 the robot can be loaded with"`

	LiftSupervisor bool `param:"lift_supervisor" doc:"send lift requests through Open-RMF's lift supervisor, which otherwise ends them"`
	DoorSupervisor bool `param:"door_supervisor" doc:"send door requests through Open-RMF's door supervisor, which otherwise shuts the doors"`

	Estimate estimates `param:"estimate" formerly:"reckoned"`
	Reserve  float64   `param:"reserve,live" range:"0 0.9" doc:"state of charge that plans leave unused"`

	PickUpTimeout  float64 `param:"pick_up_timeout,live" range:"1 86400" doc:"s to wait at a door before the order fails, or goes back"`
	LoadTimeout    float64 `param:"load_timeout,live" range:"1 86400" doc:"s to wait at a pick-up place to be loaded or unloaded"`
	LiftTimeout    float64 `param:"lift_timeout,live" range:"5 3600" doc:"s for a lift to reach a new floor; double in a ride"`
	DoorTimeout    float64 `param:"door_timeout,live" range:"2 3600" doc:"s for a door to open, after which routes avoid it for five minutes"`
	BlockedTimeout float64 `param:"blocked_timeout,live" range:"0 3600" doc:"s for which a blocked path is retried"`
	job.Relocalization
}

// estimates are what the planner assumes. They affect the order of the stops, the charging stops and the arrival
// times, but not how the robot drives.
type estimates struct {
	Speed       float64 `param:"speed" range:"0.05 1.5" doc:"m/s assumed on average, turns and waits for people included"`
	LiftWait    float64 `param:"lift_wait" range:"0 3600" doc:"s assumed to call, board and leave a lift"`
	Storey      float64 `param:"storey,live" range:"0 600" doc:"s assumed for a lift to pass one floor"`
	HandOver    float64 `param:"hand_over" range:"0 3600" doc:"s assumed at each door"`
	ChargePower float64 `param:"charge_power" range:"1 2000" doc:"W assumed from a dock"`
}

func defaultParams() params {
	return params{
		Frames:         convert.DefaultFrames(),
		Body:           drive.Vacuum(),
		Margins:        space.DefaultMargins(),
		Model:          energy.Vacuum(),
		Capacity:       75,
		Order:          order.Best,
		Estimate:       estimates{Speed: 0.55, LiftWait: 30, Storey: 3, HandOver: 10, ChargePower: 40},
		Reserve:        0.15,
		PickUpTimeout:  120,
		LoadTimeout:    300,
		Compartments:   4,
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
