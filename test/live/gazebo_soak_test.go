//go:build accept && gazebo && (dds || rclgo)

package live

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// numberFrom returns the number in an environment variable, or else the usual one.
func numberFrom(t *testing.T, variable string, usual int) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), "0"))
	if err != nil || n < 0 {
		t.Fatalf("%s: want a whole number", variable)
	}
	return cmp.Or(n, usual)
}

// A hang counts even if a restart saves the mission.
func TestAcceptSoak(t *testing.T) {
	first := numberFrom(t, "FIRST_SEED", 1)
	for i := range numberFrom(t, "SEEDS", 30) {
		seed := fmt.Sprint(first + i)
		t.Run(seed, func(t *testing.T) {
			out := t.TempDir()
			began := time.Now()
			p := spawn(t, wend, "clean", "--robot", "gazebo", "--world", "flat", "--seed", seed, "--out", out)
			p.wait(time.Hour)
			report := expectClean(t, out)
			hangs := strings.Count(p.output(), "it hangs")
			t.Logf("seed %s: %s, coverage %.4f, %d hangs, in %v of wall time and %v of CPU time", seed, report.Outcome, report.Coverage,
				hangs, time.Since(began).Round(time.Second), (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Round(time.Second))
			if hangs > 0 {
				t.Error("want no hang")
			}
		})
	}
}
