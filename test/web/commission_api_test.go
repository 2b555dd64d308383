package web

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/stack"
)

// commissioning is the part commission of the state.
type commissioning struct {
	Revision, Saved int
	Checked         bool
	File            string
	Draft           json.RawMessage
	Problems        []struct {
		Text, Floor string
		At          [2]float64
	}
}

// twoFloors is a sound draft on one map of the hotel. Its names would break a careless YAML file.
const twoFloors = `{
	"floors": [
		{"name": "no", "map": 1, "docks": [{"at": [0.45, 5.5], "yaw": 3.14}], "lifts": [{"name": "*a", "at": [12, 4.9], "yaw": 0}]},
		{"name": "01", "map": 1, "rooms": [{"name": "\"é\": #{x}\\", "at": [7.5, 5.5], "yaw": 1.57}],
		 "doors": [{"name": "null", "from": [3.5, 4.1], "to": [3.5, 5.9], "fire": true}], "lifts": [{"name": "*a", "at": [12, 4.9], "yaw": 0}]}
	],
	"lifts": [{"name": "*a", "door_width": 1.1, "width": 1.8, "depth": 1.7}]
}`

// startCommissioning returns a courier that has mapped the hotel's ground floor, which the draft has as the map 1.
func startCommissioning(t *testing.T) (robot, stack.Config) {
	t.Helper()
	c := stack.Config{World: "hotel", Body: stack.Courier, State: t.TempDir()}
	survey, err := run.New(c, 1)
	must(t, err)
	if report := survey.Execute(t.Context(), "explore", nil); !report.Done() {
		t.Fatal(report.Summary())
	}
	r := startRobot(t, c)
	r.await("commissioning", func(s state) bool { return slices.Contains(s.Features, "commission") })
	r.expect(200, "POST", "/api/commission/maps", "")
	return r, c
}

func (c client) putDraft(status, revision int, draft string) string {
	c.t.Helper()
	return c.expect(status, "PUT", "/api/commission/draft", fmt.Sprintf(`{"revision": %d, "draft": %s}`, revision, draft))
}

func (c client) checkedDraft() commissioning {
	c.t.Helper()
	return c.await("the check", func(s state) bool { return s.Commission.Checked }).Commission
}

