package ros

import (
	"strings"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/unique_identifier_msgs"
)

// As in ROS 2, an action consists of three services and two topics under the action's name.
const (
	sendGoalService   = "/_action/send_goal"
	getResultService  = "/_action/get_result"
	cancelGoalService = "/_action/cancel_goal"
	feedbackTopic     = "/_action/feedback"
	statusTopic       = "/_action/status"
)

type goalID = unique_identifier_msgs.UUID

// These are the messages in which ROS 2 wraps an action's goal, result and feedback.
type (
	sendGoalRequest[G msgs.Message] struct {
		id          goalID
		goal        G
		unsupported string // what another distribution's goal asks for, and G cannot hold
	}
	sendGoalResponse[G msgs.Message] struct {
		accepted bool
		stamp    builtin_interfaces.Time
	}
	getResultRequest[R msgs.Message]  struct{ id goalID }
	getResultResponse[R msgs.Message] struct {
		status int8
		result R
	}
	feedbackMessage[F msgs.Message] struct {
		id       goalID
		feedback F
	}
)

// actionTypeName returns the ROS type of the named message of the action that Part belongs to.
func actionTypeName[Part msgs.Message](name string) string {
	var part Part
	return part.ROSType()[:strings.LastIndex(part.ROSType(), "_")+1] + name
}

func (*sendGoalRequest[G]) ROSType() string   { return actionTypeName[G]("SendGoal_Request") }
func (*sendGoalResponse[G]) ROSType() string  { return actionTypeName[G]("SendGoal_Response") }
func (*getResultRequest[R]) ROSType() string  { return actionTypeName[R]("GetResult_Request") }
func (*getResultResponse[R]) ROSType() string { return actionTypeName[R]("GetResult_Response") }
func (*feedbackMessage[F]) ROSType() string   { return actionTypeName[F]("FeedbackMessage") }

func (m *sendGoalRequest[G]) CDR(s *cdr.Stream) {
	m.id.CDR(s)
	partCDR(s, &m.goal)
	if s.Reading() {
		m.unsupported = s.Unsupported
	}
}

func (m *sendGoalResponse[G]) CDR(s *cdr.Stream) {
	cdr.Bool(s, &m.accepted)
	m.stamp.CDR(s)
}

func (m *getResultRequest[R]) CDR(s *cdr.Stream) { m.id.CDR(s) }

func (m *getResultResponse[R]) CDR(s *cdr.Stream) {
	cdr.Number(s, &m.status)
	partCDR(s, &m.result)
}

func (m *feedbackMessage[F]) CDR(s *cdr.Stream) {
	m.id.CDR(s)
	partCDR(s, &m.feedback)
}

// partCDR encodes or decodes a goal, result or feedback, and allocates it first if it is nil.
func partCDR[M msgs.Message](s *cdr.Stream, part *M) {
	*part = orBlank(*part)
	(*part).CDR(s)
}

// orBlank returns m, or a zero message if m is nil.
func orBlank[M msgs.Message](m M) M {
	if any(m) == any(*new(M)) {
		return blank[M]()
	}
	return m
}
