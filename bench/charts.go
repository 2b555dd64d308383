package bench

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// figures returns the files of a figure for each metric, and for cleaning the coverage over time.
func (a analysis) figures() (map[string][]byte, error) {
	all := map[string]*figure{}
	swept := a.sweptNumber()
	for _, m := range a.metrics {
		if swept >= 0 {
			all[string(m)] = a.sweepFigure(m, swept)
		} else {
			all[string(m)] = a.dotFigure(m)
		}
	}
	if a.Job == clean {
		total, own := make([][]float64, len(a.conditions)), make([][]float64, len(a.conditions))
		for c := range a.conditions {
			total[c], own[c] = MeanCurves(a.runsOf(a.allSettings(), c))
		}
		all["coverage_over_time"] = a.curveFigure("coverage", total)
		all["own_coverage_over_time"] = a.curveFigure("own coverage", own)
	}
	files := map[string][]byte{}
	for name, f := range all {
		var svgErr, pdfErr error
		files[name+".svg"], svgErr = f.encode("svg")
		files[name+".pdf"], pdfErr = f.encode("pdf")
		if err := cmp.Or(svgErr, pdfErr); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// withSameRuns returns the conditions that differ from one only in the parameters of other methods, and itself.
func (a analysis) withSameRuns(condition int) (alike []int) {
	for c := range a.conditions {
		if a.cells[c].id == a.cells[condition].id {
			alike = append(alike, c)
		}
	}
	return alike
}

// label names some conditions by what they have in common.
func (a analysis) label(conditions ...int) string {
	var parts []string
	for _, i := range a.shownFactors() {
		value := a.conditions[conditions[0]][i]
		switch {
		case slices.ContainsFunc(conditions, func(c int) bool { return a.conditions[c][i] != value }):
		case a.factors[i].isSwept:
			parts = append(parts, a.factors[i].name+" "+value)
		default:
			parts = append(parts, value)
		}
	}
	return strings.Join(parts, ", ")
}

// sweptNumber returns the index of the swept parameter that has the most values, all of them numbers, or -1.
func (a analysis) sweptNumber() int {
	best, most := -1, 1
	for i, f := range a.factors {
		hasText := slices.ContainsFunc(f.values, func(value string) bool {
			_, err := strconv.ParseFloat(value, 64)
			return err != nil || !strings.ContainsAny(value, "0123456789")
		})
		if f.isSwept && !hasText && len(f.values) > most {
			best, most = i, len(f.values)
		}
	}
	return best
}

// whiskers are points with their margins, along whichever axis they are drawn.
type whiskers struct {
	plotter.XYs
	margins []float64
}

func (w *whiskers) add(x, y float64, e estimate) {
	if e.units == 0 {
		return
	}
	if math.IsNaN(e.margin) {
		e.margin = 0
	}
	w.XYs, w.margins = append(w.XYs, plotter.XY{X: x, Y: y}), append(w.margins, e.margin)
}

func (w whiskers) XError(i int) (low, high float64) { return w.margins[i], w.margins[i] }

func (w whiskers) YError(i int) (low, high float64) { return w.XError(i) }

// dotFigure has a row for each condition, with its mean and interval.
func (a analysis) dotFigure(m metric) *figure {
	f := newFigure(m.heading(), "")
	var points whiskers
	var labels []string
	for c := range slices.Backward(a.conditions) {
		e := a.mean(a.allSettings(), c, m)
		points.add(e.mean, float64(len(labels)), e)
		label := a.label(c)
		if len(label) > maxLabelSize {
			label = strings.ReplaceAll(label, ", ", ",\n")
		}
		labels = append(labels, label)
	}
	bars, _ := plotter.NewXErrorBars(points) // Only a number that is not finite fails.
	bars.LineStyle = lineStyle(0)
	f.Add(bars, &plotter.Scatter{XYs: points.XYs, GlyphStyle: glyphStyle(0)})
	f.NominalY(labels...)
	f.Y.Min, f.Y.Max = -0.5, float64(len(labels))-0.5
	lines := 1 + strings.Count(slices.MaxFunc(labels, func(a, b string) int { return len(a) - len(b) }), "\n")
	f.height = vg.Length(3*lineHeight + len(labels)*(lines*lineHeight+4))
	pad(&f.X)
	return f
}

// pad keeps points off the ends of an axis. A metric that is 0 throughout gets an axis from 0 to 1.
func pad(axis *plot.Axis) {
	switch margin := (axis.Max - axis.Min) / 20; {
	case margin > 0:
		axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
	case margin == 0 && axis.Max > 0:
		axis.Min, axis.Max = 0, 1.1*axis.Max
	default:
		axis.Min, axis.Max = -0.05, 1
	}
}

// sweepFigure has a line for each condition of the other factors.
func (a analysis) sweepFigure(m metric, swept int) *figure {
	f := newFigure(a.factors[swept].name, m.heading())
	x := func(c int) float64 {
		value, _ := strconv.ParseFloat(a.conditions[c][swept], 64) // All values are numbers.
		return value
	}
	var keys []string
	series := map[string][]int{}
	for c, values := range a.conditions {
		key := digest(slices.Delete(slices.Clone(values), swept, swept+1))
		if series[key] == nil {
			keys = append(keys, key)
		}
		series[key] = append(series[key], c)
	}
	for i, key := range keys {
		var points whiskers
		for _, c := range slices.SortedFunc(slices.Values(series[key]), func(a, b int) int { return cmp.Compare(x(a), x(b)) }) {
			e := a.mean(a.allSettings(), c, m)
			points.add(x(c), e.mean, e)
		}
		bars, _ := plotter.NewYErrorBars(points) // Only a number that is not finite fails.
		bars.Color = lineStyle(i).Color
		line, dots := &plotter.Line{XYs: points.XYs, LineStyle: lineStyle(i)}, &plotter.Scatter{XYs: points.XYs, GlyphStyle: glyphStyle(i)}
		f.Add(line, bars, dots)
		f.explain(a.label(series[key]...), line, dots)
	}
	pad(&f.X)
	pad(&f.Y)
	return f
}

// curveFigure has each condition's mean coverage over time.
func (a analysis) curveFigure(name string, means [][]float64) *figure {
	const maxPoints = 300
	f := newFigure("time (min)", name)
	longest := 2
	for _, mean := range means {
		longest = max(longest, len(mean))
	}
	for c, mean := range means {
		alike := a.withSameRuns(c)
		if alike[0] != c {
			continue
		}
		line := &plotter.Line{LineStyle: lineStyle(f.entries)}
		for k := 0; k < maxPoints && len(mean) > 0; k++ {
			i := k * (longest - 1) / (maxPoints - 1)
			line.XYs = append(line.XYs, plotter.XY{X: float64(i*CurveStep) / 60, Y: mean[min(i, len(mean)-1)]})
		}
		line.XYs = slices.Compact(line.XYs)
		f.Add(line)
		f.explain(a.label(alike...), line)
	}
	f.X.Min, f.X.Max, f.Y.Min, f.Y.Max = 0, float64((longest-1)*CurveStep)/60, -0.01, 1.01
	return f
}
