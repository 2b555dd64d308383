// Package faults tells the graph what is wrong, on the diagnostics topic.
package faults

import (
	"time"

	"github.com/wend-robotics/wend/internal/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/ros"
)

// Period is how often a fault is repeated for as long as it stands.
const Period = time.Second

// EmergencyStop names the fault that stands while the base holds the wheels for it.
const EmergencyStop = "emergency_stop"

// Fault is something that a person must see to. The zero value is none.
type Fault struct {
	Name    string // mostly an outcome of RunMission
	Message string // what is wrong, and what to do
	Stops   bool   // the robot cannot go on
}

// Report publishes what check returns, and logs it when it is new.
func Report(n *ros.Node, check func() Fault) {
	publisher := ros.Advertise[*diagnostic_msgs.DiagnosticArray](n, "diagnostics", ros.DefaultQoS())
	var last Fault
	n.Every(Period, func() {
		f := check()
		if f != last && f.Name != "" {
			n.Log().Error(f.Message)
		}
		status := diagnostic_msgs.DiagnosticStatus{Name: f.Name, Message: f.Message, HardwareID: n.FullName(), Level: diagnostic_msgs.DiagnosticStatusWarn}
		if f.Stops {
			status.Level = diagnostic_msgs.DiagnosticStatusError
		}
		if last = f; f.Name != "" {
			publisher.Publish(&diagnostic_msgs.DiagnosticArray{Header: convert.Header(n, ""), Status: []diagnostic_msgs.DiagnosticStatus{status}})
		}
	})
}

// Listen is the inverse of [Report]. It also hears the drivers of other projects.
func Listen(n *ros.Node, hear func(Fault)) {
	ros.Subscribe(n, "diagnostics", ros.DefaultQoS(), func(m *diagnostic_msgs.DiagnosticArray) {
		for _, s := range m.Status {
			if s.Level != diagnostic_msgs.DiagnosticStatusOk {
				hear(Fault{s.Name, s.Message, s.Level == diagnostic_msgs.DiagnosticStatusError})
			}
		}
	})
}
