package run_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/app/statefolder"
	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const (
	downstairs = `size: [4.2, 3.2]
dock: [0.35, 1.6, 3.1416]
furniture: [{at: [3.7, 0.5], size: [0.9, 0.9]}, {at: [1.5, 2.9], size: [1.2, 0.5]}]
`
	upstairs = `size: [5.4, 2.4]
dock: [0.35, 1.6, 3.1416]
walls: [{from: [2.4, 0], to: [2.4, 1.4]}]
stairs: [{at: [4.9, 0.5], size: [0.9, 0.9]}]
`
	// The hall has a narrow door in a corner, so little of what lies behind shows from the dock.
	hall = `size: [8.2, 5.2]
dock: [0.35, 1.2, 3.1416]
doors: [{at: [3.05, 2.6], size: [0.1, 0.6]}]
furniture: [{at: [1.5, 4.1], size: [3, 2.1]}, {at: [1.8, 0.3], size: [0.9, 0.5]}, `
	hallWall  = "{at: [3.05, 1.15], size: [0.1, 2.3]}, "
	largeRoom = hall + hallWall + "{at: [7.5, 4.6], size: [1.2, 1]}, {at: [5.5, 0.4], size: [2, 0.7]}]\n"
	corridors = hall + hallWall + "{at: [4.4, 1.6], size: [0.2, 3.2]}, {at: [6, 3.6], size: [0.2, 3.2]}, {at: [7.7, 1], size: [1, 2]}]\n"
)

// floorFiles returns the text of each file that belongs to a floor, by the floor's id.
func floorFiles(t *testing.T, folder string) map[int]map[string]string {
	t.Helper()
	files := map[int]map[string]string{}
	for _, floor := range floordir.All(folder) {
		files[int(floor)] = map[string]string{}
		for _, name := range []string{"map", "rooms", "zones", "hazards", "surfaces", "progress", "dock"} {
			text, _ := os.ReadFile(filepath.Join(floordir.Path(folder, floor), name+".json"))
			files[int(floor)][name] = string(text)
		}
	}
	return files
}

func changedFloors(before, after map[int]map[string]string) (floors []int) {
	for floor := range after {
		if !maps.Equal(before[floor], after[floor]) {
			floors = append(floors, floor)
		}
	}
	slices.Sort(floors)
	return floors
}

// home is a state folder whose robot is switched off, carried, and switched on again.
type home struct {
	t          *testing.T
	folder     string
	parameters string
}

func newHome(t *testing.T, parameters string) home { return home{t, t.TempDir(), parameters} }

// start switches the robot on: on the dock, or at a pose on a floor that then has none.
func (h home) start(world string, putDown *geom.Pose, more string) *run.Run {
	h.t.Helper()
	return startWith(h.t, world, h.parameters+more, stack.Config{State: h.folder, Start: putDown}, 1)
}

// explore expects a run to end at home on a floor, and to change the files of no other.
func (h home) explore(world string, putDown *geom.Pose, more, floor string, id int) {
	h.t.Helper()
	before := floorFiles(h.t, h.folder)
	result := h.start(world, putDown, more).Execute(h.t.Context(), wend_msgs.RunMissionGoalExplore, nil)
	changed := slices.DeleteFunc(changedFloors(before, floorFiles(h.t, h.folder)), func(other int) bool { return other == id })
	if !result.Done() || !result.Home || result.Floor != floor || result.PoseError > 0.03 || len(changed) > 0 {
		h.t.Fatalf("want done on %q; the floors %v have changed too, and the run was\n%s", floor, changed, result.Summary())
	}
}

func (h home) open() *statefolder.Folder {
	h.t.Helper()
	f, err := statefolder.OpenExisting(h.folder)
	if err != nil {
		h.t.Fatal(err)
	}
	return f
}

func editFloors(r *run.Run, task *ros.Task, action, floor string) *wend_msgs.EditStoreysResponse {
	client := ros.NewClient(r.Operator, "mapper/edit_floors", wend_msgs.EditStoreys)
	response, _ := ros.Await(task, client.Call(&wend_msgs.EditStoreysRequest{Action: action, Floor: floor}))
	return response
}

func watchFloors(r *run.Run) *wend_msgs.Storeys {
	floors := &wend_msgs.Storeys{}
	ros.Subscribe(r.Operator, "floors", ros.LatchedQoS(), func(m *wend_msgs.Storeys) { *floors = *m })
	return floors
}

