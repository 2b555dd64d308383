//go:build accept

package accept_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"testing"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
)

var (
	results   = flag.String("results", "", "a folder that keeps the campaigns' runs and tables, so that a part goes on after an interruption")
	firstSeed = flag.Int("first-seed", 0, "of the parts that navigate, and HarshFlat; with 0, one beyond those on which the robot was tuned")
	seedCount = flag.Int("seeds", 0, "how many seeds those parts run; with 0, as many as each part's criterion names")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *results == "" {
		dir, err := os.MkdirTemp("", "wend-accept")
		if err != nil {
			panic(err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		*results = dir
	}
	m.Run()
}

// chosenSeeds returns the seeds that a part's criterion names, unless a flag says otherwise.
func chosenSeeds(usualFirst, usualCount int) (first, count int) {
	return cmp.Or(*firstSeed, usualFirst), cmp.Or(*seedCount, usualCount)
}

// trial is one run of a campaign.
type trial struct {
	run.Report
	name, folder string
}

// campaign runs an experiment, of which no run may crash.
func campaign(t *testing.T, e bench.Experiment) (trials []trial) {
	t.Helper()
	e.Timeout = 4 * 3600
	name := fnv.New32a()
	if err := json.NewEncoder(name).Encode(e); err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(*results, fmt.Sprintf("%s-%08x", e.Job, name.Sum32()))
	runs, err := bench.Run(t.Context(), e, bench.Options{Out: out, AllFiles: *scorer != ""})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range runs {
		if r.Metrics == nil {
			t.Fatalf("%s: %s: %s", r.Command, r.Outcome, r.Message)
		}
		one := trial{name: fmt.Sprintf("%s,%d", filepath.Base(r.World), r.Seed), folder: r.Folder}
		if err := json.Unmarshal(readFile(t, filepath.Join(r.Folder, "report.json")), &one.Report); err != nil {
			t.Fatal(err)
		}
		trials = append(trials, one)
	}
	return trials
}

func each(t *testing.T, trials []trial, check func(*testing.T, trial)) {
	t.Helper()
	for _, r := range trials {
		t.Run(r.name, func(t *testing.T) { check(t, r) })
	}
}
