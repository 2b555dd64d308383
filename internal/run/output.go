package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/renameio/v2"

	"github.com/wend-robotics/wend/internal/mapfile"
	"github.com/wend-robotics/wend/internal/picture"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// outputs are the files of a run, in the order of writing. The report is last,
// so that a new report means new files.
var outputs = []string{"trace.csv", "run.png", "plan.png", "map.pgm", "map.yaml", "report.json"}

// Prepare makes the output folder, and fails now if writing to it would fail
// or would replace one of the world's own files.
func (w *Witness) Prepare(dir string) error {
	for _, name := range outputs {
		path := filepath.Join(dir, name)
		existing, err := os.Stat(path)
		if err != nil {
			continue
		}
		if existing.IsDir() {
			return fmt.Errorf("--out %s: %s is a folder; choose another place", dir, name)
		}
		for _, source := range w.World.Sources {
			if input, err := os.Stat(source); err == nil && os.SameFile(existing, input) {
				return fmt.Errorf("--out %s: the run would overwrite its own world, %s; choose another folder", dir, source)
			}
		}
	}
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		var probe *renameio.PendingFile
		if probe, err = renameio.TempFile(dir, filepath.Join(dir, outputs[0])); err == nil {
			return probe.Cleanup()
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("--out %s: %w; choose a folder that you can write to", dir, err)
}

// Write replaces the files in dir, but only once all the new ones are on the disk.
func (r *Result) Write(dir string) error {
	files, err := r.encode()
	if err != nil {
		return err
	}
	var pending []*renameio.PendingFile
	defer func() {
		for _, f := range pending {
			_ = f.Cleanup() // nothing more can be done about a leftover
		}
	}()
	for _, name := range outputs {
		f, err := renameio.NewPendingFile(filepath.Join(dir, name), renameio.WithTempDir(dir), renameio.WithPermissions(0o644))
		if err != nil {
			return err
		}
		pending = append(pending, f)
		if _, err := f.Write(files[name]); err != nil {
			return err
		}
	}
	for _, f := range pending {
		if err := f.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) encode() (map[string][]byte, error) {
	report, reportErr := json.MarshalIndent(r.Report, "", "  ")
	plan, planErr := mapfile.EncodePNG(r.run.World.Plan())
	drawing, drawingErr := r.picture().PNG()
	description, pgm := mapfile.Encode(r.run.floor, "map.pgm")
	return map[string][]byte{
		"report.json": append(report, '\n'), "trace.csv": r.Trace(), "run.png": drawing, "plan.png": plan,
		"map.yaml": description, "map.pgm": pgm,
	}, errors.Join(reportErr, planErr, drawingErr)
}

// Trace returns trace.csv.
func (r *Result) Trace() []byte {
	out := []byte("t,floor,x,y,yaw,vacuum,mop,battery\n")
	number := func(v float64, decimals int, after byte) {
		out = append(strconv.AppendFloat(out, v, 'f', decimals, 64), after)
	}
	bit := map[bool]float64{true: 1}
	for _, s := range r.run.Truth.Trace() {
		number(s.Time, 1, ',')
		number(0, 0, ',')
		number(s.Pose.X, 5, ',')
		number(s.Pose.Y, 5, ',')
		number(s.Pose.Yaw, 5, ',')
		number(bit[s.Vacuum], 0, ',')
		number(bit[s.Mop], 0, ',')
		number(s.Battery, 5, '\n')
	}
	return out
}

func (r *Result) picture() picture.Run {
	truth := r.run.Truth
	p := picture.Run{
		Title:   fmt.Sprintf("%s: %s", filepath.Base(r.World), r.Outcome),
		Caption: r.Headline(), Plan: r.run.World.Solid, Solid: truth.Solid(), Wanted: r.Score.Coverable,
		Done: r.Score.Swept, DoneLabel: "cleaned", Dock: truth.Dock(), Robot: truth.State().Pose, Radius: truth.Params().Radius,
	}
	if r.Cleaning == nil {
		p.Done, p.DoneLabel = grid.Convert(r.run.floor, grid.IsFree), "mapped"
	}
	for _, s := range truth.Trace() {
		if n := len(p.Track); n == 0 || p.Track[n-1].Cleaning != s.Vacuum {
			stretch := picture.Stretch{Cleaning: s.Vacuum}
			if n > 0 {
				stretch.Path = geom.Path{p.Track[n-1].Path.End()}
			}
			p.Track = append(p.Track, stretch)
		}
		if last := &p.Track[len(p.Track)-1]; len(last.Path) == 0 || last.Path.End() != s.Pose.Point {
			last.Path = append(last.Path, s.Pose.Point)
		}
	}
	for _, rug := range r.run.World.Rugs {
		p.Rugs = append(p.Rugs, rug.Outline())
	}
	return p
}
