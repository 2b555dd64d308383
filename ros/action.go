package ros

import (
	"strings"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/unique_identifier_msgs"
)

// An action is three services and two topics under its name, as in ROS 2.
const (
	sendGoalService   = "/_action/send_goal"
	getResultService  = "/_action/get_result"
	cancelGoalService = "/_action/cancel_goal"
	feedbackTopic     = "/_action/feedback"
	statusTopic       = "/_action/status"
)

type goalID = unique_identifier_msgs.UUID

// These are the messages in which ROS 2 wraps an action's own three.
type (
	sendGoalRequest[G msgs.Message] struct {
		id   goalID
		goal G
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

// sibling names another message of the action that Part belongs to.
func sibling[Part msgs.Message](name string) string {
	var part Part
	return part.ROSType()[:strings.LastIndex(part.ROSType(), "_")+1] + name
}

func (*sendGoalRequest[G]) ROSType() string   { return sibling[G]("SendGoal_Request") }
func (*sendGoalResponse[G]) ROSType() string  { return sibling[G]("SendGoal_Response") }
func (*getResultRequest[R]) ROSType() string  { return sibling[R]("GetResult_Request") }
func (*getResultResponse[R]) ROSType() string { return sibling[R]("GetResult_Response") }
func (*feedbackMessage[F]) ROSType() string   { return sibling[F]("FeedbackMessage") }

func (m *sendGoalRequest[G]) CDR(s *cdr.Stream) {
	m.id.CDR(s)
	passPart(s, &m.goal)
}

func (m *sendGoalResponse[G]) CDR(s *cdr.Stream) {
	cdr.Bool(s, &m.accepted)
	m.stamp.CDR(s)
}

func (m *getResultRequest[R]) CDR(s *cdr.Stream) { m.id.CDR(s) }

func (m *getResultResponse[R]) CDR(s *cdr.Stream) {
	cdr.Number(s, &m.status)
	passPart(s, &m.result)
}

func (m *feedbackMessage[F]) CDR(s *cdr.Stream) {
	m.id.CDR(s)
	passPart(s, &m.feedback)
}

func passPart[M msgs.Message](s *cdr.Stream, part *M) {
	*part = orBlank(*part)
	(*part).CDR(s)
}

func orBlank[M msgs.Message](m M) M {
	if any(m) == any(*new(M)) {
		return blank[M]()
	}
	return m
}
