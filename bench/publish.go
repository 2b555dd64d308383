package bench

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
)

const (
	runsFile      = "runs.csv"
	figuresFolder = "figures"
)

// publish writes the tables and the figures, from the folder of each run's id.
func (p *plan) publish(dirs map[string]string, o Options) ([]Result, error) {
	results, err := p.results(p.cells, dirs, o)
	if err != nil {
		return nil, err
	}
	a := analysis{p, results}
	tables := a.tables()
	if err := a.write(o.Out, tables); err != nil {
		return results, fmt.Errorf("%w: cannot write the results: %w", ErrUnfinished, err)
	}
	o.printf("\n%s\n%s\n", tables[0].plain(), tables[0].caption)
	if i := slices.IndexFunc(results, Result.broke); i >= 0 {
		broken := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return !r.broke() })
		r := results[i]
		o.printf("warning: %d of the runs broke off. The first is %s: %s; see %s\n",
			len(broken), r.Outcome, r.Message, filepath.Join(r.Folder, logFile))
	}
	o.printf("tables:  %s\nfigures: %s\n", filepath.Join(o.Out, "tables.md"), filepath.Join(o.Out, figuresFolder))
	return results, nil
}

// broke reports whether a run says more about the code or the experiment than about the method.
func (r Result) broke() bool {
	return slices.Contains([]string{run.OutcomeCrashed, outcomeRefused, outcomeOutOfTime, "bad_order"}, r.Outcome)
}

func (a analysis) write(out string, tables []table) error {
	figures, err := a.figures()
	if err != nil {
		return err
	}
	dir := filepath.Join(out, figuresFolder)
	if err := cmp.Or(os.MkdirAll(dir, 0o755), writeFiles(dir, figures)); err != nil {
		return err
	}
	return writeFiles(out, map[string][]byte{
		runsFile:      encodeCSV(a.runRows()),
		"summary.csv": encodeCSV(a.summaryRows()),
		"tables.md":   []byte("# Results\n\n" + strings.Join(each(tables, table.markdown), "\n")),
		"tables.tex":  []byte("% These tables need \\usepackage{booktabs,graphicx}.\n\n" + strings.Join(each(tables, table.latex), "\n")),
	})
}

// runRows leaves out the wall time unless the tables have it, so that the file is the same wherever the runs were made.
func (a analysis) runRows() [][]string {
	metrics := slices.DeleteFunc(allMetrics(a.Job), func(m metric) bool { return m == wallTime && !slices.Contains(a.metrics, m) })
	factors := each(a.factors, func(f factor) string { return f.name })
	rows := [][]string{slices.Concat([]string{"id", "world"}, factors, []string{"seed", "outcome"},
		each(metrics, func(m metric) string { return string(m) }), []string{"message", "command"})}
	for i, r := range a.runs {
		values := each(metrics, func(m metric) string {
			value, measured := r.Metrics[string(m)]
			if !measured {
				return ""
			}
			return formatNumbers(value)
		})
		rows = append(rows, slices.Concat([]string{r.ID, r.World}, a.conditions[a.cells[i].condition], []string{fmt.Sprint(r.Seed), r.Outcome},
			values, []string{r.Message, r.Command}))
	}
	return rows
}

// summaryRows has the tables' numbers: for all worlds together, where the column world is empty, and then for each.
func (a analysis) summaryRows() [][]string {
	number := func(v float64) string {
		if math.IsNaN(v) {
			return ""
		}
		return strconv.FormatFloat(v, 'g', 7, 64)
	}
	rows := [][]string{slices.Concat([]string{"world"}, each(a.factors, func(f factor) string { return f.name }),
		[]string{"metric", "runs", "mean", "ci95", "pairs", "difference", "difference_ci95"})}
	add := func(world string, settings []int) {
		for c, values := range a.conditions {
			for _, m := range a.metrics {
				mean, paired := a.mean(settings, c, m), []string{"", "", ""}
				if a.baseline(c) != c {
					d := a.difference(settings, c, m)
					paired = []string{fmt.Sprint(d.runs), number(d.mean), number(d.margin)}
				}
				own := []string{string(m), fmt.Sprint(mean.runs), number(mean.mean), number(mean.margin)}
				rows = append(rows, slices.Concat([]string{world}, values, own, paired))
			}
		}
	}
	add("", a.allSettings())
	for s := 0; s < len(a.settings) && len(a.settings) > 1; s++ {
		add(a.settings[s].label, []int{s})
	}
	return rows
}

// encodeCSV puts an apostrophe before text that a spreadsheet would take for a formula.
func encodeCSV(rows [][]string) []byte {
	for _, row := range rows {
		for i, text := range row {
			_, notNumber := strconv.ParseFloat(text, 64)
			if notNumber != nil && strings.IndexAny(text, "=+-@\t\r") == 0 {
				row[i] = "'" + text
			}
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // A buffer takes anything.
	return out.Bytes()
}
