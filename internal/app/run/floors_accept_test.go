//go:build accept

package run_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

// storey is a generated floor with stairs. Only the first of a home has its dock.
type storey struct {
	world    string
	hasDock  bool
	cleaned  geom.Path     // where the robot has been on its first visit
	name     string        // that the robot has given it
	searched time.Duration // for how long it did not know its floor on the last visit
}

// visit switches a robot with harsh sensors on at a pose, or on the dock, and has it clean.
func (s *storey) visit(t *testing.T, folder string, seed uint64, at *geom.Pose, order wend_msgs.CleaningOrder) (*run.Run, *run.Result) {
	t.Helper()
	c := stack.Config{World: s.world, State: folder, Options: ros.NodeOptions{Parameters: &ros.Overrides{}}}
	c.Options.Parameters.Set("/**/simulator", "sensors", "harsh")
	if !s.hasDock {
		c.Start = at
	}
	r, err := run.New(c, seed)
	if err != nil {
		t.Fatal(err)
	}
	if s.hasDock && at != nil {
		r.Truth.Carry(*at)
	}
	ros.Subscribe(r.Operator, "floors", ros.LatchedQoS(), func(*wend_msgs.Storeys) { s.searched = r.Operator.Now() })
	goal := wend_msgs.RunMissionGoal{Job: wend_msgs.RunMissionGoalClean, Order: order}
	result := r.ExecuteMission(t.Context(), run.Mission{RunMissionGoal: goal}, nil)
	if !result.Done() || s.searched > time.Minute {
		keepFiles(t, result, fmt.Sprint(seed))
	}
	return r, result
}

// learnStoreys generates the three storeys of a home, and has the robot clean each, knowing only those before it.
func learnStoreys(t *testing.T, folder string, home uint64, random *rand.Rand) (storeys []*storey) {
	t.Helper()
	for i := range uint64(3) {
		files, err := generate.Files(generate.Options{Seed: 3*home + i, Kind: generate.Home, Area: 45, Stairs: true})
		if err != nil {
			t.Fatal(err)
		}
		s := &storey{world: write(t, "world.yaml", string(files["world.yaml"])), hasDock: i == 0, name: fmt.Sprint("floor ", i+1)}
		var at *geom.Pose
		if !s.hasDock {
			probe, err := run.New(stack.Config{World: s.world}, 1)
			if err != nil {
				t.Fatal(err)
			}
			probe.Graph.Close()
			at = &geom.Pose{Point: probe.World.Dock.Ahead(-0.5), Yaw: 2 * math.Pi * random.Float64()}
		}
		r, result := s.visit(t, folder, random.Uint64(), at, wend_msgs.CleaningOrder{})
		if len(r.World.Stairs) == 0 || i > 0 && result.Floor != s.name || !result.Home || result.Coverage < 0.95 {
			t.Fatalf("the first visit to %s, which has %d stairs:\n%s", s.name, len(r.World.Stairs), result.Summary())
		}
		for _, state := range r.Truth.Trace() {
			r.Truth.Carry(state.Pose)
			if state.Vacuum && r.Truth.Clearance(0.1) > 0.04 && !nearStairs(r, state.Pose.Point) {
				s.cleaned = append(s.cleaned, state.Pose.Point)
			}
		}
		storeys = append(storeys, s)
	}
	return storeys
}

// nearStairs reports whether any part of a robot at a place would be over the edge.
func nearStairs(r *run.Run, p geom.Point) bool {
	return world.Near(r.World.Stairs, r.Truth.Params().Radius+0.02, p)
}

// TestAcceptStoreys carries a robot between three storeys 100 times. It is put down anywhere, with the flaws of its sensors
// drawn anew, and cleans a spot somewhere else on that storey.
func TestAcceptStoreys(t *testing.T) {
	first, _ := strconv.ParseUint(os.Getenv("FIRST_SEED"), 10, 64)
	homes, _ := strconv.ParseUint(os.Getenv("SEEDS"), 10, 64)
	for i := range max(homes, 1) {
		home := cmp.Or(first, 101) + i
		t.Run(fmt.Sprint(home), func(t *testing.T) { carryBetweenStoreys(t, home) })
	}
}

func carryBetweenStoreys(t *testing.T, home uint64) {
	const carries, maxAsked = 100, 5
	random := rand.New(rand.NewPCG(home, 0))
	folder := t.TempDir()
	storeys := learnStoreys(t, folder, home, random)
	outcomes := map[string]int{}
	var found []float64
	on := len(storeys) - 1
	for carry := range carries {
		on = (on + 1 + random.IntN(2)) % len(storeys)
		s := storeys[on]
		anywhere := func() geom.Point { return s.cleaned[random.IntN(len(s.cleaned))] }
		at := geom.Pose{Point: anywhere(), Yaw: 2 * math.Pi * random.Float64()}
		before := floorFiles(t, folder)
		_, result := s.visit(t, folder, random.Uint64(), &at, wend_msgs.CleaningOrder{Spots: convert.PointsMsg(geom.Path{anywhere()})})
		outcomes[result.Outcome]++

		asked := result.Outcome == wend_msgs.RunMissionResultLost && strings.Contains(result.Message, "say which floor")
		ended := (result.Done() || result.Outcome == wend_msgs.RunMissionResultIncomplete) && result.Home
		if result.Falls > 0 || !asked && (!ended || result.Floor != s.name || result.PoseError > 0.1) {
			t.Errorf("carry %d, to %.2f on %s:\n%s", carry, at, s.name, result.Summary())
		}
		for _, floor := range changedFloors(before, floorFiles(t, folder)) {
			if floor != on+1 || asked {
				t.Errorf("carry %d, to %s, has changed the files of floor %d", carry, s.name, floor)
			}
		}
		found = append(found, s.searched.Seconds())
	}
	slices.Sort(found)
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		t.Logf("%s: %d", outcome, outcomes[outcome])
	}
	t.Logf("it knew its floor after %.1f s at the median, and %.1f s at most", found[len(found)/2], found[len(found)-1])
	if outcomes[wend_msgs.RunMissionResultLost] > maxAsked {
		t.Errorf("it should have to ask at most %d times", maxAsked)
	}
}

// keepFiles writes a run's files to where the flag -artifacts says.
func keepFiles(t *testing.T, result *run.Result, name string) {
	t.Helper()
	dir := filepath.Join(t.ArtifactDir(), name)
	if err := cmp.Or(os.Mkdir(dir, 0o700), result.Write(dir)); err != nil {
		t.Error(err)
	}
	t.Log(result.Outcome, "in", dir)
}
