package dashboard

import (
	"errors"
	"net/http"
	"reflect"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

const (
	missionAction  = "run_mission"
	navigateAction = "navigate_to_pose"
	compareAction  = "lab/compare"
	sendGoal       = "/_action/send_goal"
)

// service is a service client together with its name.
type service[Req, Resp msgs.Message] struct {
	name   string
	client *ros.Client[Req, Resp]
}

func newService[Req, Resp msgs.Message](n *ros.Node, name string, typ msgs.Service[Req, Resp]) service[Req, Resp] {
	return service[Req, Resp]{name, ros.NewClient(n, name, typ)}
}

// call calls a service whose response has the fields Success and Message. It returns a failure's message as an error.
func (s service[Req, Resp]) call(d *Dashboard, t *ros.Task, request Req) error {
	_, err := s.ask(d, t, request)
	return err
}

// ask is call for a service whose response holds more.
func (s service[Req, Resp]) ask(d *Dashboard, t *ros.Task, request Req) (response Resp, err error) {
	if err := d.requireServer(s.name); err != nil {
		return response, err
	}
	response, err = ros.Await(t, s.client.Call(request))
	if err != nil {
		return response, d.unanswered(err)
	}
	fields := reflect.ValueOf(response).Elem()
	if !fields.FieldByName("Success").Bool() {
		return response, errors.New(fields.FieldByName("Message").String())
	}
	return response, nil
}

// unanswered logs why a call has failed, and returns that in a user's words.
func (d *Dashboard) unanswered(err error) error {
	d.node.Log().Warn(err.Error())
	return httpError{http.StatusServiceUnavailable, errNoAnswer.message}
}

// requireServer returns 503 Service Unavailable unless name is served.
func (d *Dashboard) requireServer(name string) error {
	if !d.isServed(name) {
		d.refreshGraph() // The server may have appeared since the last refresh.
	}
	if !d.isServed(name) {
		return httpError{http.StatusServiceUnavailable, "this robot cannot do that now: the part of it that does so is not running"}
	}
	return nil
}

type (
	trigger        = service[*std_srvs.TriggerRequest, *std_srvs.TriggerResponse]
	navigateClient = ros.ActionClient[*nav2_msgs.NavigateToPoseGoal, *nav2_msgs.NavigateToPoseResult, *nav2_msgs.NavigateToPoseFeedback]
)

// orderServices are those by which a courier's orders are handed over or canceled.
type orderServices struct {
	collectOrder service[*wend_msgs.CollectOrderRequest, *wend_msgs.CollectOrderResponse]
	closeOrder   map[string]service[*wend_msgs.CloseOrderRequest, *wend_msgs.CloseOrderResponse]
}

// newOrderServices takes the name of the courier's delivery node.
func newOrderServices(n *ros.Node, delivery string) orderServices {
	s := orderServices{
		collectOrder: newService(n, delivery+"/collect", wend_msgs.CollectOrder),
		closeOrder:   map[string]service[*wend_msgs.CloseOrderRequest, *wend_msgs.CloseOrderResponse]{},
	}
	for _, verb := range []string{"cancel", "confirm", "load", "unload"} {
		s.closeOrder[verb] = newService(n, delivery+"/"+verb, wend_msgs.CloseOrder)
	}
	return s
}

// clients holds the dashboard's connections to the other nodes.
type clients struct {
	orderServices
	locator          *sense.Locator
	missions         *ros.ActionClient[*wend_msgs.RunMissionGoal, *wend_msgs.RunMissionResult, *wend_msgs.RunMissionFeedback]
	navigator        *navigateClient
	comparer         *ros.ActionClient[*wend_msgs.CompareGoal, *wend_msgs.CompareResult, *wend_msgs.CompareFeedback]
	triggers         map[string]trigger
	storeys          service[*wend_msgs.EditStoreysRequest, *wend_msgs.EditStoreysResponse]
	rooms            service[*wend_msgs.EditRoomsRequest, *wend_msgs.EditRoomsResponse]
	zones            service[*wend_msgs.EditZonesRequest, *wend_msgs.EditZonesResponse]
	hazards          service[*wend_msgs.EditHazardsRequest, *wend_msgs.EditHazardsResponse]
	checkOrder       service[*wend_msgs.CheckOrderRequest, *wend_msgs.CheckOrderResponse]
	addOrder         service[*wend_msgs.AddOrderRequest, *wend_msgs.AddOrderResponse]
	placeOrder       service[*wend_msgs.PlaceOrderRequest, *wend_msgs.PlaceOrderResponse]
	boxes            service[*wend_msgs.PlaceBoxesRequest, *wend_msgs.PlaceBoxesResponse]
	plans            service[*wend_msgs.LoadPlanRequest, *wend_msgs.LoadPlanResponse]
	drawings         service[*wend_msgs.ImportPlanRequest, *wend_msgs.ImportPlanResponse]
	parameterClients map[string]*parameterClient // by node

	goalTask *ros.Task // drives to a viewer's navigation goal; nil if there is none
}

func newClients(n *ros.Node, frames convert.Frames) clients {
	r := clients{
		locator:          sense.NewLocator(n, frames),
		missions:         ros.NewActionClient(n, missionAction, wend_msgs.RunMission),
		navigator:        ros.NewActionClient(n, navigateAction, nav2_msgs.NavigateToPose),
		comparer:         ros.NewActionClient(n, compareAction, wend_msgs.Compare),
		storeys:          newService(n, "mapper/edit_floors", wend_msgs.EditStoreys),
		rooms:            newService(n, "rooms/edit", wend_msgs.EditRooms),
		zones:            newService(n, "rooms/edit_zones", wend_msgs.EditZones),
		hazards:          newService(n, "hazards/edit", wend_msgs.EditHazards),
		checkOrder:       newService(n, "mission/check_order", wend_msgs.CheckOrder),
		addOrder:         newService(n, "delivery/add", wend_msgs.AddOrder),
		boxes:            newService(n, "simulation/place_boxes", wend_msgs.PlaceBoxes),
		plans:            newService(n, "lab/load_plan", wend_msgs.LoadPlan),
		drawings:         newService(n, "lab/import_plan", wend_msgs.ImportPlan),
		placeOrder:       newService(n, "delivery/place", wend_msgs.PlaceOrder),
		orderServices:    newOrderServices(n, "delivery"),
		triggers:         map[string]trigger{},
		parameterClients: newParameterClients(n),
	}
	for _, name := range []string{"mission/pause", "mission/resume", "mission/stop", "delivery/pause", "delivery/resume", "hazards/forget"} {
		r.triggers[name] = newService(n, name, std_srvs.Trigger)
	}
	return r
}

func (d *Dashboard) trigger(t *ros.Task, name string) error {
	return d.triggers[name].call(d, t, &std_srvs.TriggerRequest{})
}
