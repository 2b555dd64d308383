// Package statefolder reads and edits a robot's state folder. It does so through the nodes that own
// the files, so that each file format is implemented only once.
package statefolder

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/groundtruth/record"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Folder is the contents of a state folder. Its fields are updated after each edit.
type Folder struct {
	// Floors lists the floors. The map, the rooms, the zones and the hazards are of the one that it shows.
	Floors  wend_msgs.Storeys
	Floor   grid.Occupancy
	Rooms   *wend_msgs.Rooms
	Zones   []wend_msgs.Zone
	Hazards []wend_msgs.Hazard
	Runs    []wend_msgs.Run
	Control wend_msgs.Control
	// Frame is the pose of the map frame in the simulated world. It is zero for a real robot.
	Frame geom.Pose

	path      string
	simulated *record.Record
	graph     *ros.Lockstep
	node      *ros.Node
}

// Open starts the nodes that own the files, on a private graph. If folder is empty, nothing is read or stored.
func Open(folder string) (*Folder, error) {
	simulated, err := record.Read(folder)
	if err != nil {
		return nil, err
	}
	f := &Folder{path: folder, Rooms: &wend_msgs.Rooms{}, Frame: simulated.MapOrigin, simulated: simulated}
	if err := f.open(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Folder) open() error {
	f.graph = ros.NewLockstep(0)
	c := stack.Config{State: f.path, Options: ros.NodeOptions{Parameters: &ros.Overrides{}}}
	c.Options.Parameters.Set("/**/mapper", "slam", false)
	c.Without = slices.DeleteFunc(stack.Names(), func(name string) bool {
		return slices.Contains([]string{stack.Mapper, "rooms", "hazards", "mission"}, name)
	})
	_, err := stack.Start(f.graph, c)
	if err == nil {
		f.node, err = f.graph.NewNode("operator", ros.NodeOptions{})
	}
	if err != nil {
		f.Close()
		return err
	}
	ros.Subscribe(f.node, "map", ros.LatchedQoS(), func(g *nav_msgs.OccupancyGrid) { f.Floor, _ = convert.Grid(g) })
	ros.Subscribe(f.node, "rooms", ros.LatchedQoS(), func(r *wend_msgs.Rooms) { f.Rooms = r })
	ros.Subscribe(f.node, "zones", ros.LatchedQoS(), func(z *wend_msgs.Zones) { f.Zones = z.Zones })
	ros.Subscribe(f.node, "hazards", ros.LatchedQoS(), func(h *wend_msgs.Hazards) { f.Hazards = h.Hazards })
	ros.Subscribe(f.node, "history", ros.LatchedQoS(), func(h *wend_msgs.History) { f.Runs = h.Runs })
	ros.Subscribe(f.node, "control", ros.LatchedQoS(), func(c *wend_msgs.Control) { f.Control = *c })
	ros.Subscribe(f.node, "floors", ros.LatchedQoS(), f.onFloors)
	f.flush()
	return nil
}

func (f *Folder) onFloors(m *wend_msgs.Storeys) {
	if f.Floors.Shown != 0 && m.Shown != f.Floors.Shown {
		f.Floor = grid.Occupancy{}
	}
	f.Floors, f.Frame = *m, f.simulated.Origin(m.Shown)
}

// OpenExisting is like [Open], but fails unless a robot has used the folder.
func OpenExisting(folder string) (*Folder, error) {
	holds := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	if !holds("dock.json") && !holds("floors.json") {
		return nil, fmt.Errorf("%s: not a state folder; make one with: wend explore --state %[1]s", folder)
	}
	return Open(folder)
}

// flush delivers pending messages. It runs the graph too briefly for an interrupted mission to resume.
func (f *Folder) flush() { f.graph.Run(time.Microsecond) }

// Close releases the folder.
func (f *Folder) Close() { f.graph.Close() }

// UseMap publishes a map for the rooms node to segment.
func (f *Folder) UseMap(floor grid.Occupancy) {
	ros.Advertise[*nav_msgs.OccupancyGrid](f.node, "map", ros.LatchedQoS()).Publish(convert.GridMsg(f.node, floor))
	f.flush()
}

// call calls a service and waits for the response. The function status extracts its success flag and message.
func call[Req, Resp msgs.Message](
	f *Folder, name string, service msgs.Service[Req, Resp], request Req, status func(Resp) (bool, string),
) error {
	failure := ros.ErrTimeout
	ros.NewClient(f.node, name, service).Call(request).Then(func(response Resp, err error) {
		failure = err
		if err != nil {
			return
		}
		success, message := status(response)
		if !success {
			failure = errors.New(cmp.Or(message, name+" has refused"))
		}
	})
	f.flush()
	return failure
}

// EditRooms calls the service rooms/edit.
func (f *Folder) EditRooms(request *wend_msgs.EditRoomsRequest) error {
	status := func(r *wend_msgs.EditRoomsResponse) (bool, string) { return r.Success, r.Message }
	return call(f, "rooms/edit", wend_msgs.EditRooms, request, status)
}

// EditZones calls the service rooms/edit_zones.
func (f *Folder) EditZones(request *wend_msgs.EditZonesRequest) error {
	status := func(r *wend_msgs.EditZonesResponse) (bool, string) { return r.Success, r.Message }
	return call(f, "rooms/edit_zones", wend_msgs.EditZones, request, status)
}

// EditFloors calls the service mapper/edit_floors.
func (f *Folder) EditFloors(request *wend_msgs.EditStoreysRequest) error {
	// The map of another floor takes a moment. Three of these are still less than an interrupted mission waits before it resumes.
	const mapDelay = 300 * time.Millisecond
	status := func(r *wend_msgs.EditStoreysResponse) (bool, string) { return r.Success, r.Message }
	err := call(f, "mapper/edit_floors", wend_msgs.EditStoreys, request, status)
	f.graph.Run(mapDelay)
	return err
}

// Show turns to a floor, which is given by its name or its id. If that is empty, the floor stays the robot's last.
func (f *Folder) Show(floor string) error {
	if floor == "" {
		return nil
	}
	return f.EditFloors(&wend_msgs.EditStoreysRequest{Action: wend_msgs.EditStoreysRequestShow, Floor: floor})
}

// ForgetHazards deletes the stored hazards, so that the robot detects them again.
func (f *Folder) ForgetHazards() error { return f.trigger("hazards/forget") }

// Release ends a stored emergency stop. The robot stays paused.
func (f *Folder) Release() error {
	ros.Advertise[*std_msgs.Bool](f.node, "emergency_stop", ros.DefaultQoS()).Publish(&std_msgs.Bool{})
	f.flush()
	return f.reopen()
}

// Resume ends a stored pause, if there is one. It fails during an emergency stop.
func (f *Folder) Resume() error {
	if !f.Control.Paused {
		return nil
	}
	if err := f.trigger("mission/resume"); err != nil {
		return err
	}
	return f.reopen()
}

// reopen reads the folder again, and fails if the state of control is not what it was. A change to that holds even if its save fails.
func (f *Folder) reopen() error {
	wanted := f.Control
	f.Close()
	if err := f.open(); err != nil {
		return err
	}
	if f.Control != wanted {
		return fmt.Errorf("cannot store the change in %s; make room, and check that you can write there", f.path)
	}
	return nil
}

func (f *Folder) trigger(name string) error {
	status := func(r *std_srvs.TriggerResponse) (bool, string) { return r.Success, r.Message }
	return call(f, name, std_srvs.Trigger, &std_srvs.TriggerRequest{}, status)
}
