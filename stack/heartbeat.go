package stack

import (
	"path"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/ros"
)

// withHeartbeat makes a node say once a second that it runs, with the name and the message of diagnostic_updater's Heartbeat.
// Without it, a monitor could not tell a node that is well from one that has died.
func withHeartbeat(start func(*ros.Node) error) func(*ros.Node) error {
	return func(n *ros.Node) error {
		err := start(n)
		if err != nil {
			return err
		}
		alive := []diagnostic_msgs.DiagnosticStatus{{Name: path.Base(n.FullName()) + ": Heartbeat", Message: "Alive", HardwareID: n.FullName()}}
		diagnostics := ros.Advertise[*diagnostic_msgs.DiagnosticArray](n, "diagnostics", ros.DefaultQoS())
		n.Every(time.Second, func() {
			diagnostics.Publish(&diagnostic_msgs.DiagnosticArray{Header: convert.Header(n, ""), Status: alive})
		})
		return nil
	}
}
