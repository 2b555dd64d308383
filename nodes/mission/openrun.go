package mission

import (
	"cmp"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/ordered"
)

// openRun is a run that has not ended. It has all that is needed to go on after a restart, and to record it as one run.
// Only the order is sure to be in a file.
type openRun struct {
	storedOrder
	Job string `json:"job,omitempty"` // Job is empty for cleaning.
	// Floor is 0 in a file from before there were several, which means the first.
	Floor uint16 `json:"floor,omitempty"`
	// RoomIDs are the order's rooms by id, so that a room may be renamed meanwhile.
	RoomIDs []string `json:"room_ids,omitempty"`
	// Fresh is true while the progress that the coverage node has stored may still be that of the run before.
	Fresh bool `json:"fresh,omitempty"`

	Began     int64   `json:"began,omitempty"` // Began is in seconds since 1970, or on the virtual clock.
	Duration  float32 `json:"duration_s,omitempty"`
	Cleaned   float32 `json:"cleaned_m2,omitempty"`
	Progress  float32 `json:"progress,omitempty"`
	Recharges uint16  `json:"recharges,omitempty"`
}

func newOpenRun(job string, order wend_msgs.CleaningOrder, roomIDs []string, floor uint16, began time.Duration) openRun {
	r := openRun{storedOrder: newStoredOrder(order), Floor: floor, RoomIDs: roomIDs, Fresh: true, Began: int64(began / time.Second)}
	if job != wend_msgs.RunMissionGoalClean {
		r.Job = job
	}
	return r
}

func (r openRun) job() string { return cmp.Or(r.Job, wend_msgs.RunMissionGoalClean) }

func (r openRun) floor() uint16 { return cmp.Or(r.Floor, floordir.First) }

// goal returns the goal that carries on with the run. It has the rooms by id, if those are known.
func (r openRun) goal() *wend_msgs.RunMissionGoal {
	goal := &wend_msgs.RunMissionGoal{Job: r.job(), Order: r.msg()}
	if r.RoomIDs != nil {
		goal.Order.Rooms = r.RoomIDs
	}
	return goal
}

// sameOrder reports whether a new run asks for the work that r was given.
func (r openRun) sameOrder(next openRun) bool {
	sameRooms := slices.Equal(r.RoomIDs, next.RoomIDs) || r.RoomIDs == nil && slices.Equal(r.Rooms, next.Rooms)
	samePlaces := sameRooms && slices.Equal(r.Zone, next.Zone) && slices.Equal(r.Spots, next.Spots)
	sameFloor := r.floor() == next.floor() || ordered.WholeFloor(r.msg())
	return samePlaces && sameFloor && r.Job == next.Job && r.Strategy == next.Strategy && r.Mode == next.Mode
}

func (r openRun) status() wend_msgs.MissionStatus {
	return wend_msgs.MissionStatus{Job: r.job(), Order: r.msg(), CleanedM2: r.Cleaned, Progress: r.Progress, Recharges: r.Recharges}
}

func (r openRun) ended(result *wend_msgs.RunMissionResult) storedRun {
	return storedRun{
		Began:     r.Began,
		Job:       r.job(),
		Floor:     r.Floor,
		Order:     r.storedOrder,
		Outcome:   result.Outcome,
		Message:   result.Message,
		Duration:  r.Duration,
		Cleaned:   r.Cleaned,
		Recharges: r.Recharges,
	}
}
