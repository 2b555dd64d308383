//go:build mqtt

package homeassistant_test

import (
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const (
	basic       = "command_topic"
	awkwardName = `Küche/#1 + "{{ 猫 }}"`
)

// connected starts a broker, Home Assistant and a bridge, beside other nodes.
func connected(t *testing.T, nodes []string, args ...string) (*home, *mosquitto, *ros.Node) {
	t.Parallel()
	h, m := newHome(t), newMosquitto(t).start()
	h.openAssistant(m)
	if nodes != nil {
		h.start(nodes, args...)
	}
	bridge := h.startBridge(m.url(), args...)
	h.expect("Wend", "state")
	return h, m, bridge
}

func wholeRobot() []string { return stack.CleaningNodes(stack.Simulator) }

func TestEachCommandAndStateMakesTheRoundTrip(t *testing.T) {
	h, _, bridge := connected(t, wholeRobot(), "picture_period:=0.5", "battery.capacity:=10.0")
	h.expectVacuum("docked")
	h.expect("Wend Battery", "100")
	h.expect("Wend Water", "100")
	h.expect("Wend Problem", "OFF")
	h.expect("Wend Mode", "vacuum")
	h.send("Wend Mode", basic, "both")
	h.expect("Wend Mode", "both")

	h.command(basic, "start", "start: accepted")
	h.expectVacuum("cleaning")
	h.runUntil(wend_msgs.MissionStatusCleaning)
	h.graph.Run(time.Minute)
	h.expect("Wend Status", "cleaning")
	if h.mission.Order.Mode != "both" {
		t.Errorf("the order is %+v", h.mission.Order)
	}
	h.command(basic, "start", "start: refused: that is under way already")

	h.command(basic, "pause", "pause: accepted")
	h.expectVacuum("paused")
	h.until("figures of the run", func() bool {
		return h.state("Wend Battery") != "100" && h.state("Wend Cleaned area") != "0" && h.state("Wend Progress") != "0"
	})
	cleaned := h.mission.CleanedM2
	h.command(basic, "start", "start: accepted")
	h.expectVacuum("cleaning")
	if h.mission.CleanedM2 < cleaned {
		t.Error("start has not resumed the run, but begun a new one")
	}
	h.command(basic, "stop", "stop: accepted")
	h.expectVacuum("idle")
	h.expect("Wend Last run", "canceled")

	h.command(basic, "return_to_base", "return_to_base: accepted")
	h.expectVacuum("returning")
	h.runUntil(wend_msgs.MissionStatusIdle)
	h.expectVacuum("docked")

	picture, count := h.read("Wend Map", "image_topic")
	image, err := png.Decode(strings.NewReader(picture))
	if err != nil || count < 2 || image.Bounds().Dx() < 800 {
		t.Errorf("the last of %d pictures is bad: %v", count, err)
	}

	h.command(basic, "start", "start: accepted")
	bridge.Close()
	h.expect("Wend", "unavailable")
	h.runUntil(wend_msgs.MissionStatusCleaning) // The run outlasts the bridge.
}

func (h *home) editRooms(request *wend_msgs.EditRoomsRequest) {
	h.t.Helper()
	answer := ros.NewClient(h.owner, "rooms/edit", wend_msgs.EditRooms).Call(request)
	h.until("the rooms to change", answer.Done)
	answer.Then(func(response *wend_msgs.EditRoomsResponse, err error) {
		if err != nil || !response.Success {
			h.t.Error(response, err)
		}
	})
}

func TestCleaningByRoom(t *testing.T) {
	h, _, _ := connected(t, wholeRobot(), "autostart:=explore")
	h.runUntil(wend_msgs.MissionStatusReturning)
	h.runUntil(wend_msgs.MissionStatusIdle)
	line := []geometry_msgs.Point{{X: 3, Y: -5}, {X: 3, Y: 5}}
	h.editRooms(&wend_msgs.EditRoomsRequest{Action: "split", Rooms: []string{"1"}, Line: line})
	h.editRooms(&wend_msgs.EditRoomsRequest{Action: "rename", Rooms: []string{"1"}, Name: awkwardName})
	h.expectRooms(awkwardName, "room 2")
	expectOrder := func(mode string, names ...string) {
		t.Helper()
		h.until("an order for "+strings.Join(names, ", "), func() bool {
			return h.mission.Outcome == "" && h.mission.Order.Mode == mode && slices.Equal(h.mission.Order.Rooms, names)
		})
	}

	button := "Wend Clean " + awkwardName
	h.send(button, basic, h.entities()[button]["payload_press"].(string))
	expectOrder("vacuum", awkwardName)
	h.command("clean_segments_command_topic", `["room 2"]`, "clean_rooms room 2: accepted")
	expectOrder("vacuum", "room 2")
	h.command("clean_segments_command_topic", `["room 2"]`, "under way already")
	h.command("send_command_topic", `{"command":"clean_rooms","rooms":["ROOM 2",1],"mode":"Mop"}`, "mop: accepted")
	expectOrder("mop", "room 2", awkwardName)

	h.command("clean_segments_command_topic", `["Attic"]`, `there is no room "Attic"`)
	h.command("clean_segments_command_topic", `[]`, "give the rooms as a list")
	h.command(basic, strings.Repeat("start", 100_000), "longer than 16 kB")
	expectOrder("mop", "room 2", awkwardName)
}

func TestCommandsInQuickSuccessionKeepTheirOrder(t *testing.T) {
	h, _, _ := connected(t, wholeRobot())
	for _, verb := range []string{"start", "pause", "start", "stop", "start", "stop"} {
		h.send("Wend", basic, verb)
	}
	h.until("all replies", func() bool { return strings.Count(h.log.String(), ": accepted") == 6 })
	h.graph.Run(2 * time.Second)
	if h.mission.State != wend_msgs.MissionStatusIdle {
		t.Errorf("after a last stop the robot is %s", h.mission.State)
	}
}

func TestAHeldRobotStaysHeld(t *testing.T) {
	h, _, bridge := connected(t, wholeRobot())
	stops := ros.Advertise[*std_msgs.Bool](h.owner, "emergency_stop", ros.DefaultQoS())
	h.command(basic, "start", "start: accepted")
	stops.Publish(&std_msgs.Bool{Data: true})
	h.expectVacuum("error")
	h.expect("Wend Emergency stop", "ON")
	h.expect("Wend Faults", "the emergency stop is on")
	h.command(basic, "start", "start: refused: the emergency stop is on")
	h.command(basic, "return_to_base", "return_to_base: refused: the emergency stop is on")
	h.command(basic, "pause", "pause: accepted")
	h.expect("Wend Status", "stopped")
	for _, e := range bridge.Graph() {
		if e.Node == bridge.FullName() && e.Role == ros.RolePublisher && (e.Name == "/emergency_stop" || e.Name == "/driven_by_hand") {
			t.Error("the bridge publishes", e.Name)
		}
	}

	stops.Publish(&std_msgs.Bool{})
	h.graph.Run(5 * time.Second)
	h.expectVacuum("paused")
	hand := ros.Advertise[*std_msgs.Bool](h.owner, "driven_by_hand", ros.DefaultQoS())
	driving := h.owner.Every(100*time.Millisecond, func() { hand.Publish(&std_msgs.Bool{Data: true}) })
	h.expect("Wend Status", "driven_by_hand")
	h.command(basic, "start", "start: refused: somebody is driving by hand")
	driving.Stop()
	h.graph.Run(5 * time.Second)
	h.expect("Wend Status", "paused")
	h.command(basic, "start", "start: accepted")
	h.expectVacuum("cleaning")
}

func TestFaultsComeAndGo(t *testing.T) {
	h, _, _ := connected(t, nil)
	mission := h.start([]string{"mission"}).Nodes[0]
	h.expectVacuum("idle")
	diagnostics := ros.Advertise[*diagnostic_msgs.DiagnosticArray](h.owner, "diagnostics", ros.DefaultQoS())
	jam := diagnostic_msgs.DiagnosticStatus{Name: "brush", Level: diagnostic_msgs.DiagnosticStatusError, Message: strings.Repeat("ü", 300)}
	reports := h.owner.Every(time.Second, func() {
		diagnostics.Publish(&diagnostic_msgs.DiagnosticArray{Status: []diagnostic_msgs.DiagnosticStatus{jam}})
	})
	h.expectVacuum("error")
	h.expect("Wend Problem", "ON")
	h.until("a state of 255 letters", func() bool { return h.state("Wend Faults") == strings.Repeat("ü", 254)+"…" })
	jam.Level, jam.Message = diagnostic_msgs.DiagnosticStatusWarn, "the brush is worn"
	h.expect("Wend Faults", "the brush is worn")
	h.expectVacuum("idle")
	h.expect("Wend Problem", "OFF")
	reports.Stop()
	h.graph.Run(4 * time.Second)
	h.expect("Wend Faults", "OK")

	// No other node runs, so the run fails.
	h.command(basic, "start", "start: accepted")
	h.runUntil(wend_msgs.MissionStatusIdle)
	h.expectVacuum("error")
	h.expect("Wend Faults", h.mission.Message)
	h.expect("Wend Last run", h.mission.Outcome)

	mission.Close()
	h.expect("Wend Faults", "mission node is not running")
	h.command(basic, "start", "start: refused: the robot's mission node is not running")
	h.start([]string{"mission"})
	h.graph.Run(5 * time.Second)
	if h.mission.Job != "" {
		t.Error("a command has waited for the mission node")
	}
}

func TestRoomsAndPicturesOfTheFloorThatTheRobotIsOn(t *testing.T) {
	h, m, bridge := connected(t, []string{"mission"}, "picture_period:=0.1")
	plans := ros.Advertise[*wend_msgs.Rooms](h.owner, "rooms", ros.LatchedQoS())
	carryTo := func(width float64, names ...string) {
		floor := grid.New[int8](grid.Covering(geom.Point{}, geom.Point{X: width, Y: 4}, 0.05))
		plan := rooms.Plan{Labels: grid.New[uint16](floor.Layout)}
		for i, name := range names {
			plan.Rooms = append(plan.Rooms, rooms.Room{ID: uint16(i + 1), Name: name})
		}
		plans.Publish(convert.RoomsMsg(h.owner, plan))
		h.showMap(floor)
	}
	expectPicture := func(wide bool) {
		h.until("the floor's picture", func() bool {
			picture, _ := h.read("Wend Map", "image_topic")
			size, err := png.DecodeConfig(strings.NewReader(picture))
			return err == nil && size.Width > size.Height == wide
		})
	}
	carryTo(8, "Kitchen", "Hall")
	h.expectRooms("Kitchen", "Hall")
	expectPicture(true)
	kitchen := h.entities()["Wend Clean Kitchen"]

	// The owner only looks at the other floor, on the robot's page.
	floors := ros.Advertise[*wend_msgs.Storeys](h.owner, "floors", ros.LatchedQoS())
	floors.Publish(&wend_msgs.Storeys{State: wend_msgs.StoreysBrowsing})
	carryTo(2, "Bedroom", "Bath")
	h.graph.Run(2 * time.Second)
	h.command("clean_segments_command_topic", `["Hall"]`, "page shows another floor")
	h.expectRooms("Kitchen", "Hall")

	floors.Publish(&wend_msgs.Storeys{State: wend_msgs.StoreysAsking, Message: "two floors look alike"})
	h.expect("Wend Faults", "two floors look alike")
	h.expectVacuum("error")
	floors.Publish(&wend_msgs.Storeys{State: wend_msgs.StoreysSure})
	h.expectRooms("Bedroom", "Bath")
	expectPicture(false)
	if h.entities()["Wend Clean Bedroom"]["unique_id"] == kitchen["unique_id"] {
		t.Error("an automation for the kitchen would clean the bedroom")
	}

	// While the bridge is off, the bath goes, and the owner turns the picture off.
	bridge.Close()
	carryTo(2, "Bedroom")
	h.startBridge(m.url(), "picture_period:=0")
	h.expectRooms("Bedroom")
	h.until("the map to go", func() bool { return h.entities()["Wend Map"] == nil })
	h.openAssistant(m)
	h.expectRooms("Bedroom")
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for topic, payload := range h.heard {
		if strings.Contains(payload, "PNG") || strings.Contains(payload, "Bath") || strings.Contains(payload, "Kitchen") {
			t.Error("the broker still has", topic)
		}
	}
}

func TestThePictureWaitsForItsPeriod(t *testing.T) {
	h, _, _ := connected(t, []string{"mission"}, "picture_period:=3600")
	for i, mode := range []string{"mop", "both", "vacuum", "mop"} {
		h.showMap(grid.New[int8](grid.Covering(geom.Point{}, geom.Point{X: float64(2 + i), Y: 4}, 0.05)))
		h.graph.Run(10 * time.Second)
		h.send("Wend Mode", basic, mode) // The answer shows that the bridge has had its turn.
		h.expect("Wend Mode", mode)
	}
	if _, count := h.read("Wend Map", "image_topic"); count != 1 {
		t.Errorf("%d pictures have come", count)
	}
}
