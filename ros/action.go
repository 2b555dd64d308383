package ros

import (
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/builtin_interfaces"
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

// envelope marks the messages in which ROS 2 wraps an action's own three.
type envelope struct{ rosType string }

func (e envelope) ROSType() string { return e.rosType }

type sendGoalRequest[G msgs.Message] struct {
	envelope
	id   goalID
	goal G
}

type sendGoalResponse struct {
	envelope
	accepted bool
	stamp    builtin_interfaces.Time
}

type getResultRequest struct {
	envelope
	id goalID
}

type getResultResponse[R msgs.Message] struct {
	envelope
	status int8
	result R
}

type feedbackMessage[F msgs.Message] struct {
	envelope
	id       goalID
	feedback F
}
