package ros_test

import (
	"testing"
	"time"

	"github.com/wend-robotics/wend/ros"
)

func TestANodeSharesItsHostsClockAndEnd(t *testing.T) {
	live := ros.NewLive()
	host, err := live.Start("host", ros.NodeOptions{}, func(*ros.Node) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	lead, closed := make(chan time.Duration, 1), false
	_, err = live.Start("guest", ros.NodeOptions{Host: host}, func(n *ros.Node) error {
		n.OnClose(func() { closed = true })
		n.After(5*time.Millisecond, func() { lead <- n.Now() - host.Now() })
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if d := <-lead; d != 0 {
		t.Error("the guest's clock leads by", d)
	}
	if err := live.Close(); err != nil || !closed {
		t.Errorf("the guest has closed: %v, %v", closed, err)
	}
	if _, err := live.Start("late", ros.NodeOptions{Host: host}, func(*ros.Node) error { return nil }); err == nil {
		t.Error("a node has started on a closed host")
	}
}
