package run

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/msgs/diagnostic_msgs"
)

func TestAWarningOutlastsItsCauseButAQuestionDoesNot(t *testing.T) {
	var log warningLog
	report := func(level byte) {
		log.onDiagnostics(&diagnostic_msgs.DiagnosticArray{Status: []diagnostic_msgs.DiagnosticStatus{
			{Name: floorQuestion, Level: level}, {Name: "late_wheels", Level: level},
		}})
	}
	report(diagnostic_msgs.DiagnosticStatusWarn)
	if got := log.messages(); len(got) != 2 {
		t.Errorf("while both are open: %q", got)
	}
	report(diagnostic_msgs.DiagnosticStatusOk)
	if got := log.messages(); !slices.Equal(got, []string{"late_wheels"}) {
		t.Errorf("after both have ended: %q", got)
	}
}
