//go:build accept

package accept_test

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
)

// firstHarshSeed is beyond those on which the robot was tuned. Each seed is another robot.
const firstHarshSeed = 401

func driving(r run.Report) float64 { return r.SimTime - r.DockedTime }

// cleanWith runs a world with some seeds, from the first on.
func cleanWith(t *testing.T, world, body, sensors string, first, seeds int) []trial {
	t.Helper()
	return campaign(t, bench.Experiment{
		Job: "clean", Worlds: []string{world}, Bodies: []string{body}, Sensors: []string{sensors}, FirstSeed: &first, Seeds: seeds,
	})
}

func logRun(t *testing.T, r trial) {
	t.Helper()
	t.Logf("%s: %s, %.0f m², coverage %.4f, pose error %.3f m, %d contacts, %.0f s, %.0f times real time",
		r.Sensors, r.Outcome, r.Coverable, r.Coverage, r.PoseError, r.Contacts, driving(r.Report), r.Speed())
}

// checkHarsh compares a harsh run with those of realistic sensors.
func checkHarsh(t *testing.T, r trial, realistic []trial) {
	t.Helper()
	logRun(t, r)
	poseError := 0.05
	if r.Coverable > 600 {
		poseError = 0.08
	}
	if !r.Done() || !r.Home || r.Coverage < 0.98 || r.PoseError > poseError || float64(r.Contacts) > r.Coverable/25 {
		t.Errorf("want it home, a coverage of 0.98, a pose error of %g m, and a contact in 25 m² at most:\n%s", poseError, r.Summary())
	}
	usual := 0.0
	for _, baseline := range realistic {
		logRun(t, baseline)
		usual += driving(baseline.Report) / float64(len(realistic))
		if !baseline.Done() {
			t.Errorf("with realistic sensors:\n%s", baseline.Summary())
		}
	}
	expectAtMost(t, "time over that with realistic sensors", driving(r.Report)/usual, 1.3)
}

func TestHarshFlat(t *testing.T) {
	for _, body := range []string{"vacuum", "cleaner", "turtlebot3", "turtlebot4", "roomba"} {
		t.Run(body, func(t *testing.T) {
			first, count := chosenSeeds(firstHarshSeed, 20)
			realistic := cleanWith(t, "flat", body, "realistic", first, min(count, 2))
			each(t, cleanWith(t, "flat", body, "harsh", first, count), func(t *testing.T, r trial) { checkHarsh(t, r, realistic) })
		})
	}
}

func TestHarshPlans(t *testing.T) {
	for i, plan := range furnishedPlans(t) {
		t.Run(filepath.Base(plan), func(t *testing.T) {
			t.Parallel()
			seed := cmp.Or(*firstSeed, firstHarshSeed) + i
			checkHarsh(t, cleanWith(t, plan, "vacuum", "harsh", seed, 1)[0], cleanWith(t, plan, "vacuum", "realistic", seed, 1))
		})
	}
}
