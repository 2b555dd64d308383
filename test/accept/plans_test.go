//go:build accept

package accept_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/grid"
)

func furnishedPlans(t testing.TB) []string { return find(t, "floorplans/*_furnitures.png") }

// meanOver returns the mean of a measure of each run and its index.
func meanOver(t *testing.T, runs []trial, measure func(t *testing.T, i int) float64) (mean float64) {
	t.Helper()
	for i, r := range runs {
		t.Run(r.name, func(t *testing.T) { mean += measure(t, i) / float64(len(runs)) })
	}
	return mean
}

func expectAtMost(t *testing.T, what string, got, limit float64) {
	t.Helper()
	t.Logf("%s: %.3f", what, got)
	if !(got <= limit) {
		t.Errorf("that is above %g", limit)
	}
}

// cleanPlans cleans each plan once. Several parts need the same runs, which the bench does not repeat.
func cleanPlans(t *testing.T, plans []string, strategy string) []trial {
	t.Helper()
	return campaign(t, bench.Experiment{Job: "clean", Worlds: plans, Strategies: []string{strategy}})
}

func checkCells(t *testing.T, r trial) run.Report {
	t.Helper()
	checkMission(t, r.Report, r.folder)
	if r.Coverage < 0.99 || r.CoverageTight < 0.96 || r.PathRatio > 1.7 {
		t.Error("want a coverage of 0.99, 0.96 of it tight, and a path ratio of 1.7 at most")
	}
	return r.Report
}

// expectShortWay wants a mean path ratio that has not been bought with floor.
func expectShortWay(t *testing.T, runs []trial, maxRatio float64) {
	t.Helper()
	missed := 0.0
	expectAtMost(t, "mean path ratio", meanOver(t, runs, func(t *testing.T, i int) float64 {
		missed += 100 * (1 - runs[i].Coverage) / float64(len(runs))
		return checkCells(t, runs[i]).PathRatio
	}), maxRatio)
	expectAtMost(t, "mean % missed", missed, 0.5)
}

func TestPlans(t *testing.T) { expectShortWay(t, cleanPlans(t, furnishedPlans(t), "cells"), 1.38) }

func TestKnown(t *testing.T) {
	explored := campaign(t, bench.Experiment{Job: "explore", Worlds: furnishedPlans(t)})
	expectAtMost(t, "mean path ratio", meanOver(t, explored, func(t *testing.T, i int) float64 {
		e := bench.Experiment{Job: "clean", Worlds: []string{explored[i].World}, Map: filepath.Join(explored[i].folder, "map.yaml")}
		r := checkCells(t, campaign(t, e)[0])
		expectAtMost(t, "contacts", float64(r.Contacts), 5)
		return r.PathRatio
	}), 1.4)
}

func TestLanes(t *testing.T) {
	cells, lanes := cleanPlans(t, furnishedPlans(t), "cells"), cleanPlans(t, furnishedPlans(t), "lanes")
	expectAtMost(t, "mean time of cells over that of lanes", meanOver(t, cells, func(t *testing.T, i int) float64 {
		return driving(checkCells(t, cells[i])) / driving(checkMission(t, lanes[i].Report, lanes[i].folder))
	}), 0.9)
}

func readPicture(t *testing.T, path string) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(readFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// turn writes a plan that is turned by an angle.
func turn(t *testing.T, plan string, angle float64) string {
	t.Helper()
	from := readPicture(t, plan)
	sin, cos := math.Sincos(angle)
	w := float64(from.Bounds().Dx())
	h := float64(from.Bounds().Dy())
	to := image.NewGray(image.Rect(0, 0, int(w*cos+h*sin)+1, int(w*sin+h*cos)+1))
	draw.NearestNeighbor.Transform(to, f64.Aff3{cos, -sin, h * sin, sin, cos, 0}, from, from.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "turned.png")
	if png.Encode(&file, to) != nil || os.WriteFile(path, file.Bytes(), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	return path
}

func TestTurned(t *testing.T) {
	var plans []string
	for _, plan := range furnishedPlans(t) {
		plans = append(plans, turn(t, plan, math.Pi/6))
	}
	upright, turned := cleanPlans(t, furnishedPlans(t), "cells"), cleanPlans(t, plans, "cells")
	expectAtMost(t, "mean path ratio when turned, over that when not", meanOver(t, upright, func(t *testing.T, i int) float64 {
		return checkMission(t, turned[i].Report, turned[i].folder).PathRatio / checkCells(t, upright[i]).PathRatio
	}), 1.05)
}

// overlap returns how much of each region lies in the one of the others that has most of it, on average.
func overlap(regions, others []int) (mean float64) {
	const smallest = 100 // pixels
	sizes := map[int]int{}
	shared := map[[2]int]int{}
	for i, region := range regions {
		if region != 0 {
			sizes[region]++
			shared[[2]int{region, others[i]}]++
		}
	}
	best := map[int]float64{}
	for pair, count := range shared {
		if pair[1] != 0 && sizes[pair[0]] > smallest {
			best[pair[0]] = max(best[pair[0]], float64(count)/float64(sizes[pair[0]]))
		}
	}
	var counted float64
	for region, size := range sizes {
		if size > smallest {
			mean += best[region]
			counted++
		}
	}
	return mean / counted
}

// TestRooms scores as Bormann et al. (2016) do. The true rooms are the white patches of a picture.
func TestRooms(t *testing.T) {
	var recall, precision, plans float64
	for _, plan := range furnishedPlans(t) {
		out := t.TempDir()
		_, used := execute(t, *wend, "rooms", plan, "--out", out)
		ours := readPicture(t, filepath.Join(out, "rooms.png"))
		theirs := readPicture(t, strings.Replace(plan, "_furnitures", "_gt_segmentation", 1))
		white := grid.New[bool](grid.Layout{Resolution: 1, Width: theirs.Bounds().Dx(), Height: theirs.Bounds().Dy()})
		found := make([]int, white.Size())
		truth := make([]int, white.Size())
		for i := range found {
			c := white.Cell(i)
			r, g, b, _ := ours.At(c.X, c.Y).RGBA()
			found[i] = int(r)<<32 | int(g)<<16 | int(b)
			white.Cells[i] = color.GrayModel.Convert(theirs.At(c.X, c.Y)).(color.Gray).Y > 250
		}
		for patch := range grid.Patches(white, grid.BySides) {
			for _, i := range patch {
				truth[i] = patch[0] + 1
			}
		}
		r := overlap(truth, found)
		p := overlap(found, truth)
		recall += r
		precision += p
		plans++
		t.Logf("%s: recall %.3f, precision %.3f, %.2f s", filepath.Base(plan), r, p, used.seconds)
		if used.seconds >= 1 {
			t.Error("that is a second or more")
		}
	}
	t.Logf("mean recall %.3f, precision %.3f", recall/plans, precision/plans)
	if recall/plans < 0.9 || precision/plans < 0.95 {
		t.Error("want 0.90 and 0.95")
	}
}