func TestEachStoreyKeepsItsOwnMapZonesAndHome(t *testing.T) {
	for name, parameters := range map[string]string{"ideal": "{}", "realistic": realistic} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t, parameters)
			h.explore(downstairs, nil, "", "", 1)
			h.explore(upstairs, new(geom.NewPose(1, 1, 1)), "", "floor 2", 2)

			// The zone goes to the floor that the robot finds itself on, and it returns to where it is put down this time.
			mission := run.Mission{Zones: []wend_msgs.Zone{keepOutBox("cot", 0.1, 0.1, 1, 0.8)}}
			mission.Job = wend_msgs.RunMissionGoalExplore
			h.explore(downstairs, nil, "", "floor 1", 1)
			result := h.start(upstairs, new(geom.NewPose(3.3, 1.7, 2)), "").ExecuteMission(t.Context(), mission, nil)
			if !result.Done() || !result.Home || result.Floor != "floor 2" {
				t.Fatal(result.Summary())
			}

			f := h.open()
			defer f.Close()
			upper := len(f.Zones)
			if err := f.Show("FLOOR 1"); err != nil || upper != 1 || len(f.Zones) != 0 {
				t.Errorf("upstairs has %d zones and downstairs %d; %v", upper, len(f.Zones), err)
			}
		})
	}
}

func TestStoreysThatLookAlikeMakeTheRobotAsk(t *testing.T) {
	t.Parallel()
	h := newHome(t, realistic+"mission: {ros__parameters: {lost_timeout: 70.0}}\n")
	h.explore(downstairs, nil, "", "", 1)
	h.explore(downstairs, nil, "mapper: {ros__parameters: {floor: New}}", "floor 2", 2)

	before := floorFiles(t, h.folder)
	result := clean(t, h.start(downstairs, nil, ""))
	asks := strings.Contains(result.Message, `"floor 1" and "floor 2" look alike here; say which`)
	if result.Outcome != "lost" || !asks || result.Coverage > 0 || changedFloors(before, floorFiles(t, h.folder)) != nil {
		t.Error(result.Summary())
	}
	h.explore(downstairs, nil, `mapper: {ros__parameters: {floor: "1"}}`, "floor 1", 1)

	r := h.start(downstairs, nil, "")
	floors := watchFloors(r)
	script(t, r, func(task *ros.Task) {
		_ = task.Sleep(20 * time.Second)
		if floors.State != wend_msgs.StoreysAsking || !slices.Equal(floors.Alike, []uint16{1, 2}) {
			t.Errorf("an idle robot should ask too: %+v", floors)
		}
		editFloors(r, task, wend_msgs.EditStoreysRequestHere, "floor 2")
		_ = task.Sleep(3 * time.Second)
		if _, localized := r.PoseError(); !localized || floors.State != wend_msgs.StoreysSure || floors.Robot != 2 {
			t.Errorf("after the answer: %+v", floors)
		}
	})
}

func TestARobotThatMayBeNearAKeepOutZoneAsksWithoutDriving(t *testing.T) {
	t.Parallel()
	h := newHome(t, realistic+"mission: {ros__parameters: {lost_timeout: 30.0}}\n")
	h.explore(downstairs, nil, "", "", 1)
	h.explore(downstairs, nil, "mapper: {ros__parameters: {floor: new}}", "floor 2", 2)
	f := h.open()
	err := f.EditZones(&wend_msgs.EditZonesRequest{Add: []wend_msgs.Zone{keepOutBox("bowl", 3, 2, 4, 3)}})
	f.Close()
	result := clean(t, h.start(downstairs, new(geom.NewPose(2, 1.5, 0)), ""))
	if err != nil || !strings.Contains(result.Message, "look alike") || result.Distance > 0.05 {
		t.Errorf("%v\n%s", err, result.Summary())
	}
}