func TestADraftWithMistakesOutlastsARestartAndHarmsNoSavedBuilding(t *testing.T) {
	t.Parallel()
	r, c := startCommissioning(t)
	r.putDraft(204, 0, twoFloors)
	r.expect(409, "POST", "/api/commission/save", `{"revision": 0}`)
	r.expect(204, "POST", "/api/commission/save", `{"revision": 1}`)
	file := r.checkedDraft().File
	saved, err := site.Load(file, 0.25)
	must(t, err)
	names := []string{saved.Floors[0].Name, saved.Floors[1].Name, saved.Lifts[0].Name, saved.Rooms[0].Name, saved.Doors[0].Name}
	if !slices.Equal(names, []string{"no", "01", "*a", `"é": #{x}\`, "null"}) || !saved.Doors[0].Fire || saved.Maps[1].Size() == 0 {
		t.Errorf("saved the names %q, the door %+v and a map of %d cells", names, saved.Doors[0], saved.Maps[1].Size())
	}
	packed := r.expect(200, "GET", "/api/commission/building.zip", "")

	r.putDraft(204, 1, `{"floors": [
		{"name": "G", "map": 1, "docks": [{"at": [0.45, 5.5], "yaw": 3.14}, {"at": [3, 2], "yaw": 0}],
		 "lifts": [{"name": "main", "at": [12, 4.9], "yaw": 0}]},
		{"name": "1", "map": 1, "doors": [{"name": "slit", "from": [6, 5], "to": [6, 5.2]}],
		 "rooms": [{"name": "a", "at": [6, 4], "yaw": 0}, {"name": "A", "at": [8, 5], "yaw": 0}]}
	], "lifts": [{"name": "main", "door_width": 1.1, "width": 1.8, "depth": 1.7}]}`)
	r.expect(400, "POST", "/api/commission/save", `{"revision": 2}`)
	r.expect(400, "GET", "/api/commission/building.zip", "")
	before := r.checkedDraft()
	must(t, r.live.Close())

	after := startRobot(t, c).checkedDraft()
	if string(after.Draft) != string(before.Draft) || after.Revision != 2 || after.Saved != 1 {
		t.Errorf("after a restart: revision %d, saved %d, %s", after.Revision, after.Saved, after.Draft)
	}
	want := []string{
		"G [3 2] floor G: dock: at (3, 2) the robot would be inside a wall",
		`1 [8 5] floor 1: room "A": give each`,
		"1 [6 5.1] floor 1: door slit: its jambs are 0.2 m apart; they must be from 0.4",
		"G [12 4.9] lift main: place it on at least two floors",
		" [0 0] floor 1: no lift serves it; place a lift on it",
		"1 [6 4] floor 1: room a at (6, 4) is in a wall",
	}
	var got []string
	for _, p := range after.Problems {
		got = append(got, fmt.Sprint(p.Floor, " ", p.At, " ", p.Text))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("the mistakes are:\n%s", strings.Join(got, "\n"))
	}

	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	must(t, err)
	for _, entry := range archive.File {
		downloaded, err := fs.ReadFile(archive, entry.Name)
		must(t, err)
		stored, err := os.ReadFile(filepath.Join(c.State, entry.Name))
		must(t, err)
		if !slices.Equal(downloaded, stored) {
			t.Errorf("%s is not as it was saved", entry.Name)
		}
	}
	if len(archive.File) != 3 {
		t.Errorf("a building with one map has %d files", len(archive.File))
	}
}

func TestABadDraftIsRefusedAndLosesNothing(t *testing.T) {
	t.Parallel()
	r, c := startCommissioning(t)
	r.putDraft(204, 0, twoFloors)
	before := r.checkedDraft()
	many := func(n int, entry string) string { return "[" + strings.Repeat(entry+",", n-1) + entry + "]" }
	onFloor := func(fields string) string { return `{"floors": [{"name": "1", "map": 1, ` + fields + `}]}` }
	for draft, reason := range map[string]string{
		`null`:                                  "give the draft",
		`{"storeys": []}`:                       "unknown field",
		`{"floors": [{"name": "1", "map": 7}]}`: "no map 7",
		`{"floors": [{"name": "", "map": 1}]}`:  "cannot name a floor",
		`{"lifts": [{"name": "a"}]}`:            "give the width",
		`{"floors": [{"name": "g", "map": 1}, {"name": "G", "map": 1}]}`:   "another floor",
		`{"floors": ` + many(101, `{}`) + `}`:                              "at most",
		onFloor(`"rooms": ` + many(5001, `{"name": "a"}`)):                 "at most",
		onFloor(`"rooms": [{"name": "a\nb"}]`):                             "cannot name a room",
		onFloor(`"doors": [{"name": "` + strings.Repeat("x", 65) + `"}]`):  "cannot name a door",
		onFloor(`"docks": [{"at": [1]}]`):                                  "[x, y]",
		onFloor(`"docks": [{"at": [1e300, 0]}]`):                           "[x, y]",
		onFloor(`"lifts": [{"name": "ghost", "at": [12, 4.9], "yaw": 0}]`): "no lift",
	} {
		if answer := r.putDraft(400, 1, draft); !strings.Contains(answer, reason) {
			t.Errorf("%.80s: %s", draft, answer)
		}
	}
	r.putDraft(409, 0, `{}`)
	r.putDraft(413, 1, strings.Repeat(" ", 1<<20)+`{}`)
	r.expect(400, "POST", "/api/commission/maps", `{"floor": 9}`)
	r.expect(400, "POST", "/api/commission/save", `{}`)

	// A folder in the place of the file makes it unwritable, even for root.
	file := filepath.Join(c.State, "commission.json")
	must(t, os.Remove(file))
	must(t, os.Mkdir(file, 0o700))
	r.putDraft(507, 1, `{}`)
	if after := r.checkedDraft(); after.Revision != 1 || string(after.Draft) != string(before.Draft) {
		t.Errorf("revision %d is %s", after.Revision, after.Draft)
	}
}

func TestADraftFromALaterWendIsLeftAsItIs(t *testing.T) {
	c := stack.Config{Nodes: []string{stack.Dashboard}, State: t.TempDir()}
	const later = `{"version": 2, "data": {}}`
	file := filepath.Join(c.State, "commission.json")
	must(t, os.WriteFile(file, []byte(later), 0o600))
	graph := ros.NewLockstep(1)
	_, err := stack.Start(graph, c)
	graph.Close()
	if text, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), "later Wend") || string(text) != later {
		t.Errorf("got %v, and the file has %s", err, text)
	}
}
