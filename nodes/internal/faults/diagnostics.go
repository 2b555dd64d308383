package faults

import (
	"maps"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
	"github.com/wend-robotics/wend/ros"
)

// Period is the interval at which an active fault is published again.
const Period = time.Second

const topic = "diagnostics"

// queueDepth holds the messages of all nodes, which publish at the same moment when they follow one /clock.
const queueDepth = 100

// Report calls check every [Period], and publishes the fault that it returns, if any. A fault is logged when it
// differs from the previous one.
func Report(n *ros.Node, check func() Fault) {
	publish := advertise(n)
	var previous Fault
	n.Every(Period, func() {
		f := check()
		isNew := f != previous
		previous = f
		if f.Name == "" {
			publish()
			return
		}
		if isNew {
			n.Log().Error(f.Message)
		}
		publish(f)
	})
}

// Warn calls check every [Period], and publishes the messages that it returns as warnings, named by their keys.
// Empty messages are skipped. Each name is logged only once.
func Warn(n *ros.Node, check func() map[string]string) {
	publish := advertise(n)
	logged := map[string]bool{}
	n.Every(Period, func() {
		messages := check()
		var warnings []Fault
		for _, name := range slices.Sorted(maps.Keys(messages)) {
			message := messages[name]
			if message == "" {
				continue
			}
			if !logged[name] {
				logged[name] = true
				n.Log().Warn(message)
			}
			warnings = append(warnings, Fault{Name: name, Message: message})
		}
		publish(warnings...)
	})
}

// Listen calls handle for every diagnostic status that is not OK, including those from other projects' drivers.
func Listen(n *ros.Node, handle func(Fault)) {
	ros.Subscribe(n, topic, ros.QoS{Depth: queueDepth}, func(m *diagnostic_msgs.DiagnosticArray) {
		for _, s := range m.Status {
			if s.Level != diagnostic_msgs.DiagnosticStatusOk {
				handle(Fault{Name: s.Name, Message: s.Message, Stops: s.Level == diagnostic_msgs.DiagnosticStatusError})
			}
		}
	})
}

// advertise returns a function that publishes its arguments as one diagnostics message.
// A fault that has ended goes on as OK, since a monitor shows the last status of each name.
func advertise(n *ros.Node) func(...Fault) {
	publisher := ros.Advertise[*diagnostic_msgs.DiagnosticArray](n, topic, ros.DefaultQoS())
	var known []string
	return func(active ...Fault) {
		m := &diagnostic_msgs.DiagnosticArray{Header: convert.Header(n, "")}
		for _, f := range active {
			status := diagnostic_msgs.DiagnosticStatus{
				Name:       f.Name,
				Message:    f.Message,
				HardwareID: n.FullName(),
				Level:      diagnostic_msgs.DiagnosticStatusWarn,
			}
			if f.Stops {
				status.Level = diagnostic_msgs.DiagnosticStatusError
			}
			m.Status = append(m.Status, status)
			if !slices.Contains(known, f.Name) {
				known = append(known, f.Name)
			}
		}
		for _, name := range known {
			if !slices.ContainsFunc(active, func(f Fault) bool { return f.Name == name }) {
				m.Status = append(m.Status, diagnostic_msgs.DiagnosticStatus{Name: name, Message: "OK", HardwareID: n.FullName()})
			}
		}
		if len(m.Status) > 0 {
			publisher.Publish(m)
		}
	}
}
