//go:build accept

package accept_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
)

// navigate runs a trip, and returns its report even if the trip has failed.
func navigate(t *testing.T, world string, seed int, flags ...string) (r run.Report) {
	t.Helper()
	out := t.TempDir()
	args := append([]string{"navigate", "--world", world, "--seed", strconv.Itoa(seed), "--out", out}, flags...)
	printed, runErr := exec.CommandContext(t.Context(), *wend, args...).CombinedOutput()
	text, err := os.ReadFile(filepath.Join(out, "report.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		t.Fatalf("%v; %v\n%s", runErr, err, printed)
	}
	return r
}

func TestCrossings(t *testing.T) {
	ways := []bench.Trip{
		{From: &[3]float64{1, 5, 0}, To: []float64{19, 5}, TimeLimit: 200},
		{From: &[3]float64{19, 5, 3.1416}, To: []float64{1, 5}, TimeLimit: 200},
	}
	first, seeds := chosenSeeds(301, 200)
	among, alone := make([]run.Report, seeds), make([]run.Report, seeds)
	ran := t.Run("seed", func(t *testing.T) {
		for i := range seeds {
			seed := first + i
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				pair := campaign(t, bench.Experiment{
					Job: "navigate", Worlds: []string{"hall"}, Trips: ways[seed%2:][:1], Bodies: []string{"courier"},
					Sensors: []string{"realistic"}, Sweep: map[string][]any{"people": {true, false}}, FirstSeed: &seed,
				})
				among[i], alone[i] = pair[0].Report, pair[1].Report
			})
		}
	})
	if !ran {
		return
	}
	var timeAmong, timeAlone, worst float64
	var movedInto, walkedInto int
	for i, r := range among {
		if r.Trip == nil { // The flag -run has left this seed out.
			continue
		}
		if !r.Done() || !alone[i].Done() || r.MovedIntoWalkers+r.Contacts > 0 {
			t.Errorf("seed %d:\n%salone, %s", r.Seed, r.Summary(), alone[i].Summary())
		}
		timeAmong += r.TravelTime
		timeAlone += alone[i].TravelTime
		worst = max(worst, r.TravelTime/alone[i].TravelTime)
		movedInto += r.MovedIntoWalkers
		walkedInto += r.WalkedInto
	}
	n := float64(seeds)
	t.Logf("%d crossings: moved into %d walkers, walked into by %d; mean %.1f s, alone %.1f s; the worst took %.2f times as long as alone",
		seeds, movedInto, walkedInto, timeAmong/n, timeAlone/n, worst)
	expectAtMost(t, "mean time over that alone", timeAmong/timeAlone, 1.4)
}
