// Package barn reads the worlds of the BARN benchmark, and scores runs by its rules.
package barn

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const (
	// TimeLimit is in seconds from when the robot sets off.
	TimeLimit = 100
	// TestSet is the step between the numbers of the worlds in the test set.
	TestSet = 6

	topSpeed = 2 // m/s
)

// World is a field of cylinders.
type World struct {
	Number    int          `json:"world"`
	Cylinders [][2]float64 `json:"cylinders"`
	Path      float64      `json:"path_m"` // the length of the reference path
}

// Worlds returns the worlds in a data folder whose numbers are multiples of step.
func Worlds(t testing.TB, data string, step int) (worlds []World) {
	t.Helper()
	file, err := os.Open(filepath.Join(data, "barn/worlds.jsonl.gz"))
	if err != nil {
		t.Fatalf("DATA=%s: %v", data, err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for lines := json.NewDecoder(text); lines.More(); {
		var w World
		if err := lines.Decode(&w); err != nil {
			t.Fatal(err)
		}
		if w.Number%step == 0 {
			worlds = append(worlds, w)
		}
	}
	return worlds
}

// Write returns the path of the world's file. BARN has no outer walls, so ours are beyond the lidar's 10 m from the course.
// The cylinders stand on a lattice of 0.15 m. With seven cells to that, each is exactly 0.15 m wide along the axes, and the
// corners of its cells stand out by less than 7 mm.
func (w World) Write(t testing.TB) string {
	t.Helper()
	text := fmt.Appendf(nil, "version: 1\norigin: [-14.7, -0.6]\nsize: [24.9, 24.9]\nresolution: %v\nfurniture:\n", 0.15/7)
	for _, c := range w.Cylinders {
		text = fmt.Appendf(text, "  - {at: [%v, %v], radius: 0.075}\n", c[0], c[1])
	}
	path := filepath.Join(t.TempDir(), fmt.Sprintf("barn_%d.yaml", w.Number))
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Score returns the score of a run that has arrived after some seconds, without a contact. It is 0.5 at best.
func (w World) Score(seconds float64) float64 {
	optimal := w.Path / topSpeed
	return optimal / min(max(seconds, 2*optimal), 8*optimal)
}
