//go:build accept

package accept_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/testkit/barn"
)

// The rules of the BARN benchmark. The run's own limit is longer, since BARN's clock starts only when the robot moves.
var barnRules = []string{"--body", "jackal", "--from", "-2.25,3,1.5708", "--to", "-2.25,13", "--within", "1", "--time-limit", "110"}

// barnTally sums up runs by BARN's rules.
type barnTally struct {
	sync.Mutex
	runs, successes, touched int
	score, seconds           float64
}

func (b *barnTally) add(t *testing.T, w barn.World, r run.Report) {
	t.Helper()
	b.Lock()
	defer b.Unlock()
	b.runs++
	if r.Contacts > 0 {
		b.touched++
	}
	if !r.Arrived || r.Contacts > 0 || r.TravelTime > barn.TimeLimit {
		t.Logf("seed %d fails:\n%s", r.Seed, r.Summary())
		return
	}
	score := w.Score(r.TravelTime)
	b.successes++
	b.score += score
	b.seconds += r.TravelTime
	t.Logf("seed %d: %.1f s, score %.3f, least clearance %.3f m, %d recoveries", r.Seed, r.TravelTime, score, r.LeastClearance, r.Recoveries)
}

func (b *barnTally) success() float64 { return float64(b.successes) / float64(b.runs) }

func (b *barnTally) meanScore() float64 { return b.score / float64(b.runs) }

// runBarn runs each world with each seed. Gazebo's runs go one after another, since they keep time.
func runBarn(t *testing.T, worlds []barn.World, seeds []int, parallel bool, flags ...string) *barnTally {
	t.Helper()
	var tally barnTally
	t.Run("world", func(t *testing.T) {
		for _, w := range worlds {
			t.Run(fmt.Sprint(w.Number), func(t *testing.T) {
				if parallel {
					t.Parallel()
				}
				file := w.Write(t)
				for _, seed := range seeds {
					tally.add(t, w, navigate(t, file, seed, slices.Concat(flags, barnRules)...))
				}
			})
		}
	})
	if tally.runs == 0 {
		t.Fatal("no run has ended")
	}
	t.Logf("%d runs: success %.3f, %d with a contact, mean score %.3f, mean time of a success %.1f s",
		tally.runs, tally.success(), tally.touched, tally.meanScore(), tally.seconds/float64(tally.successes))
	return &tally
}

func TestBarn(t *testing.T) {
	tally := runBarn(t, barn.Worlds(t, *data, barn.TestSet), tripSeeds(101, 10), true, "--sensors", "realistic")
	if tally.success() < 0.98 || tally.touched > 0 || tally.meanScore() < 0.45 {
		t.Error("want a success of 0.98, no contact, and a mean score of 0.45")
	}
}

func TestBarnHarsh(t *testing.T) {
	tally := runBarn(t, barn.Worlds(t, *data, barn.TestSet), tripSeeds(101, 10), true, "--sensors", "harsh")
	if tally.success() < 0.95 {
		t.Error("want a success of 0.95")
	}
}

// TestBarnGazebo takes every fifth world of the test set.
func TestBarnGazebo(t *testing.T) {
	tally := runBarn(t, barn.Worlds(t, *data, 5*barn.TestSet), tripSeeds(101, 1), false, "--robot", "gazebo")
	if tally.success() < 0.9 {
		t.Error("want nine in ten to succeed")
	}
}
