//go:build release

package release

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// report returns the fields of the report that a mission has left in dir.
func report(t *testing.T, dir string) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(read(t, dir, "out/report.json")), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

// expectLinesKept fails for each line that the release printed and this version does not, whatever its spacing and plurals.
func expectLinesKept(t *testing.T, what, before, now string) {
	t.Helper()
	wordEnd := regexp.MustCompile(`s?,?\s+`)
	lines := func(text string) (all []string) {
		for line := range strings.Lines(text) {
			line = wordEnd.ReplaceAllString(line, " ")
			all = append(all, strings.TrimSpace(line))
		}
		return all
	}
	expectKept(t, what, lines(before), lines(now))
}

func TestAStateFolderOpensWhole(t *testing.T) {
	dir := t.TempDir()
	clean := []string{"clean", "--world", "hazards", "--sensors", "realistic", "--state", "home"}
	run(t, dir, released.wend, clean...)
	run(t, dir, released.wend, "rooms", "home", "--rename", "1=kitchen")
	run(t, dir, released.wend, "state", "home", "--no-mop", "doormat=1,1,1.5,1.5")
	first := report(t, dir)
	state := run(t, dir, released.wend, "state", "home")
	rooms := run(t, dir, released.wend, "rooms", "home")
	for _, stored := range []string{"kitchen", "doormat", "cliff"} {
		if !strings.Contains(state+rooms, stored) {
			t.Fatalf("the release did not store %q:\n%s%s", stored, state, rooms)
		}
	}
	expectLinesKept(t, "wend state", state, run(t, dir, current.wend, "state", "home"))
	expectLinesKept(t, "wend rooms", rooms, run(t, dir, current.wend, "rooms", "home"))

	run(t, dir, current.wend, append(clean, "--rooms", "kitchen")...)
	second := report(t, dir)
	if second["docked"] != true || second["snags"] != 0.0 || second["pose_error_m"].(float64) > 0.05 {
		t.Errorf("on the stored map, with the stored hazards and dock: %v", second)
	}
	expectKept(t, "report.json", slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(second)))
	state = run(t, dir, current.wend, "state", "home")
	if !strings.Contains(state, "2 runs") || !strings.Contains(state, "doormat") {
		t.Errorf("the second run should add to what was stored:\n%s", state)
	}
}

func TestAnUnfinishedOrderIsResumed(t *testing.T) {
	dir := t.TempDir()
	clean := []string{"clean", "--state", "home"}
	killed := command(dir, released.wend, clean...)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	awaitSaves(t, filepath.Join(dir, "home/progress.json"), 25)
	if killed.Process.Kill() != nil || killed.Wait() == nil {
		t.Fatal("the release finished before it could be killed")
	}
	if !strings.Contains(read(t, dir, "home/mission.json"), "unfinished") {
		t.Fatal("the release stored no unfinished order")
	}
	run(t, dir, current.wend, clean...)
	resumed := report(t, dir)["distance_m"].(float64)
	run(t, dir, current.wend, "clean")
	if whole := report(t, dir)["distance_m"].(float64); resumed >= whole {
		t.Errorf("it drove %.0f m to finish, and %.0f m to do it all", resumed, whole)
	}
}

// awaitSaves returns once it has seen a file in that many different states.
func awaitSaves(t *testing.T, path string, count int) {
	t.Helper()
	seen := map[string]bool{}
	for deadline := time.Now().Add(time.Minute); len(seen) < count; time.Sleep(20 * time.Millisecond) {
		if text, err := os.ReadFile(path); err == nil {
			seen[string(text)] = true
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s was saved only %d times", path, len(seen))
		}
	}
}

func TestADeliveryQueueOpensWhole(t *testing.T) {
	dir := t.TempDir()
	begun := run(t, dir, released.courier, "home", "90", "101", "204", "103")
	delivered := strings.Count(begun, "delivered")
	if delivered == 0 || delivered == 3 {
		t.Fatalf("the release should stop in the middle of its round:\n%s", begun)
	}
	ended := run(t, dir, current.courier, "home", "600")
	const order = `^(\S+ \S+) `
	expectKept(t, "the delivered orders", matches(order, begun), matches(order+"delivered$", ended))
}

func TestWorldAndBuildingFilesOpen(t *testing.T) {
	for _, path := range slices.Concat(files(t, "worlds/*.yaml"), files(t, "worlds/buildings/*.yaml")) {
		dir := t.TempDir()
		before := run(t, dir, released.wend, "world", "check", path)
		expectLinesKept(t, path, before, run(t, dir, current.wend, "world", "check", path))
	}
}
