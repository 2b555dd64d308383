package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/stack"
)

// BenchmarkFlat times a whole mission, with its scoring and its files.
func BenchmarkFlat(b *testing.B) {
	var away, wall float64
	for b.Loop() {
		r, err := run.New(stack.Config{World: "flat"}, 1)
		if err != nil {
			b.Fatal(err)
		}
		began := time.Now()
		result := r.Execute(b.Context(), "clean", nil)
		err = result.Write(b.TempDir())
		if err != nil || !result.Done() {
			b.Fatal(result.Summary(), err)
		}
		wall += time.Since(began).Seconds()
		away += result.SimTime - result.DockedTime
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	speed := away / wall
	megabytes := float64(usage.Maxrss) / 1024
	b.ReportMetric(speed, "x-real-time")
	b.ReportMetric(megabytes, "peak-MB")
	if speed < 200 || megabytes >= 200 {
		b.Errorf("%.0f times real time in %.0f MB; want 200 or more, in under 200 MB", speed, megabytes)
	}
}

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
