package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// crash calls stop, and discards what the nodes store meanwhile.
func (c *courier) crash(stop func()) {
	stored := map[string][]byte{}
	for _, name := range []string{"delivery.json", "control.json"} {
		path := filepath.Join(c.folder, name)
		if text, err := os.ReadFile(path); err == nil {
			stored[path] = text
		}
	}
	stop()
	for path, text := range stored {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
}

// restart imitates a crash of the delivery node, and starts another after a pause.
func (c *courier) restart(pause time.Duration) { c.restartNode(stack.Delivery, pause) }

func (c *courier) restartNode(node string, pause time.Duration) {
	i := slices.IndexFunc(c.Nodes, func(n *ros.Node) bool { return n.FullName() == "/"+node })
	c.crash(c.Nodes[i].Close)
	config := c.Config
	config.Without = slices.DeleteFunc(stack.Names(), func(name string) bool { return name == node })
	c.Graph.Run(pause)
	s, err := stack.Start(c.Graph, config)
	if err != nil {
		c.t.Fatal(err)
	}
	c.Nodes[i] = s.Nodes[0]
}

// reboot imitates a crash of the whole program, and starts it again.
func (c *courier) reboot() {
	c.crash(c.Graph.Close)
	c.boot(2)
}

func deliverDespiteRestarts(t *testing.T, seed uint64) {
	c := startCourier(t, "hotel", "", seed)
	c.SendOrders(c.Operator, []string{"201", "103", "206"})
	random := c.Operator.Rand()
	for c.Graph.Now() < 15*time.Minute {
		c.Graph.Run(ros.Seconds(3 + 25*random.Float64()))
		if c.status.Outcome == "done" {
			break
		}
		c.restart(ros.Seconds(3 * random.Float64()))
	}
	c.Graph.Run(3 * time.Minute)
	h := c.Truth.House()
	slices.Sort(h.Delivered)
	delivered := slices.Equal(h.Delivered, []string{"103", "201", "206"})
	if !delivered || !c.Truth.State().Docked || h.BoardedUnasked+h.PeopleHit > 0 || h.Lifts[0].Session != "" {
		t.Errorf("%+v\n%+v", h.Conduct, c.status)
	}
}

func TestRestartsAtAnyMoment(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			deliverDespiteRestarts(t, seed)
		})
	}
}

func TestARestartKeepsTheOutcomeOfTheRound(t *testing.T) {
	t.Parallel()
	c := startCourier(t, tower+"absent: [1a]", "pick_up_timeout: 10, order: given", 1)
	c.SendOrders(c.Operator, []string{"1a", "1b"})
	failed := func(o wend_msgs.Order) bool { return o.State == wend_msgs.OrderFailed }
	for !slices.ContainsFunc(c.status.Orders, failed) && c.Graph.Now() < 5*time.Minute {
		c.Graph.Run(time.Second)
	}
	for _, place := range []string{"under way", "on the dock"} {
		c.restart(time.Second)
		c.Graph.Run(3 * time.Minute)
		if c.status.Outcome != "incomplete" || !strings.Contains(c.status.Message, "1a: nobody") {
			t.Errorf("restarted %s: got %+v", place, c.status)
		}
	}
	c.SendOrders(c.Operator, []string{"1b"})
	c.Graph.Run(3 * time.Minute)
	if c.status.Outcome != "done" {
		t.Errorf("the next round: got %+v", c.status)
	}
}

func TestAQueueThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{`{"version": 3}`: "from a later Wend", `{"version": 1, "open": [`: "damaged"} {
		path := write(t, "delivery.json", text)
		parameters := &ros.Overrides{}
		parameters.Set("/delivery", "state_folder", filepath.Dir(path))
		c := stack.Config{World: "hotel", Nodes: stack.DeliveryNodes(stack.Simulator), Options: ros.NodeOptions{Parameters: parameters}}
		_, err := run.New(c, 1)
		kept, _ := os.ReadFile(path)
		if err == nil || !strings.Contains(err.Error(), want) || string(kept) != text {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAQueueOfVersionOne(t *testing.T) {
	t.Parallel()
	c := startCourier(t, "hotel", "", 1)
	const stored = `{"version": 1, "serial": 2, "floor": "1", "open": [{"id": "2", "room": "102"}, {"id": "x", "room": "gone"}],
		"ended": [{"id": "1", "room": "101", "state": "delivered"}]}`
	if err := os.WriteFile(filepath.Join(c.folder, "delivery.json"), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	c.expect(c.deliver("104"), "incomplete", "102 104", "gone: hotel has no room")
	if len(c.status.Orders) != 4 {
		t.Error(c.status.Orders)
	}
}
