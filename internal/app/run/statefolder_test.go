package run_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/app/statefolder"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

func startIn(t *testing.T, c stack.Config, seed uint64) *run.Run {
	t.Helper()
	r, err := run.New(c, seed)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Graph.Close)
	return r
}

func copyFolder(t *testing.T, from string) string {
	t.Helper()
	to := t.TempDir()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return to
}

func readFolder(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(text)
	}
	return files
}

func TestASecondRunKnowsTheFloorAndNoticesWhatHasMoved(t *testing.T) {
	for _, sensors := range []string{"ideal", "realistic"} {
		t.Run(sensors, func(t *testing.T) {
			t.Parallel()
			c := stack.Config{State: t.TempDir()}
			parameters := impatient + "\nsimulator: {ros__parameters: {sensors: " + sensors + "}}"
			expect(t, clean(t, startWith(t, twoRooms+"furniture: [{at: [4.6, 1], size: [0.8, 0.8]}]", parameters, c, 1)), "done", true, 0.98)
			r := startWith(t, twoRooms+"furniture: [{at: [1.9, 1], size: [0.8, 0.8]}]", parameters, c, 2)
			began := false
			result := r.ExecuteMission(t.Context(), cleaning(wend_msgs.CleaningOrder{Strategy: "lanes"}), func(s wend_msgs.MissionStatus) {
				began = began || s.State == "cleaning"
				if s.State == "exploring" && !began {
					t.Error("explored again")
				}
			})
			expect(t, result, "done", true, 0.98)
			m, err := statefolder.OpenExisting(c.State)
			if err != nil {
				t.Fatal(err)
			}
			defer m.Close()
			oldPlaceFree := m.Floor.At(geom.Point{X: 4.6, Y: 1}, grid.Unknown) == grid.Free
			newPlaceFree := m.Floor.At(geom.Point{X: 1.52, Y: 1}, grid.Free) == grid.Free
			if !oldPlaceFree || newPlaceFree || len(m.Runs) != 2 || len(m.Rooms.Rooms) != 2 {
				t.Errorf("the box has not moved on the map, or there are %d runs and %d rooms", len(m.Runs), len(m.Rooms.Rooms))
			}
		})
	}
}

// killAndResume copies the state folder once a share of the flat is clean, as a crash would leave it, and resumes from that.
func killAndResume(t *testing.T, share float32, sensors string, seed uint64) {
	t.Helper()
	c := stack.Config{World: "flat", State: t.TempDir()}
	c.Options.Parameters = &ros.Overrides{}
	c.Options.Parameters.Set("/**/simulator", "sensors", sensors)
	first := startIn(t, c, seed)
	next := c
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	before := first.Execute(ctx, "clean", func(s wend_msgs.MissionStatus) {
		if s.CleanedM2 > 47*share {
			next.State = copyFolder(t, c.State)
			kill()
		}
	})
	second := startIn(t, next, seed)
	second.Truth.Carry(first.Truth.State().Pose)
	after := clean(t, second)
	neverSwept := before.Score.Coverable.Clone()
	again := before.Score.Swept.Clone()
	grid.Keep(neverSwept, before.Score.Swept, false)
	grid.Keep(neverSwept, after.Score.Swept, false)
	grid.Keep(again, after.Score.Coverable, true) // Keep what the resumed run set out to clean.
	missed := neverSwept.Area(neverSwept.Count(true)) / before.Coverable
	repeated := again.Area(again.Count(true)) / before.Coverable
	overlap := before.Score.Swept.Clone()
	grid.Keep(overlap, after.Score.Swept, true)
	t.Logf("%.2f %% missed, %.2f %% taken for dirty, %.2f %% passed again",
		100*missed, 100*repeated, 100*overlap.Area(overlap.Count(true))/before.Coverable)
	if !after.Done() || !after.Docked || missed > 0.01 || repeated > 0.02 {
		t.Error(after.Summary())
	}
}

func TestResumesAfterBeingKilled(t *testing.T) {
	for sensors, share := range map[string]float32{"ideal": 0.3, "realistic": 0.6} {
		t.Run(sensors, func(t *testing.T) {
			t.Parallel()
			killAndResume(t, share, sensors, 1)
		})
	}
}

func TestAStateFolderOfVersionOne(t *testing.T) {
	t.Parallel()
	folder := copyFolder(t, "testdata/state-v1")
	m, err := statefolder.OpenExisting(folder)
	if err != nil {
		t.Fatal(err)
	}
	m.Close()
	got := fmt.Sprintf("%.0f m², %s, %s, %s, %d",
		m.Floor.Area(m.Floor.Count(grid.Free)), m.Rooms.Rooms[1].Name, m.Zones[0].Name, m.Hazards[0].Kind, len(m.Runs))
	if want := "18 m², kitchen, bowl, cable, 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	c := stack.Config{World: "testdata/home.yaml", State: folder, Options: ros.NodeOptions{Parameters: &ros.Overrides{}}}
	c.Options.Parameters.Set("/**/simulator", "sensors", "realistic")
	r := cleanAs(t, startIn(t, c, 1), wend_msgs.CleaningOrder{Mode: "both"})
	if !r.Done() || r.Snags > 0 || !strings.Contains(strings.Join(r.Warnings, ""), "no true record") {
		t.Errorf("the run that was broken off should go on:\n%s", r.Summary())
	}
}

func TestADamagedFileIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for name, text := range readFolder(t, "testdata/state-v1") {
		for damage, want := range map[string]string{
			text[:len(text)/2]: "is damaged", "": "is damaged", `{"version": 1, "data": 7}`: "is damaged", "{}": "is damaged",
			strings.Replace(text, `"version": 1`, `"version": 99`, 1): "from a later Wend",
		} {
			folder := copyFolder(t, "testdata/state-v1")
			if err := os.WriteFile(filepath.Join(folder, name), []byte(damage), 0o600); err != nil {
				t.Fatal(err)
			}
			before := readFolder(t, folder)
			_, err := run.New(stack.Config{World: "testdata/home.yaml", State: folder}, 1)
			if err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s as %.30q: got %v", name, damage, err)
			}
			if !maps.Equal(before, readFolder(t, folder)) {
				t.Errorf("%s as %.30q: the folder has changed", name, damage)
			}
		}
	}
}

func TestARoomThatWasOpenLastTime(t *testing.T) {
	t.Parallel()
	c := stack.Config{State: t.TempDir()}
	expect(t, clean(t, startWith(t, twoRooms, "{}", c, 1)), "done", true, 0.98)
	r := clean(t, startWith(t, twoRooms+"furniture: ["+door+"]", impatient, c, 1))
	if r.Outcome != "incomplete" || !r.Docked {
		t.Error(r.Summary())
	}
	expect(t, clean(t, startWith(t, twoRooms, "{}", c, 1)), "done", true, 0.98)
}