func TestAStoreyWithTheSameHallIsNotDrawnOverTheOther(t *testing.T) {
	t.Parallel()
	h := newHome(t, realistic+"mission: {ros__parameters: {lost_timeout: 20.0}}\n")
	h.explore(largeRoom, nil, "", "", 1)
	before := floorFiles(t, h.folder)
	r := h.start(corridors, nil, "")
	floors := watchFloors(r)
	script(t, r, func(task *ros.Task) {
		first := floors.State
		for _, to := range []geom.Pose{geom.NewPose(3.7, 4, 0), geom.NewPose(5.2, 1, 0), geom.NewPose(7, 3.5, 0)} {
			_, _ = sendRobotTo(r, to).Wait(task)
		}
		_ = task.Sleep(20 * time.Second)
		if first != wend_msgs.StoreysSure || floors.State != wend_msgs.StoreysAsking || !strings.Contains(floors.Message, "partly like") {
			t.Errorf("it was %s in the hall, and then: %+v", first, floors)
		}
	})
	r.Graph.Close()
	if changed := changedFloors(before, floorFiles(t, h.folder)); changed != nil {
		t.Errorf("the floors %v have changed", changed)
	}
}

func TestARoomThatTheMapLacksIsNoNewStorey(t *testing.T) {
	t.Parallel()
	h := newHome(t, realistic)
	h.explore(hall+hallWall+"{at: [3.05, 2.6], size: [0.1, 1]}]\n", nil, "", "", 1)
	const inTheRoom = "events: [{time: 0, carry: [4, 1.5, 0]}]\n"
	r := h.start(strings.Replace(largeRoom, "{at: [7.5, 4.6], size: [1.2, 1]}", "{at: [6.5, 2.6], size: [3.2, 5]}", 1)+inTheRoom, nil, "")
	floors := watchFloors(r)
	var most int
	result := r.Execute(t.Context(), wend_msgs.RunMissionGoalClean, func(wend_msgs.MissionStatus) { most = max(most, len(floors.Floors)) })
	if !result.Done() || !result.Docked || most != 2 || len(floors.Floors) != 1 || len(floordir.All(h.folder)) != 1 {
		t.Errorf("it has had %d floors, and now has %v:\n%s", most, floors.Floors, result.Summary())
	}
}

// sideBySide has both storeys in one world, so that a robot can be carried between them while it runs.
const sideBySide = `size: [10.2, 3.2]
dock: [0.35, 1.6, 3.1416]
walls: [{from: [7.2, 0], to: [7.2, 1.4]}]
furniture: [{at: [3.7, 0.5], size: [0.9, 0.9]}, {at: [1.5, 2.9], size: [1.2, 0.5]}, {at: [4.5, 1.6], size: [0.7, 3.2]},
  {at: [7.5, 2.8], size: [5.4, 0.8]}]
`

func TestARunningRobotIsCarriedBetweenStoreys(t *testing.T) {
	t.Parallel()
	r := startWith(t, sideBySide, realistic, stack.Config{}, 1)
	floors := watchFloors(r)
	var zones []wend_msgs.Zone
	ros.Subscribe(r.Operator, "zones", ros.LatchedQoS(), func(m *wend_msgs.Zones) { zones = m.Zones })
	missions := ros.NewActionClient(r.Operator, "run_mission", wend_msgs.RunMission)
	upper, lower := geom.NewPose(8.5, 1.2, 2), geom.NewPose(2, 1.2, -1)
	script(t, r, func(task *ros.Task) {
		// work carries the robot while it does a job.
		work := func(goal wend_msgs.RunMissionGoal, to geom.Pose, outcome string, floor uint16) {
			running := missions.Send(&goal, nil)
			_ = task.Sleep(10 * time.Second)
			r.Truth.Carry(to)
			result, _ := running.Wait(task)
			if result.Outcome != outcome || floors.Robot != floor || len(floors.Floors) != 2 {
				t.Errorf("want %s on floor %d; got %+v and %+v", outcome, floor, result, floors)
			}
		}
		explore := wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalExplore}
		_, _ = missions.Call(task, &explore, nil)
		add := &wend_msgs.EditZonesRequest{Add: []wend_msgs.Zone{{Kind: wend_msgs.ZoneNoMop, Outline: keepOutBox("", 3, 2, 4, 3).Outline}}}
		_, _ = ros.Await(task, ros.NewClient(r.Operator, "rooms/edit_zones", wend_msgs.EditZones).Call(add))

		work(wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean}, upper, "done", 2)
		if at := r.Truth.State().Pose; at.Dist(upper.Point) > 0.15 || len(zones) != 0 {
			t.Errorf("it has ended at %.2f, with the zones %v", at, zones)
		}
		oneRoom := wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean, Order: wend_msgs.CleaningOrder{Rooms: []string{"1"}}}
		work(oneRoom, lower, "wrong_floor", 1)
		if !r.Truth.State().Docked || len(zones) != 1 {
			t.Errorf("it has ended at %.2f, with the zones %v", r.Truth.State().Pose, zones)
		}

		// Looking at another floor ends with the next job.
		editFloors(r, task, wend_msgs.EditStoreysRequestShow, "2")
		_ = task.Sleep(5 * time.Second)
		if floors.Shown != 2 || floors.Robot != 1 || len(zones) != 0 {
			t.Errorf("while browsing: %+v, with the zones %v", floors, zones)
		}
		running := missions.Send(&explore, nil)
		_ = task.Sleep(3 * time.Second)
		refusal := editFloors(r, task, wend_msgs.EditStoreysRequestRemove, "2")
		result, _ := running.Wait(task)
		if result.Outcome != "done" || floors.Shown != 1 || refusal.Success {
			t.Errorf("after browsing: %+v, %+v, %+v", result, floors, refusal)
		}
	})
}

