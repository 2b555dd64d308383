package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/stack"
)

const rosArgsHelp = `
After --ros-args come ROS 2's own arguments, up to the end or to --:
  -r FROM:=TO   -p NAME:=VALUE   --params-file FILE   --log-level LEVEL`

// liveFlags are shared by the commands that run nodes until they are interrupted.
type liveFlags struct {
	simFlags
	portFlags
	mqtt                             mqttFlags
	namespace, listen, camera, lidar string
	address                          string // where the web page is served, once it is
}

func (f *liveFlags) add(c *cobra.Command) {
	f.simFlags.add(c, "")
	addNamespace(c, &f.namespace)
	f.addPort(c)
	f.mqtt.add(c)
	c.Flags().StringVar(&f.lidar, "lidar", "",
		"a real lidar as `MODEL:DEVICE`, such as ld19:/dev/ttyUSB0; the model may be left to the body")
	c.Flags().StringVar(&f.camera, "camera", "", "a real camera's `device`: rpicam, or one such as /dev/video0")
	c.Flags().StringVar(&f.listen, "listen", "",
		"`HOST:PORT` of the web page; any but loopback needs the token that is printed (default 127.0.0.1:8080)")
}

func addNamespace(c *cobra.Command, namespace *string) {
	c.Flags().StringVar(namespace, "namespace", "", "the robot's `name`, under which its nodes, topics and tf are")
}

// listNodes sets the graph to that of a simulated robot, with the dashboard, the markers and the drivers that the flags name.
// The robot delivers if the world is a building.
func (f *liveFlags) listNodes() {
	more := []string{stack.Simulator, stack.Dashboard, stack.Markers}
	if f.camera != "" {
		more = append(more, stack.Camera)
	}
	if f.lidar != "" {
		more = append(more, stack.Lidar)
	}
	if site.IsBuilding(f.World) {
		f.Nodes = stack.DeliveryNodes(more...)
	} else {
		f.Nodes = stack.CleaningNodes(more...)
	}
}

// parse reads the ROS 2 arguments, which take precedence over the defaults and --params.
func (f *liveFlags) parse(args []string, defaults ...string) (err error) {
	f.Options, err = ros.ParseArgs(slices.Concat(defaults, f.parameterArgs(), args))
	if err != nil {
		return err
	}
	if f.listen != "" {
		f.Options.Parameters.Set("/**/"+stack.Dashboard, "listen", f.listen)
	}
	if f.camera != "" {
		f.Options.Parameters.Set("/**/"+stack.Camera, "video.device", f.camera)
	}
	f.mqtt.apply(f.Options.Parameters)
	f.applyLidar()
	f.applyPort(f.Options.Parameters)
	f.applySensors()
	f.Options.Namespace = f.namespace
	if f.namespace != "" {
		keepTFInNamespace(f.Options)
	}
	return nil
}

func (f *liveFlags) applyLidar() {
	if f.lidar == "" {
		return
	}
	model, port, _ := strings.Cut(f.lidar, ":")
	if strings.Contains(model, "/") {
		model = ""
		port = f.lidar
	}
	for name, value := range map[string]string{"lidar.model": model, "lidar.port": port} {
		if value != "" {
			f.Options.Parameters.Set("/**/"+stack.Lidar, name, value)
		}
	}
}

func keepTFInNamespace(opts ros.NodeOptions) {
	for _, topic := range []string{"tf", "tf_static"} {
		if opts.Remap["/"+topic] == "" {
			opts.Remap["/"+topic] = topic
		}
	}
}

// dryRun starts the nodes on a private graph, so that bad input is refused before ROS 2 sees any of them.
// The nodes of the returned stack are closed.
func dryRun(c stack.Config) (*stack.Stack, error) {
	graph := ros.NewLockstep(0)
	defer graph.Close()
	c.Options.Console = nil
	return stack.Start(graph, c)
}

// prepareOutput checks --out against the stack of a dry run.
func (f *liveFlags) prepareOutput(s *stack.Stack) error {
	switch {
	case f.out == "":
		return nil
	case s.Place == sim.Place{}:
		return fmt.Errorf("--out %s: only the simulator can report on a run; give this flag to it", f.out)
	}
	return run.NewRecorder(s, f.seed).Prepare(f.out)
}

// start starts one robot, or a fleet. The recorder does not listen yet.
func (f *liveFlags) start(live *ros.Live) ([]*stack.Stack, *run.Recorder, error) {
	if f.Robots > 1 {
		fleet, err := stack.StartFleet(live, f.Config)
		if err != nil {
			return nil, nil, err
		}
		return fleet.Robots, run.NewFleetRecorder(fleet, f.seed), nil
	}
	s, err := stack.Start(live, f.Config)
	if err != nil {
		return nil, nil, err
	}
	return []*stack.Stack{s}, run.NewRecorder(s, f.seed), nil
}

// serve runs the nodes until ctx is done, and then writes the report if one is wanted.
func (f *liveFlags) serve(ctx context.Context, live *ros.Live, started func(*stack.Stack) error) error {
	began := time.Now()
	live.Seed = f.seed
	robots, recorder, err := f.start(live)
	var page string
	if err == nil && recorder.Dashboard != nil {
		f.address, page, err = recorder.Dashboard.Listen()
	}
	if err == nil {
		err = started(robots[0])
	}
	if err != nil {
		_ = live.Close() // The first error is the more useful one.
		return failure{err}
	}
	warn(recorder.Warning())
	if f.out != "" {
		recorder.ListenLive()
	}
	for _, robot := range robots {
		if f.out == "" && robot.Truth != nil {
			robot.Nodes[0].Post(robot.Truth.StopTracing)
		}
	}
	if page != "" {
		fmt.Println("The robot's page is at", page)
	}
	if f.out == "" {
		if err := errors.Join(recorder.Wait(ctx), live.Close()); err != nil {
			return failure{err}
		}
		return nil
	}
	result, err := recorder.Await(ctx, live, began)
	if err != nil {
		return failure{err}
	}
	err = f.report(result)
	if err != nil || ctx.Err() != nil {
		return err
	}
	return failure{errors.New(result.Message)}
}
