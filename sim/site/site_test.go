package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/worlds"
)

func TestTheBuiltInBuildings(t *testing.T) {
	for name, want := range map[string][3]int{"hotel": {2, 12, 1}, "Grand_Hotel": {10, 200, 2}} {
		if s, err := site.Load(name, 0.25); err != nil || [3]int{len(s.Floors), len(s.Rooms), len(s.Lifts)} != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	hotel, _ := worlds.Files.ReadFile("buildings/hotel.yaml")
	for want, edit := range map[string][2]string{
		`only building files that say "version: 1"`: {"version: 1", "version: 2"},
		`name: "1" is empty or taken`:               {"name: 2", "name: 1"},
		`room "101": give each`:                     {"room_prefix: 2", "room_prefix: 1"},
		"floor 2: ":                                 {"hotel_upstairs", "upstairs.png"},
		"no floor has a dock":                       {"dock:", "#"},
		`lift main: there is no floor "3"`:          {"[1, 2]", "[1, 3]"},
		"floors: name at least two":                 {"[1, 2]", "[1, 1]"},
		"the door must be 0.65 m wide":              {"door_width: 1.1", "door_width: 0.6"},
		"cabin, door_width: give metres":            {"[1.8, 1.7]", "[180, 170]"},
		"people[0]: put both ends on free floor":    {"[1.5, 2]", "[3, 2]"},
		"faults[0]: name one of the lifts":          {"lifts:", "faults: [{time: 1, lift: main, kind: smoke}]\nlifts:"},
		`absent: there is no room "1"`:              {"lifts:", "absent: [1]\nlifts:"},
		`did you mean "lifts"`:                      {"lifts:", "lift:"},
	} {
		path := filepath.Join(t.TempDir(), "b.yaml")
		if err := os.WriteFile(path, []byte(strings.Replace(string(hotel), edit[0], edit[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := site.Load(path, 0.25); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
