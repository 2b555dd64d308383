package bench

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// estimate is a mean, and half the width of its 95 % confidence interval by Student's t.
// The mean is NaN without any run, and the margin with fewer than two units.
type estimate struct {
	mean, margin float64
	units, runs  int
}

// excludesZero reports whether a difference is significant at 5 %.
func (e estimate) excludesZero() bool { return math.Abs(e.mean) > e.margin }

// estimateOf takes the values of each world. Seeds in one world are alike, so counting them as independent would make the
// interval too narrow: with several worlds, each world's mean is one unit. With one world, each seed is.
func estimateOf(worlds [][]float64) (e estimate) {
	var units []float64
	for _, values := range worlds {
		e.runs += len(values)
		if len(worlds) == 1 {
			units = values
		} else if len(values) > 0 {
			units = append(units, stat.Mean(values, nil))
		}
	}
	e.units, e.mean, e.margin = len(units), math.NaN(), math.NaN()
	if e.units > 0 {
		e.mean = stat.Mean(units, nil)
	}
	if e.units > 1 {
		t := distuv.StudentsT{Sigma: 1, Nu: float64(e.units - 1)}.Quantile(0.975)
		e.margin = t * stat.StdDev(units, nil) / math.Sqrt(float64(e.units))
	}
	return e
}

// analysis is the results of a plan, in the order of its cells.
type analysis struct {
	*plan
	runs []Result
}

func (a analysis) run(setting, seed, condition int) Result {
	return a.runs[(setting*a.Seeds+seed)*len(a.conditions)+condition]
}

// runsOf returns a condition's runs in some settings.
func (a analysis) runsOf(settings []int, condition int) (runs []Result) {
	for _, s := range settings {
		for seed := range a.Seeds {
			runs = append(runs, a.run(s, seed, condition))
		}
	}
	return runs
}

func (a analysis) allSettings() (all []int) {
	for i := range a.settings {
		all = append(all, i)
	}
	return all
}

// estimate takes a value from each seed of some settings, if it has one.
func (a analysis) estimate(settings []int, value func(setting, seed int) (float64, bool)) estimate {
	worlds := make([][]float64, len(settings))
	for i, s := range settings {
		for seed := range a.Seeds {
			if v, counts := value(s, seed); counts {
				worlds[i] = append(worlds[i], v)
			}
		}
	}
	return estimateOf(worlds)
}

func (a analysis) mean(settings []int, condition int, m metric) estimate {
	return a.estimate(settings, func(s, seed int) (float64, bool) { return m.of(a.run(s, seed, condition)) })
}

// difference pairs each run with that of the condition's baseline in the same world and with the same seed.
func (a analysis) difference(settings []int, condition int, m metric) estimate {
	baseline := a.baseline(condition)
	return a.estimate(settings, func(s, seed int) (float64, bool) {
		ours, haveOurs := m.of(a.run(s, seed, condition))
		theirs, haveTheirs := m.of(a.run(s, seed, baseline))
		return ours - theirs, haveOurs && haveTheirs
	})
}

// baseline returns the condition that has the first methods, and is otherwise the same.
// If there is only one choice of methods, it is the first condition of all.
func (a analysis) baseline(condition int) int {
	methods := 1
	for _, f := range a.factors {
		if f.isMethod {
			methods *= len(f.values)
		}
	}
	if methods == 1 {
		return 0
	}
	return condition - condition%methods // The methods change fastest.
}

// shownFactors returns the indices of the factors that tell conditions apart, or else that of the first.
func (a analysis) shownFactors() (shown []int) {
	for i, f := range a.factors {
		if len(f.values) > 1 {
			shown = append(shown, i)
		}
	}
	if shown == nil {
		return []int{0}
	}
	return shown
}

// MeanCurves averages the runs' coverage over time, and their own coverage. The two have the same length.
// A run that has ended keeps its last value, and one without a curve counts as 0.
func MeanCurves(runs []Result) (total, own []float64) {
	longest := 0
	for _, r := range runs {
		longest = max(longest, len(r.Curve), len(r.OwnCurve))
	}
	total, own = make([]float64, longest), make([]float64, longest)
	add := func(mean, curve []float64) {
		for i := 0; i < longest && len(curve) > 0; i++ {
			mean[i] += curve[min(i, len(curve)-1)] / float64(len(runs))
		}
	}
	for _, r := range runs {
		add(total, r.Curve)
		add(own, r.OwnCurve)
	}
	return total, own
}
