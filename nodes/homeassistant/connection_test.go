//go:build mqtt

package homeassistant_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

func (h *home) expectNoRun() {
	h.t.Helper()
	h.command(basic, "stop", "stop: refused: no mission is running") // Any earlier command has come by then.
	if h.mission.Job != "" {
		h.t.Errorf("the robot has been started: %+v", h.mission)
	}
}

func TestTheBrokerComesLateGoesAwayAndComesBack(t *testing.T) {
	t.Parallel()
	h, m := newHome(t), newMosquitto(t)
	h.start([]string{"mission"})
	h.startBridge(m.url())
	h.expectLog("cannot be reached: connect: connection refused")
	for _, mode := range []string{"mop", "both"} {
		h.openAssistant(m.start())
		h.expectVacuum("idle")
		h.expect("Wend Problem", "OFF")
		h.send("Wend Mode", basic, mode)
		h.expect("Wend Mode", mode)
		m.kill()
	}
	h.expectLog("lost the MQTT broker")
}

func TestOldCommandsDoNotStartTheRobot(t *testing.T) {
	t.Parallel()
	h, m := newHome(t), newMosquitto(t).start()
	h.openAssistant(m)
	h.start([]string{"mission"})
	url, admit := m.relay()
	cut := admit()
	h.startBridge(url)
	h.expectVacuum("idle")

	cut()
	h.expect("Wend", "unavailable") // This is the last will.
	h.send("Wend", basic, "start")
	cut = admit()
	h.expectVacuum("idle")
	h.expectNoRun()

	cut()
	h.expect("Wend", "unavailable")
	h.await(h.client.Publish(h.entities()["Wend"][basic].(string), 1, true, "start"))
	defer admit()()
	h.expect("Wend Last command", "start: refused: the broker had retained it")
	h.expectNoRun()
}

func TestHomeAssistantRestarts(t *testing.T) {
	h, m, _ := connected(t, []string{"mission"})
	h.openAssistant(m)
	h.expectVacuum("idle")

	// Deleting the device there removes its discovery messages from the broker.
	h.mutex.Lock()
	topics := slices.Collect(maps.Keys(h.heard))
	h.mutex.Unlock()
	for _, topic := range topics {
		if strings.HasSuffix(topic, "/config") {
			h.await(h.client.Publish(topic, 1, true, ""))
		}
	}
	h.expect("Wend", "unavailable")
	h.await(h.client.Publish("homeassistant/status", 1, false, "online"))
	h.expectVacuum("idle")
}

func TestAFrozenBrokerHoldsUpNothing(t *testing.T) {
	h, m, bridge := connected(t, wholeRobot())
	h.command(basic, "start", "start: accepted")
	m.signal(syscall.SIGSTOP)
	h.runUntil(wend_msgs.MissionStatusCleaning)
	began := h.graph.Now()
	h.until("some refreshes", func() bool { return h.graph.Now() > began+2*time.Second })
	m.signal(syscall.SIGCONT)
	h.expect("Wend Status", "cleaning")
	m.signal(syscall.SIGSTOP)
	bridge.Close()
}

func TestTwoRobotsOnOneBroker(t *testing.T) {
	h, m, _ := connected(t, []string{"mission"})
	h.start([]string{"mission"}, "__ns:=/upstairs")
	upstairs := h.startBridge(m.url(), "__ns:=/upstairs")
	h.expect("Wend upstairs Mode", "vacuum")
	h.send("Wend upstairs Mode", basic, "mop")
	h.expect("Wend upstairs Mode", "mop")
	h.expectNoRun()
	h.expect("Wend Mode", "vacuum")

	id := h.entities()["Wend upstairs"]["unique_id"]
	upstairs.Close()
	h.expect("Wend upstairs", "unavailable")
	h.startBridge(m.url(), "__ns:=/upstairs")
	h.expect("Wend upstairs", "idle")
	if again := h.entities()["Wend upstairs"]["unique_id"]; again != id {
		t.Errorf("the id %v has become %v", id, again)
	}
}

func TestTwoRobotsWithOneIDAreTold(t *testing.T) {
	t.Parallel()
	h, m := newHome(t), newMosquitto(t).start()
	h.startBridge(m.url(), "mqtt_id:=twin", "__ns:=/a")
	h.startBridge(m.url(), "mqtt_id:=twin", "__ns:=/b")
	h.expectLog("give each its own --mqtt-id")
}

func TestABrokerThatTakesNoPicture(t *testing.T) {
	t.Parallel()
	h, m := newHome(t), newMosquitto(t, "max_packet_size 2500").start()
	h.openAssistant(m)
	h.start([]string{"mission"})
	h.startBridge(m.url())
	h.showMap(grid.New[int8](grid.Covering(geom.Point{}, geom.Point{X: 4, Y: 4}, 0.05)))
	h.expect("Wend Faults", "raise its limit on a packet's size")
	h.expectNoRun()
}

func TestTLSAndPasswords(t *testing.T) {
	t.Parallel()
	const password = "sésame: open #1"
	m := newMosquitto(t, "allow_anonymous false", "password_file @/users", "acl_file @/acl", "certfile @/cert.pem", "keyfile @/key.pem")
	// This is the access list that the manual gives.
	m.write("acl", "user wend\ntopic wend/hall/#\ntopic homeassistant/+/wend_hall/#\ntopic read homeassistant/status\n")
	check(t, exec.CommandContext(t.Context(), "mosquitto_passwd", "-b", m.write("users", ""), "wend", password).Run())
	ca := "mqtt_ca_file:=" + m.write("ca.crt", "\ufeff"+strings.ReplaceAll(m.certify(), "\n", "\r\n"))
	right := "mqtt_password_file:=" + m.write("right", password+"\r\n")
	wrong := "mqtt_password_file:=" + m.write("wrong", password+"?\n")
	url := "mqtts://wend@" + m.start().robotsDoor
	for says, args := range map[string][]string{
		"connected to the MQTT broker":               {url, ca, right},
		`refuses the user "wend" with this password`: {url, ca, wrong},
		"wants a user and a password":                {"mqtts://" + m.robotsDoor, ca},
		"certificate signed by unknown authority":    {url, right},
		"whether it needs mqtt:// or mqtts://":       {"mqtt://wend@" + m.robotsDoor, right},
	} {
		h := newHome(t)
		h.openAssistant(m)
		bridge := h.startBridge(args[0], append(args[1:], "mqtt_id:=hall")...)
		h.expectLog(says)
		h.graph.Run(time.Minute)
		if strings.Contains(says, "connected") {
			h.expect("Wend hall", "state")
			h.send("Wend hall", basic, "stop")
			h.expect("Wend hall Last command", "stop")
		}
		told := h.log.String()
		for _, p := range bridge.Parameters() {
			told += fmt.Sprintln(p.Value())
		}
		if strings.Count(told, "MQTT broker") != 1 || strings.Contains(told, password) {
			t.Errorf("want one message, and no password, in\n%s", told)
		}
		bridge.Close()
	}
}
