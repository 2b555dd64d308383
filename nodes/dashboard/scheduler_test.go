package dashboard

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// fakeRobot is a dashboard beside a mission node whose runs take a minute.
type fakeRobot struct {
	*Dashboard
	graph   *ros.Lockstep
	rooms   *ros.Publisher[*wend_msgs.Rooms]
	cleaned []string // the rooms of each run that has come to its end
	failure error    // ends each run
}

func newFakeRobot(t *testing.T) *fakeRobot {
	t.Helper()
	r := &fakeRobot{graph: ros.NewLockstep(1)}
	t.Cleanup(r.graph.Close)
	_, err := r.graph.Start("dashboard", ros.NodeOptions{}, func(n *ros.Node) (err error) {
		r.rooms = ros.Advertise[*wend_msgs.Rooms](n, "rooms", ros.LatchedQoS())
		ros.ServeAction(n, missionAction, wend_msgs.RunMission, r.runMission)
		r.Dashboard, err = Start(n)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *fakeRobot) runMission(
	t *ros.Task, goal *wend_msgs.RunMissionGoal, _ func(*wend_msgs.RunMissionFeedback),
) (*wend_msgs.RunMissionResult, error) {
	err := errors.Join(t.Sleep(time.Minute), r.failure)
	if err == nil {
		r.cleaned = append(r.cleaned, strings.Join(goal.Order.Rooms, "+"))
	}
	return &wend_msgs.RunMissionResult{}, err
}

func (r *fakeRobot) setRooms(rooms ...wend_msgs.Room) {
	r.rooms.Publish(&wend_msgs.Rooms{Rooms: rooms})
	r.graph.Run(time.Second)
}

// schedule adds a daily cleaning at nine, as a release without ids has stored it.
func (r *fakeRobot) schedule(rooms ...string) {
	id := fmt.Sprint(len(r.stored.Schedules))
	s := schedule{ID: id, Days: weekdays, Time: "09:00", Zone: "UTC", Enabled: true, Order: order{Rooms: rooms}}
	r.stored.Schedules = append(r.stored.Schedules, s)
}

func (r *fakeRobot) strikeNine(t *testing.T) {
	t.Helper()
	r.startDueSchedules(parseTime(t, "2027-01-04 08:59 +00"))
	r.startDueSchedules(parseTime(t, "2027-01-04 09:00 +00"))
}

func (r *fakeRobot) noticeOf(id string) string {
	if n := r.notices.bySubject[aboutSchedule+id]; n != nil {
		return n.Text
	}
	return ""
}

func TestSchedulesOfOneMinuteRunInTurn(t *testing.T) {
	r := newFakeRobot(t)
	r.schedule("hall")
	r.schedule("kitchen")
	r.strikeNine(t)
	for _, want := range []string{"[hall]", "[hall kitchen]"} {
		r.graph.Run(70 * time.Second)
		if got := fmt.Sprint(r.cleaned); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestNoScheduleFollowsACleaningThatWasCutShort(t *testing.T) {
	r := newFakeRobot(t)
	r.failure = ros.ErrCanceled
	r.schedule("hall")
	r.schedule("kitchen")
	r.strikeNine(t)
	r.graph.Run(70 * time.Second)
	r.failure = nil
	r.graph.Run(70 * time.Second)
	if len(r.cleaned) > 0 || !strings.Contains(r.noticeOf("1"), "left out") {
		t.Errorf("cleaned %q, and said %q", r.cleaned, r.noticeOf("1"))
	}
}

func TestAScheduleStaysWithItsRooms(t *testing.T) {
	r := newFakeRobot(t)
	r.schedule("Kitchen", "2")
	r.schedule("study")
	r.schedule("1")
	r.setRooms(wend_msgs.Room{ID: 1, Name: "kitchen"}, wend_msgs.Room{ID: 2, Name: "study"})
	// One room is renamed and one is gone, and new rooms have their names.
	r.setRooms(wend_msgs.Room{ID: 1, Name: "pantry"}, wend_msgs.Room{ID: 3, Name: "study"}, wend_msgs.Room{ID: 4, Name: "kitchen"})
	r.strikeNine(t)
	r.graph.Run(5 * time.Minute)
	if got := fmt.Sprint(r.cleaned); got != "[pantry pantry]" {
		t.Errorf("cleaned %s", got)
	}
	if !strings.Contains(r.noticeOf("0"), "study") || !strings.Contains(r.noticeOf("1"), "left out") || r.noticeOf("2") != "" {
		t.Errorf("said %q, %q and %q", r.noticeOf("0"), r.noticeOf("1"), r.noticeOf("2"))
	}

	// A client that sends the ids back may still choose other rooms by name.
	s := r.stored.Schedules[2]
	s.Order.Rooms = []string{"kitchen"}
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/", nil)
	request.SetPathValue("id", s.ID)
	err := r.putSchedule(nil, request, s)
	if got := r.stored.Schedules[2].RoomIDs; err != nil || got[0] != 4 {
		t.Errorf("the ids are %v: %v", got, err)
	}
}

func TestTheHistoryNamesRooms(t *testing.T) {
	rooms := roomList{{ID: 1, Name: "hall"}, {ID: 2, Name: "1"}, {ID: 3, Name: "study"}}
	for given, want := range map[string]string{"3": "study", "1": "1", "HALL": "hall", "7": "former room 7", "attic": "attic"} {
		if got := rooms.describe(given); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestAScheduleBelongsToItsFloor(t *testing.T) {
	r := newFakeRobot(t)
	floors := wend_msgs.Storeys{Floors: []wend_msgs.Storey{{ID: 1, Name: "ground"}, {ID: 2, Name: "attic"}}, State: wend_msgs.StoreysSure}
	putOn := func(floor uint16, room string) {
		floors.Shown, floors.Robot = floor, floor
		r.onFloors(&floors)
		r.setRooms(wend_msgs.Room{ID: 1, Name: room})
	}
	r.schedule("kitchen")
	putOn(1, "kitchen")
	putOn(2, "study")
	r.schedule("study")
	r.stored.Schedules[1].Floor = 2
	r.strikeNine(t)
	r.graph.Run(3 * time.Minute)
	notice := r.noticeOf("0")
	if fmt.Sprint(r.cleaned) != "[study]" || !strings.Contains(notice, `it is for "ground", but the robot is on "attic"`) {
		t.Errorf("cleaned %v, with the notice %q", r.cleaned, notice)
	}
	if rooms := r.stored.Schedules[0].Order.Rooms; rooms[0] != "kitchen" {
		t.Errorf("the ground floor's schedule has taken the attic's room: %v", rooms)
	}
}
