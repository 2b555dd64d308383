package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// maxWorldTables is the most worlds for which the tables have rows of their own. summary.csv has all.
const maxWorldTables = 20

// table is what Markdown, LaTeX and the terminal all show.
type table struct {
	name, title, caption string
	headings             []string
	// labels is how many of the first columns are text.
	labels int
	rows   [][]entry
}

// entry is a table's cell: text, or an estimate with its margin.
type entry struct {
	text, margin string
	// runs is set if the estimate leaves some out.
	runs        int
	significant bool
}

// decimals gives each metric's largest mean four digits, or a count two decimals.
func (a analysis) decimals(m metric) int {
	largest, whole := 0.0, true
	for _, r := range a.runs {
		value, _ := m.of(r)
		whole = whole && value == math.Trunc(value)
	}
	for c := range a.conditions {
		if mean := math.Abs(a.mean(a.allSettings(), c, m).mean); mean > largest {
			largest = mean
		}
	}
	decimals := 3
	if largest > 0 {
		decimals = min(max(3-int(math.Floor(math.Log10(largest))), 0), 4)
	}
	if whole {
		return min(decimals, 2)
	}
	return decimals
}

func newEntry(e estimate, decimals, allRuns int) entry {
	if e.units == 0 {
		return entry{text: "–"}
	}
	shown := entry{text: fmt.Sprintf("%.*f", decimals, e.mean)}
	if strings.Trim(shown.text, "-0.") == "" {
		shown.text = strings.TrimPrefix(shown.text, "-")
	}
	if !math.IsNaN(e.margin) {
		shown.margin = fmt.Sprintf("%.*f", decimals, e.margin)
	}
	if e.runs < allRuns {
		shown.runs = e.runs
	}
	return shown
}

// tables returns the means, the paired differences, the means in each world, and the outcomes other than done.
func (a analysis) tables() []table {
	decimals := map[metric]int{}
	for _, m := range a.metrics {
		decimals[m] = a.decimals(m)
	}
	all := []table{a.meansTable(decimals)}
	if len(a.conditions) > 1 {
		all = append(all, a.differencesTable(decimals))
	}
	if len(a.settings) > 1 && len(a.settings) <= maxWorldTables {
		all = append(all, a.worldsTable(decimals))
	}
	if failures := a.failuresTable(); len(failures.rows) > 0 {
		all = append(all, failures)
	}
	return all
}

func (a analysis) newTable(name, title, caption string, first ...string) table {
	t := table{name: name, title: title, caption: caption, headings: first}
	for _, i := range a.shownFactors() {
		t.headings = append(t.headings, a.factors[i].name)
	}
	t.labels = len(t.headings)
	return t
}

func (t *table) addMetrics(metrics []metric) {
	for _, m := range metrics {
		t.headings = append(t.headings, m.heading())
	}
}

func (a analysis) labelsOf(condition int) (row []entry) {
	for _, i := range a.shownFactors() {
		row = append(row, entry{text: a.conditions[condition][i]})
	}
	return row
}

func (a analysis) meansRow(settings []int, condition int, decimals map[metric]int) []entry {
	runs := a.runsOf(settings, condition)
	done := slices.DeleteFunc(slices.Clone(runs), func(r Result) bool { return !r.Done() })
	row := append(a.labelsOf(condition), entry{text: fmt.Sprintf("%d/%d", len(done), len(runs))})
	for _, m := range a.metrics {
		row = append(row, newEntry(a.mean(settings, condition, m), decimals[m], len(runs)))
	}
	return row
}

// scope says what the means and intervals are over, and what all runs have in common.
func (a analysis) scope() string {
	var text string
	switch worlds := len(a.settings); {
	case worlds == 1 && a.Seeds == 1:
		text = "of which a single run in " + a.settings[0].label + " gives none"
	case worlds == 1:
		text = fmt.Sprintf("over %d seeds in %s", a.Seeds, a.settings[0].label)
	case a.Seeds == 1:
		text = fmt.Sprintf("over %d worlds, with one seed", worlds)
	default:
		text = fmt.Sprintf("over %d worlds, each the mean of %d seeds", worlds, a.Seeds)
	}
	for i, f := range a.factors {
		if !slices.Contains(a.shownFactors(), i) {
			text += fmt.Sprintf("; %s %s", f.name, f.values[0])
		}
	}
	return text
}

