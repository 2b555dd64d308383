//go:build mqtt

package homeassistant_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// patience only ends a test that would hang.
const patience = time.Minute

// home is a robot in lockstep, a broker, and a stand-in for Home Assistant, which knows only what discovery tells it.
type home struct {
	t       *testing.T
	graph   *ros.Lockstep
	owner   *ros.Node // stands for the robot's page and its drivers
	maps    *ros.Publisher[*nav_msgs.OccupancyGrid]
	mission wend_msgs.MissionStatus
	log     strings.Builder

	client mqtt.Client
	mutex  sync.Mutex
	heard  map[string]string // the last payload of each topic
	counts map[string]int
}

func newHome(t *testing.T) *home {
	h := &home{t: t, graph: ros.NewLockstep(1)}
	t.Cleanup(h.graph.Close)
	h.owner = must(h.graph.NewNode("owner", ros.NodeOptions{}))
	ros.Subscribe(h.owner, "mission_status", ros.LatchedQoS(), func(m *wend_msgs.MissionStatus) { h.mission = *m })
	h.maps = ros.Advertise[*nav_msgs.OccupancyGrid](h.owner, "map", ros.LatchedQoS())
	return h
}

func (h *home) showMap(floor grid.Occupancy) { h.maps.Publish(convert.GridMsg(h.owner, floor)) }

// start starts nodes in an empty room. The arguments are ROS 2's, or else parameters.
func (h *home) start(nodes []string, args ...string) *stack.Stack {
	h.t.Helper()
	var rosArgs []string
	for _, arg := range args {
		flag := "-p"
		if strings.HasPrefix(arg, "__") {
			flag = "-r"
		}
		rosArgs = append(rosArgs, flag, arg)
	}
	opts := must(ros.ParseArgs(rosArgs))
	opts.Console = &h.log
	return must(stack.Start(h.graph, stack.Config{Nodes: nodes, World: "empty", Options: opts}))
}

func (h *home) startBridge(url string, args ...string) *ros.Node {
	return h.start([]string{stack.HomeAssistant}, append(args, "mqtt:="+url)...).Nodes[0]
}

// openAssistant connects Home Assistant anew, with nothing in its memory.
func (h *home) openAssistant(m *mosquitto) {
	if h.client != nil {
		h.client.Disconnect(100)
	}
	h.mutex.Lock()
	h.heard, h.counts = map[string]string{}, map[string]int{}
	h.mutex.Unlock()
	client := mqtt.NewClient(mqtt.NewClientOptions().AddBroker(m.open).SetAutoReconnect(false))
	h.t.Cleanup(func() { client.Disconnect(100) })
	h.client = client
	h.await(client.Connect())
	h.await(client.Subscribe("#", 0, func(_ mqtt.Client, m mqtt.Message) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.heard[m.Topic()] = string(m.Payload())
		h.counts[m.Topic()]++
	}))
}

func (h *home) await(token mqtt.Token) {
	h.t.Helper()
	if !token.WaitTimeout(patience) || token.Error() != nil {
		h.t.Fatal("the broker has failed Home Assistant:", token.Error())
	}
}

// until runs the robot slowly until a condition holds.
func (h *home) until(what string, condition func() bool) {
	h.t.Helper()
	for began := time.Now(); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			h.t.Fatalf("waited in vain for %s; the log has\n%s", what, &h.log)
		}
		h.graph.Run(50 * time.Millisecond)
	}
}

// runUntil runs the robot as fast as it can, until the mission is in a state.
func (h *home) runUntil(state string) {
	h.t.Helper()
	for end := h.graph.Now() + 10*time.Minute; h.mission.State != state; h.graph.Run(100 * time.Millisecond) {
		if h.graph.Now() > end {
			h.t.Fatalf("the mission is %+v, and never %s", h.mission, state)
		}
	}
}

type entity map[string]any

// entities returns all that has been discovered, by the names that Home Assistant would show. It checks each against its schema.
func (h *home) entities() map[string]entity {
	h.t.Helper()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	all, ids := map[string]entity{}, map[any]bool{}
	for topic, payload := range h.heard {
		if !strings.HasSuffix(topic, "/config") || payload == "" {
			continue
		}
		var e entity
		check(h.t, json.Unmarshal([]byte(payload), &e))
		check(h.t, checkDiscovery(topic, e))
		if ids[e["unique_id"]] {
			h.t.Fatal("two entities have the id", e["unique_id"])
		}
		ids[e["unique_id"]] = true
		name, _ := e["name"].(string)
		all[strings.TrimSpace(fmt.Sprint(e["device"].(map[string]any)["name"], " ", name))] = e
	}
	return all
}

// read returns the last payload on one of an entity's topics, and how many there have been.
func (h *home) read(name, field string) (payload string, count int) {
	topic, _ := h.entities()[name][field].(string)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.heard[topic], h.counts[topic]
}

func (h *home) state(name string) string {
	if availability, _ := h.read(name, "availability_topic"); availability != "online" {
		return "unavailable"
	}
	payload, _ := h.read(name, "state_topic")
	return payload
}

// expect waits until an entity's state has a text in it.
func (h *home) expect(name, text string) {
	h.t.Helper()
	h.until(name+" to show "+text, func() bool { return strings.Contains(h.state(name), text) })
}

func (h *home) expectVacuum(state string) {
	h.t.Helper()
	h.expect("Wend", `"state":"`+state+`"`)
}

func (h *home) expectLog(text string) {
	h.t.Helper()
	h.until(text, func() bool { return strings.Contains(h.log.String(), text) })
}

// expectRooms waits until exactly these rooms have buttons and are segments.
func (h *home) expectRooms(names ...string) {
	h.t.Helper()
	slices.Sort(names)
	h.until(fmt.Sprint("the rooms ", names), func() bool {
		var buttons []string
		for name := range h.entities() {
			if room, isButton := strings.CutPrefix(name, "Wend Clean "); isButton {
				buttons = append(buttons, room)
			}
		}
		slices.Sort(buttons)
		var vacuum struct{ Segments map[string]string }
		_ = json.Unmarshal([]byte(h.state("Wend")), &vacuum) // It may be unavailable yet.
		return slices.Equal(buttons, names) && slices.Equal(slices.Sorted(maps.Values(vacuum.Segments)), names)
	})
}

func (h *home) send(name, field, payload string) {
	h.t.Helper()
	h.await(h.client.Publish(h.entities()[name][field].(string), 1, false, payload))
}

// command sends the vacuum a payload, and waits for the reply.
func (h *home) command(field, payload, reply string) {
	h.t.Helper()
	before := h.log.Len()
	h.send("Wend", field, payload)
	h.until(reply, func() bool { return strings.Contains(h.log.String()[before:], reply) })
	h.expect("Wend Last command", reply)
}
