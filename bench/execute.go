package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// These outcomes are the bench's own.
const (
	outcomeRefused   = "refused"
	outcomeOutOfTime = "out_of_time"
)

// task is a trial, and where and how to run it.
type task struct {
	Trial trial
	Base  folder
	// Dir takes the run's files: all of them, or only the report and the log.
	Dir      string
	AllFiles bool
	Timeout  time.Duration
}

// runner runs tasks in this process.
type runner struct {
	methods   Methods
	configure func(*stack.Config)
}

// robot is a trial whose nodes have started.
type robot struct {
	*run.Run
	mission run.Mission
	python  *python.Session
	// own is how many of the last nodes are not Wend's.
	own int
}

func (r *robot) close() {
	defer r.python.Close()
	r.Graph.Close()
}

// config returns what the command of a trial would start.
func (t task) config() (c stack.Config, err error) {
	nodes := stack.CleaningNodes
	switch t.Trial.Job {
	case run.Navigate:
		nodes = stack.NavigationNodes
	case run.Deliver:
		nodes = stack.DeliveryNodes
	}
	c = stack.Config{
		Nodes: nodes(stack.Simulator), Body: t.Base.body(t.Trial.Body), Map: t.Base.file(t.Trial.Map),
		Resolution: t.Trial.Resolution, Dock: poseOf(t.Trial.Dock),
	}
	var args commandLine
	args.flag("--params-file", t.Base.file(t.Trial.Params))
	for _, assignment := range t.Trial.Parameters {
		args.flag("-p", assignment)
	}
	given, err := ros.ParseArgs(args)
	if err != nil {
		return c, err
	}
	c.Options.Parameters = given.Parameters
	c.World, err = t.Trial.worldFile(t.Base, t.Trial.Job, filepath.Join(t.Dir, "world"))
	return c, err
}

// worldFile returns the name by which a world is loaded. It first writes a generated one to a folder.
func (s scenario) worldFile(base folder, job, scratch string) (string, error) {
	if s.Generated == nil {
		return base.world(s.World), nil
	}
	files, err := generate.Files(*s.Generated)
	if err == nil {
		err = os.MkdirAll(scratch, 0o755)
	}
	if err == nil {
		err = writeFiles(scratch, files)
	}
	return filepath.Join(scratch, generatedFile(job)), err
}

func writeFiles(dir string, files map[string][]byte) error {
	return output.Names(slices.Sorted(maps.Keys(files))).Write(dir, files)
}

func poseOf(numbers *[3]float64) *geom.Pose {
	if numbers == nil {
		return nil
	}
	return new(geom.NewPose(numbers[0], numbers[1], numbers[2]))
}

// choose sets the parameters by which the nodes learn a trial's choices.
func (t task) choose(parameters *ros.Overrides) {
	// No run may learn from another. A courier needs a folder for its queue.
	parameters.Set("/**", "state_folder", "")
	if t.Trial.Job == run.Deliver {
		parameters.Set("/**/"+stack.Delivery, "state_folder", filepath.Join(t.Dir, "state"))
	}
	for _, choice := range [][3]string{
		{stack.Simulator, "sensors", t.Trial.Sensors}, {stack.Delivery, "order", t.Trial.Order},
		{"navigator", "planner_id", t.Trial.Planner}, {"navigator", "controller_id", t.Base.method(t.Trial.Controller)},
	} {
		if choice[2] != "" {
			parameters.Set("/**/"+choice[0], choice[1], choice[2])
		}
	}
}

func (t task) mission() (m run.Mission) {
	m.Job = t.Trial.Job
	m.Order = wend_msgs.CleaningOrder{Strategy: t.Base.method(t.Trial.Strategy), Mode: t.Trial.Mode}
	for _, z := range t.Trial.Zones {
		zone := wend_msgs.Zone{Kind: z.Kind}
		for _, corner := range z.Corners {
			zone.Outline = append(zone.Outline, geometry_msgs.Point{X: corner[0], Y: corner[1]})
		}
		m.Zones = append(m.Zones, zone)
	}
	if trip := t.Trial.Trip; trip != nil {
		m.Goal = run.Goal{
			Point:  geom.Point{X: trip.To[0], Y: trip.To[1]},
			Within: cmp.Or(trip.Within, run.DefaultWithin), TimeLimit: ros.Seconds(cmp.Or(trip.TimeLimit, run.DefaultTimeLimit)),
		}
		if len(trip.To) == 3 {
			m.Goal.Yaw = &trip.To[2]
		}
	}
	return m
}

