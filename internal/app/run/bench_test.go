package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/stack"
)

// BenchmarkOffice is also what "make profile" records.
func BenchmarkOffice(b *testing.B) {
	for sensors, area := range map[string]float64{sim.Ideal: 500, sim.Realistic: 120} {
		b.Run(sensors, func(b *testing.B) {
			files, err := generate.Files(generate.Options{Seed: 1, Kind: generate.Office, Area: area})
			world := filepath.Join(b.TempDir(), "world.yaml")
			parameters := &ros.Overrides{}
			err = errors.Join(err, os.WriteFile(world, files["world.yaml"], 0o600))
			if err != nil {
				b.Fatal(err)
			}
			parameters.Set("/**/simulator", "sensors", sensors)
			for b.Loop() {
				r, err := run.New(stack.Config{World: world, Options: ros.NodeOptions{Parameters: parameters}}, 1)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(r.Execute(b.Context(), "clean", nil).Speed(), "x-real-time")
			}
		})
	}
}
