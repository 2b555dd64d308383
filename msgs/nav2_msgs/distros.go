package nav2_msgs

// These functions translate the fields that the files in msgs/distros mark with "via".

import (
	"cmp"

	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
)

// poseSize is the fewest bytes that anything with a pose takes.
const poseSize = 7 * 8

// passGoals passes poses as nav_msgs/Goals, whose header is the default for those of the poses.
func passGoals(s *cdr.Stream, poses *[]geometry_msgs.PoseStamped) {
	wire := nav_msgs.Goals{Goals: *poses}
	if len(*poses) > 0 {
		wire.Header = (*poses)[0].Header
	}
	wire.CDR(s)
	if !s.Reading() {
		return
	}
	for i := range wire.Goals {
		header := &wire.Goals[i].Header
		header.FrameID = cmp.Or(header.FrameID, wire.Header.FrameID)
		header.Stamp = cmp.Or(header.Stamp, wire.Header.Stamp)
	}
	*poses = wire.Goals
}

// passViapoints sends none. A path that left them out would be a wrong answer, so a goal with some is refused.
func passViapoints(s *cdr.Stream, _ *ComputePathToPoseGoal) {
	var viapoints []geometry_msgs.PoseStamped
	cdr.Sequence(s, &viapoints, 0, poseSize, func(p *geometry_msgs.PoseStamped) { p.CDR(s) })
	if len(viapoints) > 0 {
		s.Unsupported = "viapoints are not supported; use compute_path_through_poses"
	}
}

// passMissedIndices passes only the index of each missed waypoint.
func passMissedIndices(s *cdr.Stream, missed *[]MissedWaypoint) {
	cdr.Sequence(s, missed, 0, 4, func(m *MissedWaypoint) { cdr.Number(s, &m.Index) })
}

// passMissedStatuses passes each missed waypoint as the status of one that has failed.
func passMissedStatuses(s *cdr.Stream, missed *[]MissedWaypoint) {
	cdr.Sequence(s, missed, 0, poseSize, func(m *MissedWaypoint) {
		wire := WaypointStatus{WaypointStatus: WaypointStatusFailed, WaypointIndex: m.Index, WaypointPose: m.Goal, ErrorCode: m.ErrorCode}
		wire.CDR(s)
		if s.Reading() {
			*m = MissedWaypoint{Index: wire.WaypointIndex, Goal: wire.WaypointPose, ErrorCode: wire.ErrorCode}
		}
	})
}

// passTracking passes the feedback as a TrackingFeedback. Jazzy's distance_to_goal is measured along the path.
// There that is remaining_path_length, and distance_to_goal is the straight line, of which it is an upper bound.
func passTracking(s *cdr.Stream, m *FollowPathFeedback) {
	wire := NewTrackingFeedback()
	wire.RemainingPathLength, wire.DistanceToGoal, wire.Speed = m.DistanceToGoal, m.DistanceToGoal, m.Speed
	wire.CDR(s)
	if s.Reading() {
		m.DistanceToGoal, m.Speed = wire.RemainingPathLength, wire.Speed
	}
}
