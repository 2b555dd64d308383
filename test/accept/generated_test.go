//go:build accept

package accept_test

import (
	"cmp"
	"flag"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wend-robotics/wend/bench"
)

var (
	firstWorld = flag.Int("first", 1, "the seed of the first generated world")
	worlds     = flag.Int("worlds", 500, "how many to run")
)

// cleanGenerated runs a world in which every tenth is an office or a hotel, and every seventh robot starts with little charge.
func cleanGenerated(t *testing.T, seed int) trial {
	kind := cmp.Or(map[int]string{0: "office", 10: "hotel"}[seed%20], "home")
	e := bench.Experiment{
		Job: "clean", Generated: []bench.Generated{{Kind: kind, FirstSeed: seed, Faults: true}}, Sensors: []string{"realistic"}, FirstSeed: &seed,
	}
	if seed%7 == 0 {
		e.Parameters = map[string]any{"battery.level": 0.26}
	}
	return campaign(t, e)[0]
}

func TestGenerated(t *testing.T) {
	var finished atomic.Int32
	t.Run("seed", func(t *testing.T) {
		for seed := *firstWorld; seed < *firstWorld+*worlds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				r := cleanGenerated(t, seed)
				falseDone := strings.HasPrefix(r.Message, "the robot did not get to")
				switch {
				case r.Done() && r.Docked:
					finished.Add(1)
				case r.Falls > 0 || r.LowestBattery <= 0 || r.Outcome == "stalled" || r.Done() || falseDone:
					t.Errorf("seed %d: %s: %s", seed, r.Outcome, r.Message)
				default:
					t.Logf("seed %d: %s: %s", seed, r.Outcome, r.Message)
				}
			})
		}
	})
	t.Logf("%d of %d finish", finished.Load(), *worlds)
	if 100*int(finished.Load()) < 99**worlds {
		t.Error("want 99 %")
	}
}
