package bench

// This file starts the robot of a trial, as its command would.

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/wend-robotics/wend/internal/app/generate"
	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// robot is a trial whose nodes have started.
type robot struct {
	*run.Run
	mission run.Mission
	orders  run.Orders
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
		Resolution: t.Trial.Resolution, Dock: poseOf(t.Trial.Dock), Robots: t.Trial.Robots,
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
	started.orders.Rooms = t.Trial.Rooms
	if t.Trial.Day != "" {
		started.orders, _, err = run.ReadDay(t.Base.file(t.Trial.Day), started.Stack)
	}
	if err != nil {
		started.close()
		return nil, err
	}
	return started, nil
}