func TestARobotThatIsCarriedSlowlyStopsMapping(t *testing.T) {
	t.Parallel()
	r := startWith(t, sideBySide, realistic, stack.Config{}, 1)
	floors := watchFloors(r)
	script(t, r, func(task *ros.Task) {
		_ = task.Sleep(3 * time.Second)
		// At a walking pace, no scan differs much from the one before.
		for at := r.Truth.State().Pose; at.X < 3 && task.Sleep(50*time.Millisecond) == nil; at.X += 0.02 {
			r.Truth.Carry(at)
		}
		if floors.Searches == 0 {
			t.Error("the robot has not noticed that it is being carried")
		}
		_ = task.Sleep(5 * time.Second)
		if off, localized := r.PoseError(); !localized || off.Len() > 0.05 || len(floors.Floors) != 1 {
			t.Errorf("once put down, it is %.2f m off: %+v", off.Len(), floors)
		}
	})
}

func TestFloorsAreNamedAndRemoved(t *testing.T) {
	t.Parallel()
	h := newHome(t, "")
	h.explore(downstairs, nil, "{}", "", 1)
	h.explore(upstairs, nil, "{}", "floor 2", 2)
	f := h.open()
	for _, c := range []struct{ action, floor, name, refusal string }{
		{"rename", "2", " Attic ", ""},
		{"rename", "1", "attic", "already means another floor"},
		{"rename", "1", "7", "a number is an id"},
		{"rename", "1", "", "cannot be a name"},
		{"show", "cellar", "", "the robot knows: floor 1, Attic"},
		{"paint", "1", "", "there is no action"},
		{"remove", "floor 1", "", ""},
		{"remove", "attic", "", "the only floor"},
	} {
		err := f.EditFloors(&wend_msgs.EditStoreysRequest{Action: c.action, Floor: c.floor, Name: c.name})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%v: got %v", c, err)
		}
	}
	f.Close()
	if left := strings.Join(slices.Collect(maps.Values(floorFiles(t, h.folder)[1])), ""); left != "" {
		t.Errorf("the removed floor still has files: %.80s", left)
	}
	h.explore(downstairs, nil, "{}", "floor 2", 3)

	damaged := filepath.Join(floordir.Path(h.folder, 2), "rooms.json")
	if err := os.WriteFile(damaged, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := statefolder.Open(h.folder); err == nil || !strings.Contains(err.Error(), damaged) {
		t.Errorf("a damaged file of another floor: got %v", err)
	}
}

func TestARunUpstairsGoesOnAfterChargingDownstairs(t *testing.T) {
	t.Parallel()
	h := newHome(t, "")
	h.explore(downstairs, nil, "{}", "", 1)
	const nearlyLow = "simulator: {ros__parameters: {battery.level: 0.21}}"
	first := clean(t, h.start(upstairs, new(geom.NewPose(1, 1, 1)), nearlyLow))
	charging := h.start(downstairs, nil, "{}")
	charging.Graph.Run(5 * time.Second)
	charging.Graph.Close()
	second := clean(t, h.start(upstairs, new(geom.NewPose(3.3, 1.7, 2)), "{}"))
	leftOver := second.Coverable < 0.9*first.Coverable && second.PathRatio < 1.9
	if first.Outcome != "battery_low" || !first.Home || !second.Done() || !second.Home || !leftOver {
		t.Errorf("%s%s", first.Summary(), second.Summary())
	}
}
