//go:build accept

package accept_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

// hardBody is a built-in body that has a lidar.
type hardBody struct {
	name, job string
	inradius  float64 // m
	// An owner fences off the hazards that the robot cannot sense.
	missesStairs, missesLow bool
	parks                   bool // it has no dock
	isBulky                 bool // it may not fit where a generated world has the robot put down
}

var hardBodies = []hardBody{
	{name: "vacuum", job: "clean", inradius: 0.165},
	{name: "cleaner", job: "clean", inradius: 0.2},
	{name: "roomba", job: "clean", inradius: 0.174},
	{name: "turtlebot4", job: "clean", inradius: 0.171},
	{name: "turtlebot3", job: "clean", inradius: 0.125, missesStairs: true, missesLow: true, parks: true},
	{name: "courier", job: "explore", inradius: 0.25, missesStairs: true},
	{name: "jackal", job: "explore", inradius: 0.216, missesStairs: true, missesLow: true, parks: true, isBulky: true},
}

// hardMission is all that a seed decides.
type hardMission struct {
	body    hardBody
	args    []string
	keepOut []geom.Polygon
}

func newHardMission(t *testing.T, seed int, dir string) hardMission {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	options := generate.Options{Seed: uint64(seed), Kind: generate.Home, Area: 15 + 10*random.Float64(), Faults: true}
	if random.IntN(20) == 0 {
		options.Area = 0
	}
	files, err := generate.Files(options)
	if err != nil {
		t.Fatal(err)
	}
	m := hardMission{body: hardBodies[seed%len(hardBodies)]}
	text := files["world.yaml"]
	if m.body.isBulky {
		text = regexp.MustCompile(`.*carry:.*\n`).ReplaceAll(text, nil)
	}
	if random.IntN(2) == 0 {
		text = append(text, "walkers:\n  - {kind: pet, walks: [10, 60], rests: [20, 300], lies_flat: 0.5}\n"...)
	}
	path := filepath.Join(dir, "world.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}

	m.args = []string{m.body.job, "--world", path, "--body", m.body.name, "--sensors", "harsh", "--seed", fmt.Sprint(seed), "--out", dir}
	if random.IntN(7) == 0 && !m.body.parks {
		m.args = append(m.args, "-p", "battery.level:=0.22")
	}
	w, err := world.Load(path, world.Options{Radius: m.body.inradius})
	if err != nil {
		t.Fatal(err)
	}
	if m.body.parks {
		// A lidar that is blind to the rear would not let the robot back away from the wall.
		start := w.Dock.Ahead(-0.15)
		m.args = append(m.args, fmt.Sprintf("--dock=%.3f,%.3f,%.3f", start.X, start.Y, geom.Wrap(w.Dock.Yaw+math.Pi)))
	}
	m.addZones(w, random)
	return m
}

func (m *hardMission) addZones(w *world.World, random *rand.Rand) {
	const (
		margin     = 0.1 // m around a hazard
		dockRadius = 1.6 // m around the dock, where a carried robot is put down
	)
	var unsensed []world.Shape
	if m.body.missesStairs {
		unsensed = w.Stairs
	}
	if m.body.missesLow {
		unsensed = slices.Concat(unsensed, w.Low, w.Cables)
	}
	for _, hazard := range unsensed {
		m.addZone(hazard.Outline(), margin)
	}
	corner := w.Solid.Corner()
	bowl := geom.Point{X: corner.X * random.Float64(), Y: corner.Y * random.Float64()}
	if random.IntN(2) == 0 && bowl.Dist(w.Dock.Point) > dockRadius {
		m.addZone(geom.Path{bowl}, 0.3)
	}
}

func (m *hardMission) addZone(around geom.Path, margin float64) {
	low, high := around.Bounds()
	low, high = low.Sub(geom.Point{X: margin, Y: margin}), high.Add(geom.Point{X: margin, Y: margin})
	m.keepOut = append(m.keepOut, geom.Polygon{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}})
	m.args = append(m.args, fmt.Sprintf("--keep-out=%.3f,%.3f,%.3f,%.3f", low.X, low.Y, high.X, high.Y))
}

// deepestEntry returns how far the body has been in a keep-out zone, in metres.
func (m *hardMission) deepestEntry(t *testing.T, trace string) (depth float64) {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(readFile(t, trace))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	column := func(row []string, name string) float64 {
		value, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	for _, row := range rows[1:] {
		for _, zone := range m.keepOut {
			depth = math.Max(depth, m.body.inradius-zone.Distance(geom.Point{X: column(row, "x"), Y: column(row, "y")}))
		}
	}
	return depth
}

// runHardMission fails on what must never happen, and reports whether the robot has finished.
func runHardMission(t *testing.T, seed int) (finished bool) {
	// The robot knows its pose no better than this, in metres.
	const maxEntry = 0.03
	// A mission takes some seconds. One that is killed leaves no report, and so fails.
	const hangsAfter = 5 * time.Minute
	dir := filepath.Join(*results, fmt.Sprint("hard-", seed))
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	m := newHardMission(t, seed, dir)
	ctx, cancel := context.WithTimeout(t.Context(), hangsAfter)
	defer cancel()
	// The exit status only repeats the report's outcome.
	said, _ := exec.CommandContext(ctx, *wend, m.args...).CombinedOutput()
	if bytes.Contains(said, []byte("would fence the dock in")) {
		// The zone that was drawn last has shut the dock's room, so the owner does without it.
		m.args, m.keepOut = m.args[:len(m.args)-1], m.keepOut[:len(m.keepOut)-1]
		said, _ = exec.CommandContext(ctx, *wend, m.args...).CombinedOutput()
	}
	if bytes.Contains(said, []byte("the robot cannot back off it")) && m.body.isBulky {
		t.Skipf("the body does not fit where this home has it start: %s", said)
	}
	var r run.Report
	text, _ := os.ReadFile(filepath.Join(dir, "report.json"))
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatalf("wend %s\n%s", strings.Join(m.args, " "), said)
	}
	entry := m.deepestEntry(t, filepath.Join(dir, "trace.csv"))
	finished = r.Done() && r.Home
	falseDone := r.Done() && !r.Home || strings.HasPrefix(r.Message, "the robot did not get to")
	account := fmt.Sprintf("%s: %s; %.2f m into a zone\nwend %s", r.Outcome, r.Message, entry, strings.Join(m.args, " "))
	switch {
	case r.Falls > 0 || r.LowestBattery <= 0 || r.Outcome == "stalled" || falseDone || entry > maxEntry:
		t.Error(account)
	case !finished:
		t.Log(account)
	default:
		_ = os.RemoveAll(dir) // Only the runs that need a look are kept.
	}
	return finished
}

// TestHard runs generated homes, most of them small, with harsh sensors, faults, pets, zones and each body that has a lidar.
func TestHard(t *testing.T) {
	first, count := chosenSeeds(900_001, 1000)
	var ran, finished atomic.Int32
	t.Run("seed", func(t *testing.T) {
		for seed := first; seed < first+count; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				defer func() {
					if !t.Skipped() {
						ran.Add(1)
					}
				}()
				if runHardMission(t, seed) {
					finished.Add(1)
				}
			})
		}
	})
	t.Logf("%d of %d finish", finished.Load(), ran.Load())
	expectAtMost(t, "share that does not finish", 1-float64(finished.Load())/float64(ran.Load()), 0.005)
}
