package bench

import (
	"math"
	"strings"
	"testing"
)

// Student's t at 97.5 % is 2.776 for four degrees of freedom, and 12.706 for one.
func TestIntervals(t *testing.T) {
	for name, c := range map[string]struct {
		worlds       [][]float64
		mean, margin float64
	}{
		"seeds of one world": {[][]float64{{1, 2, 3, 4, 5}}, 3, 2.776 * math.Sqrt(2.5/5)},
		"means of worlds":    {[][]float64{{0, 2}, nil, {3, 3, 3}}, 2, 12.706},
	} {
		e := estimateOf(c.worlds)
		if e.mean != c.mean || !(math.Abs(e.margin-c.margin) < 1e-3) {
			t.Errorf("%s: got %+v", name, e)
		}
	}
	if e := estimateOf([][]float64{{7}}); e.mean != 7 || !math.IsNaN(e.margin) || e.excludesZero() {
		t.Errorf("one run: got %+v", e)
	}
}

// madeUp returns the analysis of two strategies on three seeds, in a world with an awkward name.
func madeUp(runs ...Result) analysis {
	p := &plan{
		Experiment: Experiment{Job: clean, Seeds: 3}, metrics: []metric{"own_coverage", "sim_time_s", "contacts"},
		factors:  []factor{{name: "strategy", values: []string{"old", `=new_|$&\<b>`}, isMethod: true}},
		settings: []setting{{label: "50%"}},
	}
	p.conditions = cross(p.factors)
	for i := range runs {
		p.cells = append(p.cells, cell{condition: i % 2})
	}
	return analysis{p, runs}
}

func ended(outcome string, own, seconds, contacts float64) Result {
	return Result{Outcome: outcome, Metrics: map[string]float64{"own_coverage": own, "sim_time_s": seconds, "contacts": contacts}}
}

func TestAFailureNeverImprovesAMethod(t *testing.T) {
	a := madeUp(ended("done", 1, 100, 0), ended("done", 0.9, 110, 0), ended("done", 1, 200, 0), ended("fell", 0.3, 5, 4),
		ended("done", 1, 300, 0), Result{Outcome: "crashed"})
	want := `| 1/3 | 0.400 ± 1.138 | 110.0 (n=1) | 2.00 ± 25.41 (n=2) |`
	if got := a.tables()[0].markdown(); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant %s", got, want)
	}
}

func TestPairingShowsWhatTheSpreadOfSeedsHides(t *testing.T) {
	a := madeUp(ended("done", 1, 100, 0), ended("done", 1, 109, 0), ended("done", 1, 200, 0), ended("done", 1, 210, 0),
		ended("done", 1, 300, 0), ended("done", 1, 311, 0))
	differences := a.tables()[1]
	for _, c := range [][2]string{
		{differences.markdown(), `| =new\_\|\$\&\\\<b\> | 0.00 ± 0.00 | **+10.0 ± 2.5** |`},
		{differences.latex(), `=new\_\textbar{}\$\&\textbackslash{}\textless{}b\textgreater{} & $0.00 \pm 0.00$ & $\mathbf{+10.0 \pm 2.5}$`},
		{a.tables()[0].latex(), `seeds in 50\%`},
		{string(encodeCSV(a.runRows())), `,'=new_`},
		{string(encodeCSV([][]string{{"-1.5", "-x"}})), "-1.5,'-x"},
	} {
		if got, want := c[0], c[1]; !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %s", got, want)
		}
	}
}
