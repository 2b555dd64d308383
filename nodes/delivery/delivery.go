// Package delivery is the task executive of a courier robot in a building with several floors. It stores the queue of
// orders, plans each round, calls lifts and doors through Open-RMF, and switches the localizer's map on each floor. It moves the
// robot only through actions.
package delivery

import (
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/webhook"
	"github.com/wend-robotics/wend/ros"
)

type delivery struct {
	params
	node    *ros.Node
	graph   *building.Graph
	queue   *queue
	locator *sense.Locator
	lifts   *lifts
	doors   *doors
	fleet   *fleet // fleet is nil for a robot that works alone.
	robot   *job.Robot

	loadMap     *ros.Client[*nav2_msgs.LoadMapRequest, *nav2_msgs.LoadMapResponse]
	initialPose *ros.Publisher[*geometry_msgs.PoseWithCovarianceStamped]
	statuses    *ros.Publisher[*wend_msgs.DeliveryStatus]
	details     *ros.Publisher[*wend_msgs.DetailedOrders]
	lastDetails *wend_msgs.DetailedOrders

	battery        *sense.Battery // battery is nil if the robot reports none.
	scan           sense.Scan
	lastOdometryAt time.Duration

	control    *job.Control
	floor      int // floor is an index into graph.Floors.
	home       int // home is one into graph.Docks.
	plan       plan
	current    step           // current is the one that the robot is busy with, if any.
	goal       *geom.Point    // goal is where the robot is driving to, or nil.
	roundStart *time.Duration // roundStart is nil between rounds.
	status     wend_msgs.DeliveryStatus
	prompts    int // prompts counts the new orders and the resumes, each of which is a reason to try again.

	forecast forecast
	// startRoute is the parameter order as the node was started with it.
	startRoute string
}

// Start runs the node. It calls load with the robot's radius, which is a parameter of the node. It returns the graph
// and the pace that the node plans with, so that the caller can compare the methods of ordering the stops.
func Start(n *ros.Node, load func(radius float64) (*building.Building, error)) (*building.Graph, building.Pace, error) {
	d := &delivery{node: n, params: defaultParams()}
	if err := d.configure(load); err != nil {
		return nil, building.Pace{}, err
	}
	d.status.State = wend_msgs.DeliveryStatusStarting
	d.locator = sense.NewLocator(n, d.Frames)
	d.lifts = newLifts(n, d.graph.Building, d.LiftSupervisor)
	d.doors = newDoors(n, d.graph.Building, d.DoorSupervisor)
	d.followDoors()
	d.joinFleet()
	d.robot = job.NewRobot(n, d.locator.Localization)
	d.loadMap = ros.NewClient(n, "localizer/load_map", nav2_msgs.LoadMap)
	d.initialPose = ros.Advertise[*geometry_msgs.PoseWithCovarianceStamped](n, "initialpose", ros.DefaultQoS())
	d.statuses = ros.Advertise[*wend_msgs.DeliveryStatus](n, "delivery_status", ros.LatchedQoS())
	d.details = ros.Advertise[*wend_msgs.DetailedOrders](n, "delivery_orders", ros.LatchedQoS())
	d.locator.OnScan(func(s sense.Scan) { d.scan = s })
	sense.OnBattery(n, func(b sense.Battery) { d.battery = &b })
	d.serveOrders()
	d.servePause()
	publishBuilding(n, d.graph.Building)
	ros.Subscribe(n, "odom", ros.SensorQoS(), d.onOdometry)
	d.publishStatus()
	n.Every(job.StatusPeriod, d.publishStatus)
	n.Every(tallyPeriod, d.saveTally)
	n.OnClose(func() {
		d.saveTally()
		d.queue.store.Unlock()
	})
	n.Spawn(d.run)
	n.Spawn(d.runForecasts)
	return d.graph, d.pace(0), nil
}

// configure reads the parameters, the building and the queue, so that a bad one keeps the node from starting.
func (d *delivery) configure(load func(radius float64) (*building.Building, error)) error {
	if err := d.node.Declare(&d.params); err != nil {
		return err
	}
	b, err := load(d.Radius)
	if err != nil {
		return err
	}
	if err := d.chooseHome(b); err != nil {
		return err
	}
	d.graph = building.Drivable(b, d.Radius, d.Margins)
	if err := d.graph.Check(); err != nil {
		return fmt.Errorf("%s: %w", b.Name, err)
	}
	d.floor = d.homeDock().Floor
	d.startRoute = d.Order

	folder, err := courier.StateFolder(d.node, d.Folder)
	if err != nil {
		return err
	}
	d.control, err = job.NewControl(d.node, d.ControlParams, folder)
	if err != nil {
		return err
	}
	d.queue = newQueue(folder)
	if err := d.queue.load(); err != nil {
		return err
	}
	d.adoptQueue()
	return webhook.Start(d.node, d.webhookParams, d.queue)
}

func (d *delivery) chooseHome(b *building.Building) error {
	if d.HomeDock > len(b.Docks) {
		return fmt.Errorf("home_dock: %s has only %d docks; add other_docks to a floor", b.Name, len(b.Docks))
	}
	if d.InFleet && path.Dir(d.node.FullName()) == "/" {
		return errors.New("fleet: a robot is known by its namespace; give it one")
	}
	d.home = d.HomeDock - 1
	return nil
}

// adoptQueue takes up this building's part of a queue that has just been read.
func (d *delivery) adoptQueue() {
	if d.Folder == "" {
		d.queue.noteMapLength()
	}
	d.queue.stored = d.queue.forBuilding(d.graph.Building)
	if floor := d.graph.Floor(d.queue.Floor); floor >= 0 {
		d.floor = floor
	}
	d.restoreRoute()
	d.status.ElapsedS, d.status.DistanceM = d.queue.Seconds, d.queue.Metres
}

func (d *delivery) homeDock() building.Spot { return d.graph.Docks[d.home] }

// usableDocks returns those on which the robot may charge. In a fleet, the others belong to other robots.
func (d *delivery) usableDocks() []building.Spot {
	if d.InFleet {
		return []building.Spot{d.homeDock()}
	}
	return d.graph.Docks
}

func (d *delivery) floorName(floor int) string { return d.graph.Floors[floor].Name }