// explainGaps adds to the caption if an entry leaves out runs.
func (t table) explainGaps() table {
	for _, row := range t.rows {
		if slices.ContainsFunc(row, func(e entry) bool { return e.runs > 0 || e.text == "–" }) {
			t.caption += " Times and other costs count only the runs that finished; n says how many, if not all."
			break
		}
	}
	return t
}

func (a analysis) meansTable(decimals map[metric]int) table {
	t := a.newTable("means", "Means", "Means with 95 % confidence intervals, "+a.scope()+".")
	if slices.Contains(a.metrics, "own_coverage") {
		t.caption += " Own coverage leaves out the rounds in which the robot makes up for what the strategy missed."
	}
	t.headings = append(t.headings, "done")
	t.addMetrics(a.metrics)
	for c := range a.conditions {
		t.rows = append(t.rows, a.meansRow(a.allSettings(), c, decimals))
	}
	return t.explainGaps()
}

// baselineName says what the conditions are compared with.
func (a analysis) baselineName() string {
	var names []string
	for _, i := range a.shownFactors() {
		f := a.factors[i]
		if f.isMethod {
			names = append(names, f.values[0])
		} else if a.baseline(len(a.conditions)-1) == 0 {
			names = append(names, f.name+" "+f.values[0])
		}
	}
	return strings.Join(names, ", ")
}

func (a analysis) differencesTable(decimals map[metric]int) table {
	t := a.newTable("differences", "Paired differences", "Differences from "+a.baselineName()+
		", paired by world and seed, with 95 % confidence intervals, "+a.scope()+". In bold, the interval excludes 0.")
	t.addMetrics(a.metrics)
	for c := range a.conditions {
		if a.baseline(c) == c {
			continue
		}
		row := a.labelsOf(c)
		for _, m := range a.metrics {
			difference := a.difference(a.allSettings(), c, m)
			e := newEntry(difference, decimals[m], len(a.settings)*a.Seeds)
			e.significant = difference.excludesZero()
			if difference.mean > 0 {
				e.text = "+" + e.text
			}
			row = append(row, e)
		}
		t.rows = append(t.rows, row)
	}
	return t.explainGaps()
}

func (a analysis) worldsTable(decimals map[metric]int) table {
	t := a.newTable("worlds", "Each world", "The run in each world.", "world")
	if a.Seeds > 1 {
		t.caption = fmt.Sprintf("Means in each world, with 95 %% confidence intervals over %d seeds.", a.Seeds)
	}
	t.headings = append(t.headings, "done")
	t.addMetrics(a.metrics)
	for s, setting := range a.settings {
		for c := range a.conditions {
			t.rows = append(t.rows, append([]entry{{text: setting.label}}, a.meansRow([]int{s}, c, decimals)...))
		}
	}
	return t.explainGaps()
}

func (a analysis) failuresTable() table {
	t := a.newTable("outcomes", "Runs that were not done", "Outcomes other than done, each with the id of its first run.")
	t.headings = append(t.headings, "outcome", "first", "runs")
	t.labels += 2
	for c := range a.conditions {
		byOutcome := map[string][]Result{}
		for _, r := range a.runsOf(a.allSettings(), c) {
			if !r.Done() {
				byOutcome[r.Outcome] = append(byOutcome[r.Outcome], r)
			}
		}
		for _, outcome := range names(byOutcome) {
			runs := byOutcome[outcome]
			t.rows = append(t.rows, append(a.labelsOf(c), entry{text: outcome}, entry{text: runs[0].ID}, entry{text: fmt.Sprint(len(runs))}))
		}
	}
	return t
}
