//go:build accept

package accept_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/format/carmen"
	"github.com/wend-robotics/wend/nav/geom"
)

// stamp is a time in milliseconds, since logs and relations round it differently.
func stamp(seconds float64) int64 { return int64(math.Round(1000 * seconds)) }

// relationErrors scores a trajectory as Kümmerle et al. (2009) do: the means of metres and degrees.
func relationErrors(t *testing.T, poses map[int64]geom.Pose, relations string) (metres, degrees, count float64) {
	t.Helper()
	for line := range strings.Lines(string(readFile(t, relations))) {
		var t1, t2, unused float64
		var want geom.Pose
		_, err := fmt.Sscan(line, &t1, &t2, &want.X, &want.Y, &unused, &unused, &unused, &want.Yaw)
		from, hasFrom := poses[stamp(t1)]
		to, hasTo := poses[stamp(t2)]
		if err == nil && hasFrom && hasTo {
			off := want.To(from.To(to))
			metres += off.Len()
			degrees += math.Abs(off.Yaw) * 180 / math.Pi
			count++
		}
	}
	return metres / count, degrees / count, count
}

// trajectoryOf maps a log or a bag, and returns the poses by their stamps.
func trajectoryOf(t *testing.T, path string) (poses map[int64]geom.Pose, scans int, used usage) {
	t.Helper()
	out := t.TempDir()
	poses = map[int64]geom.Pose{}
	_, used = execute(t, *wend, "slam", path, "--out", out)
	rows := strings.Fields(string(readFile(t, filepath.Join(out, "trajectory.csv"))))[1:]
	for _, row := range rows {
		var at float64
		var p geom.Pose
		if _, err := fmt.Sscanf(row, "%f,%f,%f,%f", &at, &p.X, &p.Y, &p.Yaw); err != nil {
			t.Fatal(err)
		}
		poses[stamp(at)] = p
	}
	return poses, len(rows), used
}

// checkRelations scores a trajectory, if there are relations beside its log.
func checkRelations(t *testing.T, path string, poses map[int64]geom.Pose) {
	t.Helper()
	// These are Cartographer's published errors, in metres and degrees.
	marks := map[string][2]float64{"csail": {0.0319, 0.369}, "fr079": {0.0452, 0.538}, "aces": {0.0375, 0.373}}
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	relations := filepath.Join(filepath.Dir(path), name+".relations.gz")
	if _, err := os.Stat(relations); err == nil {
		metres, degrees, count := relationErrors(t, poses, relations)
		t.Logf("%.4f m and %.3f° over %.0f relations", metres, degrees, count)
		if !(metres <= marks[name][0] && degrees <= marks[name][1]) {
			t.Errorf("worse than %v", marks[name])
		}
	}
}

func TestLogs(t *testing.T) {
	for _, path := range append(find(t, "carmen/*.clf.gz"), find(t, "carmen/*.graph.gz")...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			poses, scans, used := trajectoryOf(t, path)
			log, err := carmen.Read(path)
			if err != nil || scans != len(log.Sweeps) {
				t.Fatalf("%d poses: %v", scans, err)
			}
			speed := (log.Sweeps[scans-1].Time - log.Sweeps[0].Time) / used.seconds
			t.Logf("%d scans, %.0f times real time, %.0f MB", scans, speed, used.megabytes)
			if speed < 50 {
				t.Error("slower than 50 times real time")
			}
			checkRelations(t, path, poses)
		})
	}
}

func TestRealistic(t *testing.T) {
	check := func(name, world string, seed int) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _, used := simulate(t, "clean", world, seed, "--sensors", "realistic")
			t.Logf("%.0f m², coverage %.4f, pose error %.4f m, %d contacts, %.0f times real time, %.0f MB",
				r.Coverable, r.Coverage, r.PoseError, r.Contacts, r.Speed(), used.megabytes)
			if !r.Docked || r.Coverage < 0.97 || r.PoseError > 0.05 || r.Speed() < 40 || used.megabytes >= 500 {
				t.Error("want docked, coverage ≥ 0.97, pose error ≤ 0.05 m, 40 times real time, under 500 MB")
			}
		})
	}
	for seed := 1; seed <= 20; seed++ {
		check(fmt.Sprint("flat_", seed), "flat", seed)
	}
	plans := find(t, "floorplans/*_furnitures.png")
	for _, plan := range plans[:min(len(plans), 3)] {
		check(filepath.Base(plan), plan, 1)
	}
}

// TestHall cleans a hall of 50 m, along whose ragged walls a map tends to bend.
func TestHall(t *testing.T) {
	first, count := chosenSeeds(201, 5)
	hall := find(t, "floorplans/Freiburg101*_furnitures.png")[0]
	each(t, cleanWith(t, hall, "vacuum", "realistic", first, count), func(t *testing.T, r trial) {
		logRun(t, r)
		if !r.Done() || r.PoseError > 0.03 {
			t.Errorf("want a pose error of 3 cm at most:\n%s", r.Summary())
		}
	})
}
