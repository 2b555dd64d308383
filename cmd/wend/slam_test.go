package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

func TestSlamOnAGzippedLog(t *testing.T) {
	floor := sketch.Fine(1, "######## #....#.# #......# ##.....# ########")
	var log bytes.Buffer
	var truths []geom.Pose
	zipper := gzip.NewWriter(&log)
	random := rand.New(rand.NewPCG(1, 1))
	for truth, s := range scanner.Drive(floor, geom.Path{{X: 1.5, Y: 2.5}, {X: 6, Y: 2.5}, {X: 2.5, Y: 1.7}}, 0.03, 0.05) {
		line := "FLASER 181"
		for degrees := -90.0; degrees <= 90; degrees++ {
			line += fmt.Sprintf(" %.2f", min(scanner.Range(floor, truth.Compose(geom.Pose{Yaw: degrees * math.Pi / 180}), random), 81.91))
		}
		_, _ = fmt.Fprintf(zipper, "%s 0 0 0 %f %f %f %.1f host 0\n", line, s.Odometry.X, s.Odometry.Y, s.Odometry.Yaw, 500+s.Time)
		truths = append(truths, truth)
	}
	_ = zipper.Close() // Writing to a buffer cannot fail.
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "run.clf.gz"), log.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	slam := exec.CommandContext(t.Context(), "wend", "slam", filepath.Join(dir, "run.clf.gz"), "--out", dir)
	if out, err := slam.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "trajectory.csv"))
	rows := strings.Fields(string(text))
	if len(rows) != 1+len(truths) || rows[0] != "t,x,y,yaw" || !strings.HasPrefix(rows[2], "500.2,") {
		t.Fatalf("for %d scans:\n%s", len(truths), text)
	}
	for i, row := range rows[1:] {
		var p geom.Point
		_, err := fmt.Sscanf(row, "%f,%f,%f", new(float64), &p.X, &p.Y)
		if err != nil || p.Dist(truths[i].Point) > 0.03 {
			t.Errorf("got %s, want %v", row, truths[i])
		}
	}
	m, err := mapfile.Read(filepath.Join(dir, "map.yaml"))
	if err != nil || math.Abs(m.Area(m.Count(grid.Free))-16) > 0.5 {
		t.Errorf("%d free cells, %v", m.Count(grid.Free), err)
	}
}

func TestSlamRefusesSparseScansWithoutOdometry(t *testing.T) {
	log := "NEFF 30\n"
	for metres := range 5 {
		log += fmt.Sprintf("FLASER 181 %[1]s %[2]d 0 0 %[2]d 0 0 %[2]d host 0\n", strings.Repeat("2 ", 181), metres)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "corrected.log"), []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "wend", "slam", filepath.Join(dir, "corrected.log"), "--out", dir).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "its scans are 1.0 m apart") {
		t.Errorf("%v: %s", err, out)
	}
}
