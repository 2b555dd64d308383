package dashboard

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

var (
	errBusy       = errors.New("the robot was busy")
	errEndedEarly = errors.New("the cleaning before it did not come to its end")
)

// scheduler starts the schedules that are due, one after the other.
type scheduler struct {
	checkedAt time.Time
	waiting   []string // the ids of the schedules that are due, and have not started
	working   bool     // whether a task works through them
}

func (d *Dashboard) startDueSchedules(now time.Time) {
	q := &d.scheduler
	now = now.Round(0) // Drop the monotonic reading, which would hide a jump of the clock.
	// A clock that is set back a little must not start a job twice.
	if q.checkedAt.IsZero() || q.checkedAt.Sub(now) > maxLateness {
		q.checkedAt = now
	}
	for _, s := range d.stored.Schedules {
		if s.due(q.checkedAt, now) && !slices.Contains(q.waiting, s.ID) {
			q.waiting = append(q.waiting, s.ID)
		}
	}
	if now.After(q.checkedAt) {
		q.checkedAt = now
	}
	if len(q.waiting) > 0 && !q.working {
		q.working = true
		d.node.Spawn(d.runWaitingSchedules)
	}
	d.showSchedules(now)
}

// runWaitingSchedules leaves out the rest once a cleaning is cut short, since its owner may have stopped it.
func (d *Dashboard) runWaitingSchedules(t *ros.Task) {
	q := &d.scheduler
	var obstacle error
	if d.missionActive() || d.goalTask != nil {
		obstacle = errBusy
	}
	for len(q.waiting) > 0 {
		i := d.scheduleIndex(q.waiting[0])
		q.waiting = q.waiting[1:]
		switch {
		case i < 0 || !d.stored.Schedules[i].Enabled:
		case obstacle != nil:
			d.leaveOut(d.stored.Schedules[i], obstacle)
		default:
			obstacle = d.runSchedule(t, d.stored.Schedules[i])
		}
	}
	q.working = false
}

// runSchedule waits for the end of a schedule's cleaning. It returns an error if no other may follow.
func (d *Dashboard) runSchedule(t *ros.Task, s schedule) error {
	if err := d.awaitFloor(t, s); err != nil {
		d.leaveOut(s, err)
		return nil
	}
	var gone []string
	s.Order.Rooms, gone = s.rooms(d.knownRooms)
	goneText := "these rooms no longer exist: " + strings.Join(gone, ", ") + "; edit the schedule"
	if len(gone) > 0 && len(s.Order.Rooms)+len(s.Order.Zone)+len(s.Order.Spots) == 0 {
		d.leaveOut(s, errors.New(goneText)) // An order without a place would be the whole floor.
		return nil
	}
	request := missionRequest{wend_msgs.RunMissionGoalClean, s.Order}
	if err := d.checkMission(t, request); err != nil {
		d.leaveOut(s, err)
		return nil
	}
	d.cache.set("skipped", "")
	d.notify(aboutSchedule+s.ID, "")
	if len(gone) > 0 {
		d.notify(aboutSchedule+s.ID, "The cleaning of "+s.Time+" left something out, because "+goneText)
	}
	result, err := d.sendMission(request).Wait(t)
	if err != nil && result.Outcome != wend_msgs.RunMissionResultIncomplete {
		return errEndedEarly
	}
	return nil
}

func (d *Dashboard) leaveOut(s schedule, reason error) {
	text := "The cleaning of " + s.Time + " was left out: " + reason.Error()
	d.node.Log().Warn(text)
	d.cache.set("skipped", text)
	d.announce(aboutSchedule+s.ID, text)
}

func (d *Dashboard) showSchedules(now time.Time) {
	type shown struct {
		schedule
		Next    time.Time `json:"next"`
		Gone    []string  `json:"gone,omitempty"`
		Waiting bool      `json:"waiting,omitempty"`
	}
	list, rooms, floor, waiting := d.stored.Schedules, d.knownRooms, d.floors.Shown, slices.Clone(d.scheduler.waiting)
	d.cache.setLazy("schedules", 0, func() any {
		return mapSlice(list, func(s schedule) shown {
			var gone []string
			s.Floor = s.floor()
			if s.Floor == floor {
				_, gone = s.rooms(rooms)
			}
			return shown{s, s.next(now), gone, slices.Contains(waiting, s.ID)}
		})
	})
}

func (d *Dashboard) scheduleIndex(id string) int {
	return slices.IndexFunc(d.stored.Schedules, func(s schedule) bool { return s.ID == id })
}

// rebindSchedules follows a change of the rooms.
func (d *Dashboard) rebindSchedules() {
	bound := mapSlice(d.stored.Schedules, func(s schedule) schedule { return s.bind(d.roomsOf(s)) })
	if len(bound) > 0 && !reflect.DeepEqual(bound, d.stored.Schedules) {
		d.stored.Schedules = bound
		_ = d.file.Save(d.stored) // The file reports its own failure.
	}
}

func (d *Dashboard) putSchedule(_ *ros.Task, r *http.Request, s schedule) error {
	s.ID = r.PathValue("id")
	s, err := d.withFloor(s)
	if err != nil {
		return err
	}
	s = s.withoutOverruledIDs(d.roomsOf(s)).bind(d.roomsOf(s))
	list := slices.Clone(d.stored.Schedules)
	if i := d.scheduleIndex(s.ID); i >= 0 {
		list[i] = s
	} else {
		list = append(list, s)
	}
	return d.changeSchedules(s.ID, list)
}

func (d *Dashboard) removeSchedule(_ *ros.Task, r *http.Request, _ noBody) error {
	id := r.PathValue("id")
	return d.changeSchedules(id, slices.DeleteFunc(slices.Clone(d.stored.Schedules), func(s schedule) bool { return s.ID == id }))
}

// changeSchedules stores a list in which one schedule has changed, which outdates that one's notice.
func (d *Dashboard) changeSchedules(id string, list []schedule) error {
	err := d.store(stored{d.stored.Token, list})
	if err == nil {
		d.notify(aboutSchedule+id, "")
	}
	return err
}

// store saves the new state, and adopts it only if saving succeeded.
func (d *Dashboard) store(next stored) error {
	if err := next.Check(); err != nil {
		return err
	}
	if err := d.file.Save(next); err != nil {
		return httpError{http.StatusInsufficientStorage, err.Error()}
	}
	d.stored = next
	d.showSchedules(time.Now())
	return nil
}
