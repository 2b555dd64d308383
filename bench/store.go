package bench

// Each run has a folder runs/ID-INPUTS. The id stands for the trial, and the rest for the program and the files that it
// read. So a run is repeated after the code or a world has changed, and the earlier result is kept.

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/format/mapfile"
)

const (
	runsFolder    = "runs"
	recordFile    = "result.json"
	logFile       = "run.log"
	recordVersion = 1
)

// record is result.json. It is written last, so a folder without one is that of a run that did not end.
type record struct {
	Version  int                `json:"version"`
	Outcome  string             `json:"outcome"`
	Message  string             `json:"message,omitempty"`
	Timeout  float64            `json:"timeout_s"`
	Metrics  map[string]float64 `json:"metrics,omitempty"`
	Curve    []float64          `json:"curve,omitempty"`
	OwnCurve []float64          `json:"own_curve,omitempty"`
}

func recordOf(ended *run.Result) record {
	r := record{Outcome: ended.Outcome, Message: ended.Message, Metrics: map[string]float64{}}
	metrics, values := measure(ended.Report)
	for i, value := range values {
		if !math.IsNaN(value) {
			r.Metrics[string(metrics[i])] = value
		}
	}
	if ended.Cleaning != nil {
		r.Curve, r.OwnCurve = ended.Score.Curve(CurveStep), ended.Score.OwnCurve(CurveStep)
		for _, curve := range [][]float64{r.Curve, r.OwnCurve} {
			for i, share := range curve {
				curve[i] = math.Round(share*1e5) / 1e5
			}
		}
	}
	return r
}

func (t task) store(r record) error {
	r.Version, r.Timeout = recordVersion, t.Timeout.Seconds()
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return writeFiles(t.Dir, map[string][]byte{recordFile: append(text, '\n')})
}

// load returns false unless a folder has a whole record of this version.
func load(dir string) (r record, found bool) {
	text, err := os.ReadFile(filepath.Join(dir, recordFile))
	found = err == nil && json.Unmarshal(text, &r) == nil && r.Version == recordVersion
	return r, found
}

// isStored is false for a run that ran out of time, if it now has longer.
func (t task) isStored() bool {
	r, found := load(t.Dir)
	return found && (r.Outcome != outcomeOutOfTime || r.Timeout >= t.Timeout.Seconds())
}

// fileDigests holds the digests of files, each read once. A name that is no file, such as a built-in world's, has none.
type fileDigests map[string]string

func (d fileDigests) of(path string) string {
	if _, known := d[path]; !known {
		d[path] = ""
		file, err := os.Open(path)
		if err != nil {
			return ""
		}
		defer file.Close()
		sum := sha256.New()
		_, _ = io.Copy(sum, file) // The run reports a file that cannot be read.
		d[path] = fmt.Sprintf("%x", sum.Sum(nil))
	}
	return d[path]
}

// inputs returns the files on which a trial's result depends, apart from its world's. A Python class may import those beside it.
func (t trial) inputs(base folder, mapFiles []string) []string {
	program, _ := os.Executable() // Without it, only a new build goes unnoticed.
	files := append([]string{program, base.body(t.Body), base.file(t.Params)}, mapFiles...)
	for _, method := range []string{t.Strategy, t.Controller, t.Explorer} {
		if file, _, isPython := python.Split(base.method(method)); isPython {
			beside := folder(filepath.Dir(file))
			modules, _ := beside.glob("*.py") // The pattern is well formed.
			for _, module := range modules {
				files = append(files, beside.file(module))
			}
		}
	}
	return files
}

// tasks returns a task for each cell.
func (p *plan) tasks(cells []cell, o Options) (tasks []task) {
	base := folder(p.Folder)
	var mapFiles []string
	if m, err := mapfile.Read(base.file(p.Map)); err == nil {
		mapFiles = []string{base.file(p.Map), m.Picture}
	}
	digests := fileDigests{}
	ofFiles := func(paths []string) (all []string) {
		for _, path := range paths {
			all = append(all, digests.of(path))
		}
		return all
	}
	ofCondition := map[int][]string{}
	for _, c := range cells {
		if ofCondition[c.condition] == nil {
			ofCondition[c.condition] = ofFiles(c.trial.inputs(base, mapFiles))
		}
		inputs := digest([][]string{ofCondition[c.condition], ofFiles(p.settings[c.setting].sources)})
		tasks = append(tasks, task{
			Trial: c.trial, Base: base, Dir: filepath.Join(o.Out, runsFolder, c.id+"-"+inputs),
			AllFiles: o.AllFiles || c.trial.Seed == p.firstSeed(), Timeout: p.timeout(),
		})
	}
	return tasks
}

// newestRuns returns the folder of each id's latest record.
func newestRuns(out string) map[string]string {
	newest, times := map[string]string{}, map[string]time.Time{}
	entries, _ := os.ReadDir(filepath.Join(out, runsFolder)) // A folder that is missing has no runs.
	for _, entry := range entries {
		id, _, _ := strings.Cut(entry.Name(), "-")
		dir := filepath.Join(out, runsFolder, entry.Name())
		info, err := os.Stat(filepath.Join(dir, recordFile))
		if err == nil && info.ModTime().After(times[id]) {
			newest[id], times[id] = dir, info.ModTime()
		}
	}
	return newest
}

// copyRuns adds the runs of another folder that out lacks.
func copyRuns(out, from string) error {
	entries, err := os.ReadDir(filepath.Join(from, runsFolder))
	if err != nil {
		return fmt.Errorf("%s: it has no runs; give the folders that the shards had as --out", from)
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, runsFolder, entry.Name()), filepath.Join(out, runsFolder, entry.Name())
		_, whole := load(source)
		_, present := load(target)
		if !whole || present {
			continue
		}
		if err := os.RemoveAll(target); err != nil {
			return err
		}
		if err := os.CopyFS(target, os.DirFS(source)); err != nil {
			return err
		}
	}
	return nil
}
