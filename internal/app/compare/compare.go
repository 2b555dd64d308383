// Package compare is one experiment of package bench: each coverage strategy in one world, with pictures for the page.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/fogleman/gg"
	"gonum.org/v1/gonum/stat"

	"github.com/wend-robotics/wend/bench"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Outputs are the files of a comparison.
var Outputs = output.Names{"tracks.png", "coverage.png", "coverage.csv", "compare.csv"}

// Strategies lists the built-in coverage strategies, the default first.
var Strategies = []string{
	wend_msgs.CleaningOrderCells, wend_msgs.CleaningOrderLanes, wend_msgs.CleaningOrderSpiral, wend_msgs.CleaningOrderBounce,
}

// column is one metric of a run.
type column struct{ name, metric, heading, format string }

var columns = []column{
	{"time_s", "sim_time_s", "time s", "%.0f"},
	{"coverage", "coverage", "coverage", "%.4f"},
	{"repeated_m2", "repeated_m2", "repeated m²", "%.1f"},
	{"energy_wh", "energy_wh", "energy Wh", "%.2f"},
	{"distance_m", "distance_m", "distance m", "%.0f"},
	{"path_ratio", "path_ratio", "path ratio", "%.2f"},
	{"own_coverage", "own_coverage", "own coverage", "%.4f"},
}

// Runs says what to compare the strategies on. Of the mission, the mode and the zones count.
type Runs struct {
	Config       stack.Config
	Mission      run.Mission
	FirstSeed    uint64
	Seeds, Cores int
	Progress     func(ended, total int)
}

// Comparison holds the runs of each strategy, in the order of their seeds, and the first seed's tracks side by side.
type Comparison struct {
	Strategies [][]bench.Result
	Tracks     []byte
}

func (r Runs) experiment() bench.Experiment {
	e := bench.Experiment{
		Job: wend_msgs.RunMissionGoalClean, Worlds: []string{r.Config.World}, Resolution: r.Config.Resolution,
		Strategies: Strategies, Mode: r.Mission.Order.Mode, FirstSeed: new(int(r.FirstSeed)), Seeds: r.Seeds,
	}
	for _, z := range r.Mission.Zones {
		zone := bench.Zone{Kind: z.Kind}
		for _, corner := range z.Outline {
			zone.Corners = append(zone.Corners, [2]float64{corner.X, corner.Y})
		}
		e.Zones = append(e.Zones, zone)
	}
	return e
}

// Compare runs every strategy with every seed.
func (r Runs) Compare(ctx context.Context) (c Comparison, err error) {
	scratch, err := os.MkdirTemp("", "wend-compare")
	if err != nil {
		return c, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // The folder is temporary.
	results, err := bench.Run(ctx, r.experiment(), bench.Options{Out: scratch, Cores: r.Cores, Progress: r.Progress, Configure: r.configure})
	if err != nil {
		return c, err
	}
	if len(results) < len(Strategies) {
		return c, errors.New("WEND_RUN: this limits an experiment to one run; unset it")
	}
	all := make([][]bench.Result, len(Strategies))
	for _, result := range results {
		if result.Metrics == nil || result.Outcome == wend_msgs.RunMissionResultBadOrder {
			return c, errors.New(result.Message)
		}
		i := slices.Index(Strategies, result.Factors["strategy"])
		all[i] = append(all[i], result)
	}
	tracks := make([]image.Image, len(all))
	for i, runs := range all {
		tracks[i], err = gg.LoadPNG(filepath.Join(runs[0].Folder, "run.png"))
		if err != nil {
			return c, err
		}
	}
	sheet, err := picture.SideBySide(tracks)
	return Comparison{all, sheet}, err
}

// configure gives a run the user's whole configuration, with parameters of its own.
func (r Runs) configure(c *stack.Config) {
	*c = r.Config
	c.Options.Parameters = c.Options.Parameters.Over(&ros.Overrides{})
}

// Table returns tab-separated rows with the mean of each metric, and the sample standard deviation of the time.
func (c Comparison) Table() []string {
	rows := []string{"strategy\tdone"}
	for _, col := range columns {
		rows[0] += "\t" + col.heading
	}
	for i, runs := range c.Strategies {
		done := len(slices.DeleteFunc(slices.Clone(runs), func(r bench.Result) bool { return !r.Done() }))
		row := fmt.Sprintf("%s\t%d of %d", Strategies[i], done, len(runs))
		for k, col := range columns {
			var values []float64
			for _, r := range runs {
				values = append(values, r.Metrics[col.metric])
			}
			row += fmt.Sprintf("\t"+col.format, stat.Mean(values, nil))
			if k == 0 && len(values) > 1 {
				row += fmt.Sprintf(" ± "+col.format, stat.StdDev(values, nil))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Chart draws the strategies' own coverage against time.
func (c Comparison) Chart() ([]byte, error) {
	var curves []picture.Curve
	for i, runs := range c.Strategies {
		_, own := bench.MeanCurves(runs)
		curves = append(curves, picture.Curve{Name: Strategies[i], Coverage: own})
	}
	runs := c.Strategies[0]
	return picture.Curves(filepath.Base(runs[0].World)+": own coverage against time",
		fmt.Sprintf("mean of each strategy's runs (%d), without the rounds over missed floor", len(runs)), bench.CurveStep, curves)
}

// Write replaces the files in dir.
func (c Comparison) Write(dir string) error {
	number := func(v float64) string { return strconv.FormatFloat(math.Round(v*1e5)/1e5, 'f', -1, 64) }
	rows := [][]string{{"strategy", "seed", "outcome"}}
	points := [][]string{{"strategy", "time_s", "coverage", "own_coverage"}}
	for _, col := range columns {
		rows[0] = append(rows[0], col.name)
	}
	for i, runs := range c.Strategies {
		for _, r := range runs {
			row := []string{Strategies[i], fmt.Sprint(r.Seed), r.Outcome}
			for _, col := range columns {
				row = append(row, number(r.Metrics[col.metric]))
			}
			rows = append(rows, row)
		}
		total, own := bench.MeanCurves(runs)
		for k, share := range total {
			points = append(points, []string{Strategies[i], fmt.Sprint(k * bench.CurveStep), number(share), number(own[k])})
		}
	}
	chart, err := c.Chart()
	var rowsText, pointsText bytes.Buffer
	if err := cmp.Or(err, csv.NewWriter(&rowsText).WriteAll(rows), csv.NewWriter(&pointsText).WriteAll(points)); err != nil {
		return err
	}
	return Outputs.Write(dir, map[string][]byte{
		"tracks.png": c.Tracks, "coverage.png": chart, "coverage.csv": pointsText.Bytes(), "compare.csv": rowsText.Bytes(),
	})
}
