package run

import (
	"cmp"
	"slices"

	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
)

// floorQuestion names a warning that asks for something, and so is untrue once it has been answered.
const floorQuestion = "which_floor"

// warningLog holds the latest warning of each diagnostic name, in the order of their first appearance.
type warningLog []diagnostic_msgs.DiagnosticStatus

func (w *warningLog) onDiagnostics(m *diagnostic_msgs.DiagnosticArray) {
	for _, s := range m.Status {
		isSame := func(old diagnostic_msgs.DiagnosticStatus) bool { return old.Name == s.Name }
		if s.Name == floorQuestion && s.Level == diagnostic_msgs.DiagnosticStatusOk {
			*w = slices.DeleteFunc(*w, isSame)
		}
		if s.Level != diagnostic_msgs.DiagnosticStatusWarn {
			continue
		}
		i := slices.IndexFunc(*w, isSame)
		if i < 0 {
			*w = append(*w, s)
		} else {
			(*w)[i] = s
		}
	}
}

// messages returns first followed by the logged warnings, without empty strings. The result is never nil.
func (w warningLog) messages(first ...string) []string {
	all := append([]string{}, first...)
	for _, s := range w {
		all = append(all, cmp.Or(s.Message, s.Name))
	}
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}
