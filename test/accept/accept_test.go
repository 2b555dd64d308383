//go:build accept

// Package accept_test holds the criteria that take many seeds or public data.
// They run the built program; see "make accept".
package accept_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
)

var (
	wend   = flag.String("wend", "", "the program")
	data   = flag.String("data", "", "a folder with carmen/, floorplans/, movingai/ and maps/")
	scorer = flag.String("scorer", "", "a program that scores PLAN.png TRACE.csv independently, as JSON")
)

// usage is the wall time and the peak memory of a program.
type usage struct{ seconds, megabytes float64 }

func execute(t testing.TB, program string, args ...string) ([]byte, usage) {
	t.Helper()
	// A child's peak of memory starts at its parent's, so that is lowered first.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	began := time.Now()
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, out, &stderr)
	}
	return out, usage{time.Since(began).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// readFile unpacks a file that is gzipped.
func readFile(t testing.TB, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil && filepath.Ext(path) == ".gz" {
		var reader io.Reader
		reader, err = gzip.NewReader(bytes.NewReader(text))
		if err == nil {
			text, err = io.ReadAll(reader)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func find(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(*data, pattern))
	if *data == "" || len(paths) == 0 {
		t.Fatalf("no %s in DATA=%s", pattern, *data)
	}
	return paths
}

// simulate runs a job that must end done, and returns the report and its folder.
func simulate(t testing.TB, job, world string, seed int, flags ...string) (r run.Report, out string, used usage) {
	t.Helper()
	return simulateWith(t, *wend, job, world, seed, flags...)
}

func simulateWith(t testing.TB, program, job, world string, seed int, flags ...string) (r run.Report, out string, used usage) {
	t.Helper()
	out = t.TempDir()
	_, used = execute(t, program, append([]string{job, "--world", world, "--seed", strconv.Itoa(seed), "--out", out}, flags...)...)
	if err := json.Unmarshal(readFile(t, filepath.Join(out, "report.json")), &r); err != nil {
		t.Fatal(err)
	}
	return r, out, used
}

// mission runs a job with ideal sensors, and checks it.
func mission(t *testing.T, job, world string, flags ...string) run.Report {
	t.Helper()
	r, out, _ := simulate(t, job, world, 1, flags...)
	return checkMission(t, r, out)
}

// checkMission wants a run with ideal sensors to end docked, and with the floor mapped.
func checkMission(t *testing.T, r run.Report, out string) run.Report {
	t.Helper()
	if !r.Done() || !r.Docked || r.Mapped < 0.98 || r.DeepestContact > 0.015 {
		t.Errorf("%+v", r)
	}
	if r.Cleaning == nil {
		return r
	}
	t.Logf("%.0f m², coverage %.4f, tight %.4f, path ratio %.3f, %.0f s, %d recharges, %d contacts, %.0f times real time",
		r.Coverable, r.Coverage, r.CoverageTight, r.PathRatio, r.SimTime-r.DockedTime, r.Recharges, r.Contacts, r.Speed())
	if r.Coverage < 0.98 {
		t.Error("coverage is below 0.98")
	}
	// A scorer takes a picture with its origin at the lower left, which a map need not have.
	if *scorer != "" && filepath.Ext(r.World) != ".yaml" {
		crossCheck(t, r, out)
	}
	return r
}

func crossCheck(t *testing.T, r run.Report, out string) {
	t.Helper()
	var theirs map[string]float64
	text, _ := execute(t, *scorer, filepath.Join(out, "plan.png"), filepath.Join(out, "trace.csv"))
	if err := json.Unmarshal(text, &theirs); err != nil {
		t.Fatal(err)
	}
	for name, ours := range map[string]float64{
		"coverage": r.Coverage, "coverage_tight": r.CoverageTight, "path_ratio": r.PathRatio, "distance_m": r.Distance,
	} {
		if !(math.Abs(ours/theirs[name]-1) <= 0.01) {
			t.Errorf("%s: ours is %g, the scorer's %g", name, ours, theirs[name])
		}
	}
	if theirs["deepest_contact_m"] > 0.015 {
		t.Errorf("the scorer finds a contact %g m deep", theirs["deepest_contact_m"])
	}
}

func TestFlat(t *testing.T) {
	runs := campaign(t, bench.Experiment{Job: "clean", Worlds: []string{"flat"}, FirstSeed: new(201), Seeds: 20})
	expectShortWay(t, runs, 1.6)
}

func TestExplore(t *testing.T) {
	each(t, campaign(t, bench.Experiment{Job: "explore", Worlds: furnishedPlans(t)}), func(t *testing.T, r trial) {
		t.Logf("mapped %.4f", checkMission(t, r.Report, r.folder).Mapped)
	})
}

func TestMaps(t *testing.T) {
	for _, world := range append(find(t, "maps/*/*.yaml"), find(t, "maps/*/*/*.yaml")...) {
		if !bytes.Contains(readFile(t, world), []byte("image:")) {
			continue
		}
		t.Run(filepath.Base(filepath.Dir(world))+"_"+filepath.Base(world), func(t *testing.T) {
			t.Parallel()
			text, _ := execute(t, *wend, "world", "check", world)
			if bytes.Contains(text, []byte("  dock ")) {
				mission(t, "clean", world)
			}
		})
	}
}

func publishedLengths(t *testing.T, path string) (lengths []float64) {
	t.Helper()
	for line := range strings.Lines(string(readFile(t, path))) {
		if fields := strings.Fields(line); len(fields) == 9 {
			length, _ := strconv.ParseFloat(fields[8], 64)
			lengths = append(lengths, length)
		}
	}
	return lengths
}

func TestSearch(t *testing.T) {
	queries := 0
	for _, scenario := range find(t, "movingai/*.map.scen.gz") {
		t.Run(filepath.Base(scenario), func(t *testing.T) {
			want := publishedLengths(t, scenario)
			text, _ := execute(t, *wend, "plan", "--map", strings.TrimSuffix(scenario, ".scen.gz")+".gz", "--scen", scenario)
			got := strings.Fields(string(text))
			if len(got) != len(want) || len(want) == 0 {
				t.Fatalf("%d answers to %d queries", len(got), len(want))
			}
			for i := range want {
				// Many published lengths have only six digits.
				length, err := strconv.ParseFloat(got[i], 64)
				if err != nil || math.Abs(length-want[i]) > 1e-5*want[i] {
					t.Fatalf("query %d: got %s, want %g", i+1, got[i], want[i])
				}
			}
			queries += len(want)
		})
	}
	t.Logf("%d queries", queries)
}