// start starts a task's nodes. If survey is false, a courier is left with the true plans.
func (r runner) start(ctx context.Context, t task, log io.Writer, survey bool) (*robot, error) {
	c, err := t.config()
	if err != nil {
		return nil, err
	}
	if r.configure != nil {
		r.configure(&c)
	}
	t.choose(c.Options.Parameters)
	nodes := r.methods.plugIn(t.Trial, &c)
	started := &robot{mission: t.mission()}
	if t.Trial.Trip != nil {
		c.Start = poseOf(t.Trial.Trip.From)
		err = started.mission.Goal.Configure(&c)
	}
	if err == nil && survey {
		c, err = c.Survey(ctx, t.Trial.Seed, nil)
	}
	if err != nil {
		return nil, err
	}
	c.Options.Console = log
	classes := python.Methods{
		Strategy: started.mission.Order.Strategy, Controller: t.Base.method(t.Trial.Controller), Explorer: t.Base.method(t.Trial.Explorer),
	}
	started.python, err = python.Start(ctx, classes, &c, t.Trial.Seed, log)
	if err != nil {
		return nil, err
	}
	nodes = append(nodes, started.python.Nodes...)
	started.own = len(nodes)
	started.Run, err = run.New(c, t.Trial.Seed, nodes...)
	if err != nil {
		started.python.Close()
		return nil, err
	}
	return started, nil
}

// execute runs a task, and stores its result unless ctx is done first. Only a failure to store is an error.
func (r runner) execute(ctx context.Context, t task, log io.Writer) error {
	limited, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	ended, record := r.simulate(limited, t, log)
	if ctx.Err() != nil {
		return nil
	}
	if errors.Is(limited.Err(), context.DeadlineExceeded) && record.Outcome != wend_msgs.RunMissionResultDone {
		record.Outcome, record.Message = outcomeOutOfTime, t.overdue()
	}
	if ended != nil {
		ended.Outcome, ended.Message = record.Outcome, record.Message
		if err := t.writeFiles(ended); err != nil {
			return err
		}
	}
	return t.store(record)
}

func (t task) overdue() string {
	return fmt.Sprintf("it took over %v of wall time; raise timeout", t.Timeout)
}

// simulate returns no result of the simulation if the nodes did not start, or if one panicked.
func (r runner) simulate(ctx context.Context, t task, log io.Writer) (ended *run.Result, rec record) {
	defer func() {
		if cause := recover(); cause != nil {
			_, _ = fmt.Fprintf(log, "panic: %v\n\n%s", cause, debug.Stack()) // The record has the cause too.
			ended, rec = nil, record{Outcome: run.OutcomeCrashed, Message: "panic: " + firstLine(fmt.Sprint(cause))}
		}
	}()
	started, err := r.start(ctx, t, log, true)
	if err != nil {
		return nil, record{Outcome: outcomeRefused, Message: err.Error()}
	}
	defer started.close()
	if t.Trial.Trip != nil {
		if err := started.mission.Goal.Check(started.World); err != nil {
			return nil, record{Outcome: outcomeRefused, Message: err.Error()}
		}
	}
	if t.Trial.Rooms != nil {
		started.SendOrders(started.Operator, t.Trial.Rooms)
	}
	ended = started.ExecuteMission(ctx, started.mission, nil)
	if t.Trial.Generated != nil {
		ended.World = t.Trial.World
	}
	return ended, recordOf(ended)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func (t task) writeFiles(ended *run.Result) error {
	if !t.AllFiles {
		report, err := ended.JSON()
		return cmp.Or(err, writeFiles(t.Dir, map[string][]byte{"report.json": report}))
	}
	files, err := ended.Files()
	if err != nil {
		return err
	}
	return writeFiles(t.Dir, files)
}
