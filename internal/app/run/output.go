package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
)

// outputs are the files of a run, in the order in which they are written.
// The report comes last, so a new report implies that the other files are new too.
var outputs = output.Names{"trace.csv", "run.png", "plan.png", "map.pgm", "map.yaml", "run.log", "report.json"}

// DeliveryOutputs are the files of a delivery round.
var DeliveryOutputs = output.Names{"trace.csv", "run.png", "run.log", "report.json"}

// Prepare is [output.Names.Prepare] for a run.
func (r *Recorder) Prepare(dir string) error {
	if r.Site != nil {
		return DeliveryOutputs.Prepare(dir, r.Site.Sources...)
	}
	return r.outputNames(dir).Prepare(dir, r.World.Sources...)
}

// outputNames omits the map files if they would overwrite the map that the robot was given.
func (r *Recorder) outputNames(dir string) output.Names {
	return slices.DeleteFunc(slices.Clone(outputs), func(name string) bool {
		return strings.HasPrefix(name, "map.") && output.Same(filepath.Join(dir, "map.yaml"), r.Config.Map)
	})
}

// Write replaces the files in dir.
func (r *Result) Write(dir string) error {
	names := DeliveryOutputs
	if r.site == nil {
		names = r.recorder.outputNames(dir)
	}
	files, err := r.Files()
	if err != nil {
		return err
	}
	if r.recorder != nil {
		files["run.log"] = r.recorder.log
	}
	return names.Write(dir, files)
}

// Files returns the contents of the run's files, but for its log.
func (r *Result) Files() (map[string][]byte, error) {
	if r.site != nil {
		return r.encodeDelivery()
	}
	return r.encode()
}

func (r *Result) encode() (map[string][]byte, error) {
	report, reportErr := r.JSON()
	plan, planErr := mapfile.EncodePNG(r.recorder.World.Plan())
	drawing, drawingErr := r.draw()
	description, pgm := mapfile.Encode(r.robotMap, "map.pgm")
	return map[string][]byte{
		"report.json": report, "trace.csv": r.Trace(), "run.png": drawing, "plan.png": plan,
		"map.yaml": description, "map.pgm": pgm,
	}, errors.Join(reportErr, planErr, drawingErr)
}

func (r *Result) draw() ([]byte, error) {
	if r.Trip != nil {
		return r.tripPicture().PNG()
	}
	return r.floorPicture().PNG()
}

// traces returns that of each robot.
func (r *Result) traces() [][]sim.State {
	traces := [][]sim.State{r.states}
	if r.recorder != nil {
		for _, other := range r.recorder.everyone()[1:] {
			traces = append(traces, other.Truth.Trace())
		}
	}
	return traces
}

// Trace returns the contents of trace.csv. That of a fleet has one robot after another, with its number in a further column.
func (r *Result) Trace() []byte {
	traces := r.traces()
	const lineLength = 52 // as a rule, at most
	out := append(make([]byte, 0, lineLength*len(traces)*len(traces[0])), "t,floor,x,y,yaw,vacuum,mop,battery"...)
	if len(traces) > 1 {
		out = append(out, ",robot"...)
	}
	number := func(before byte, v float64, decimals int) {
		out = strconv.AppendFloat(append(out, before), v, 'f', decimals, 64)
	}
	bit := map[bool]float64{true: 1}
	for robot, trace := range traces {
		for _, s := range trace {
			number('\n', s.Time, 1)
			number(',', float64(s.Floor), 0)
			number(',', s.Pose.X, 5)
			number(',', s.Pose.Y, 5)
			number(',', s.Pose.Yaw, 5)
			number(',', bit[s.Vacuum], 0)
			number(',', bit[s.Mop], 0)
			number(',', s.Battery, 5)
			if len(traces) > 1 {
				number(',', float64(robot+1), 0)
			}
		}
	}
	return append(out, '\n')
}

func (r *Result) floorPicture() picture.Run {
	truth := r.recorder.Truth
	w := r.recorder.World
	p := picture.Run{
		Title:   fmt.Sprintf("%s: %s", filepath.Base(r.World), r.Outcome),
		Caption: r.Headline(),
		Plan:    w.Solid, Solid: truth.Solid(),
		Wanted: r.Score.Coverable, Done: r.Score.Swept, DoneLabel: "cleaned", Wet: r.Score.Wet,
		KeepOut: r.brief.KeepOut, NoMop: r.brief.NoMop,
		Dock: truth.Dock(), Robot: truth.State().Pose, Radius: truth.Params().Radius,
		Track: splitTrack(truth.Trace()),
	}
	if r.Cleaning != nil {
		p.Title = fmt.Sprintf("%s, %s: %s", filepath.Base(r.World), filepath.Base(r.Strategy), r.Outcome)
	}
	if r.Cleaning == nil {
		p.Done, p.DoneLabel = grid.FreeCells(r.robotMap), "mapped"
	} else if r.Mode == wend_msgs.CleaningOrderMop {
		p.Done, p.DoneLabel = grid.Mask{}, ""
		p.Wanted = p.Wanted.Clone()
		grid.Keep(p.Wanted, world.Paint(p.Wanted.Layout, w.Rugs), false)
	}
	p.Hazards = hazardOutlines(w)
	for _, h := range r.recorder.hazards {
		p.Found = append(p.Found, truth.MapOrigin.Global(h.Point))
	}
	for _, rug := range w.Rugs {
		p.Rugs = append(p.Rugs, rug.Outline())
	}
	return p
}

func hazardOutlines(w *world.World) (outlines []geom.Path) {
	for _, shape := range slices.Concat(w.Barriers(), w.Cables) {
		outlines = append(outlines, shape.Outline())
	}
	return outlines
}

// splitTrack starts a new stretch wherever the robot is teleported, or starts or stops cleaning.
func splitTrack(trace []sim.State) (track []picture.Stretch) {
	cleaning := func(s sim.State) bool { return s.Vacuum || s.Mop }
	for i, s := range trace {
		if i == 0 || s.Teleported(trace[i-1]) {
			track = append(track, picture.Stretch{Cleaning: cleaning(s)})
		} else if cleaning(s) != cleaning(trace[i-1]) {
			track = append(track, picture.Stretch{Cleaning: cleaning(s), Path: geom.Path{trace[i-1].Pose.Point}})
		}
		last := &track[len(track)-1]
		if len(last.Path) == 0 || last.Path.End() != s.Pose.Point {
			last.Path = append(last.Path, s.Pose.Point)
		}
	}
	return track
}
