//go:build accept

package accept_test

import (
	"fmt"
	"testing"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/testkit/barn"
)

// The rules of the BARN benchmark. The run's own limit is longer, since BARN's clock starts only when the robot moves.
var barnTrip = bench.Trip{From: &[3]float64{-2.25, 3, 1.5708}, To: []float64{-2.25, 13}, Within: 1, TimeLimit: 110}

// barnTally sums up runs by BARN's rules.
type barnTally struct {
	runs, successes, touched int
	score, seconds           float64
}

func (b *barnTally) add(t *testing.T, w barn.World, r run.Report) {
	t.Helper()
	b.runs++
	if r.Contacts > 0 {
		b.touched++
	}
	if !r.Arrived || r.Contacts > 0 || r.TravelTime > barn.TimeLimit {
		t.Logf("world %d, seed %d fails:\n%s", w.Number, r.Seed, r.Summary())
		return
	}
	score := w.Score(r.TravelTime)
	b.successes++
	b.score += score
	b.seconds += r.TravelTime
	t.Logf("world %d, seed %d: %.1f s, score %.3f, least clearance %.3f m, %d recoveries",
		w.Number, r.Seed, r.TravelTime, score, r.LeastClearance, r.Recoveries)
}

func (b *barnTally) success() float64 { return float64(b.successes) / float64(b.runs) }

func (b *barnTally) meanScore() float64 { return b.score / float64(b.runs) }

// runBarn runs each world of the test set with each seed.
func runBarn(t *testing.T, sensors string) *barnTally {
	t.Helper()
	worlds := barn.Worlds(t, *data, barn.TestSet)
	first, seeds := chosenSeeds(101, 10)
	e := bench.Experiment{
		Job: "navigate", Bodies: []string{"jackal"}, Sensors: []string{sensors}, Trips: []bench.Trip{barnTrip}, FirstSeed: &first, Seeds: seeds,
	}
	for _, w := range worlds {
		e.Worlds = append(e.Worlds, w.Write(t))
	}
	var tally barnTally
	for i, r := range campaign(t, e) {
		tally.add(t, worlds[i/seeds], r.Report)
	}
	return tally.log(t)
}

func (b *barnTally) log(t *testing.T) *barnTally {
	t.Helper()
	t.Logf("%d runs: success %.3f, %d with a contact, mean score %.3f, mean time of a success %.1f s",
		b.runs, b.success(), b.touched, b.meanScore(), b.seconds/float64(b.successes))
	return b
}

func TestBarn(t *testing.T) {
	tally := runBarn(t, "realistic")
	if tally.success() < 0.98 || tally.touched > 0 || tally.meanScore() < 0.45 {
		t.Error("want a success of 0.98, no contact, and a mean score of 0.45")
	}
}

func TestBarnHarsh(t *testing.T) {
	tally := runBarn(t, "harsh")
	if tally.success() < 0.95 {
		t.Error("want a success of 0.95")
	}
}

// TestBarnGazebo takes every fifth world of the test set. Its runs go one after another, since they keep time.
func TestBarnGazebo(t *testing.T) {
	var tally barnTally
	first, seeds := chosenSeeds(101, 1)
	from, to := barnTrip.From, barnTrip.To
	for _, w := range barn.Worlds(t, *data, 5*barn.TestSet) {
		for seed := first; seed < first+seeds; seed++ {
			tally.add(t, w, navigate(t, w.Write(t), seed, "--robot=gazebo", "--body=jackal",
				fmt.Sprintf("--from=%g,%g,%g", from[0], from[1], from[2]), fmt.Sprintf("--to=%g,%g", to[0], to[1]),
				fmt.Sprint("--within=", barnTrip.Within), fmt.Sprint("--time-limit=", barnTrip.TimeLimit)))
		}
	}
	if tally.log(t).success() < 0.9 {
		t.Error("want nine in ten to succeed")
	}
}
