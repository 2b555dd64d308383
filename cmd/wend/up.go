package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/lab"
	"github.com/wend-robotics/wend/internal/app/recording"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/stack"
)

type upFlags struct {
	liveFlags
	robot, mission *choice
	speed          float64
	notes          recording.Notes
}

func newUp(rosArgs []string) *cobra.Command {
	f := upFlags{
		robot:   newChoice("sim", "gazebo", "serial", "external"),
		mission: newChoice("none", "clean", "explore"),
	}
	c := &cobra.Command{
		Use:   "up [--ros-args …]",
		Short: "Run all the nodes live, in one process",
		Long: `Runs the nodes in the ROS 2 graph, until Ctrl-C, and prints the address of a web
page from which to watch and command them. It needs no ROS installation.

With --robot sim or gazebo the nodes follow the simulator's /clock. With --robot
serial they drive the base on --port, with the lidar on --lidar, or with any
driver that offers scan. With --robot external the robot's own drivers must offer scan,
odom and tf, and take cmd_vel. With --out, Ctrl-C writes the same files as
"wend clean".
` + rosArgsHelp,
		Example: `  wend up --mission clean --speed 5
  wend up --without explorer
  wend up --world hotel
  wend up --world hotel --robots 3
  wend up --listen :8080 --state home
  wend up --state home --mqtt mqtts://wend@homeassistant.local --mqtt-password-file mqtt.txt
  wend up --robot gazebo --gui --world my.sdf --dock 1,2,0
  wend up --robot serial --port /dev/ttyUSB0 --camera rpicam
  wend up --robot serial --body roomba --port /dev/ttyUSB0 --lidar /dev/ttyUSB1
  wend up --robot external --body turtlebot4 --without description
  wend up --robot external --ros-args -p enable_stamped_cmd_vel:=true`,
		Args: noArguments,
		RunE: func(c *cobra.Command, _ []string) error {
			ctx := ros.UntilSignal(c.Context())
			if err := f.check(c, rosArgs); err != nil {
				return err
			}
			err := f.survey(ctx, false)
			if ctx.Err() != nil {
				return nil // Ctrl-C is the normal way to end this command.
			}
			if err != nil {
				return err
			}
			return errors.Join(f.run(ctx), f.recordingError())
		},
	}
	c.Flags().Var(f.robot, "robot", "what to drive")
	c.Flags().Var(f.mission, "mission", "the job to begin with")
	c.Flags().StringSliceVar(&f.Without, "without", nil, "leave out a `node`, so as to run your own; can be repeated")
	c.Flags().IntVar(&f.Robots, "robots", 1, "the `number` of simulated couriers; more than one have a dispatcher")
	c.Flags().Float64Var(&f.speed, "speed", 1, "the simulator's real-time `factor`")
	f.add(c)
	f.addRecord(c)
	return c
}

// run restarts all nodes for each floor plan that is uploaded through the web page.
func (f *upFlags) run(ctx context.Context) error {
	uploads, err := os.MkdirTemp("", "wend-plan")
	if err != nil {
		return failure{err}
	}
	defer os.RemoveAll(uploads) //nolint:errcheck // The folder is temporary.
	for {
		plan, err := f.runOnce(ctx, uploads)
		if err != nil || plan == nil || ctx.Err() != nil {
			return err
		}
		f.World = plan.File
		f.Resolution = plan.Resolution
		f.Dock, f.Start = nil, nil
		f.Options.Parameters.Set("/**/"+stack.Dashboard, "listen", f.address)
	}
}

// runOnce runs the nodes until ctx is done, or until a floor plan is uploaded, which it returns.
// An emergency stop that is on by then holds the next robot too.
func (f *upFlags) runOnce(ctx context.Context, uploads string) (next *lab.Plan, err error) {
	live, err := ros.Open()
	if errors.Is(err, ros.ErrNoMiddleware) && f.selfContained() {
		fmt.Fprintln(os.Stderr, "wend: ROS 2 cannot see these nodes:", err)
		live, err = ros.NewLive(), nil
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var nodes *stack.Stack
	err = f.serve(ctx, live, func(s *stack.Stack) (err error) {
		nodes = s
		if err := f.startRecording(live, s.Config.Options, f.notes); err != nil {
			return err
		}
		namespace := path.Dir(s.Nodes[0].FullName())
		what := fmt.Sprintf("%d nodes are up in %s", len(s.Nodes), namespace)
		if f.Robots > 1 {
			what = fmt.Sprintf("%d robots are up in %s and so on", f.Robots, namespace)
		}
		fmt.Printf("%s (transport: %s); Ctrl-C stops them\n", what, ros.Transport())
		if s.World == nil || f.lists(stack.Gazebo) || s.Dashboard == nil {
			return nil
		}
		l := lab.Lab{Config: f.Config, Radius: s.Truth.Params().Radius, Seed: f.seed, Folder: uploads}
		// A state folder, a given map, a report and a recording all belong to the first floor plan, so each rules out uploads.
		if !s.Dashboard.Remembers() && f.Map == "" && f.out == "" && f.record == "" {
			l.Restart = func(plan lab.Plan) {
				next = &plan
				go s.Dashboard.AfterUploads(cancel)
			}
		}
		_, err = live.Start("lab", ros.NodeOptions{Namespace: namespace}, l.Start)
		return err
	})
	if next != nil {
		f.Options.Parameters.Set("/**", "start_stopped", nodes.Dashboard.Stopped())
	}
	return next, err
}

// selfContained reports whether the robot needs no node from outside this process.
func (f *upFlags) selfContained() bool {
	needsLidarDriver := !f.lists(stack.Lidar) && !slices.Contains(f.Running(), stack.Bouncer)
	return f.simulated() || f.lists(stack.Serial) && !needsLidarDriver
}

func (f *upFlags) simulated() bool { return f.robot.chosen == "sim" || f.robot.chosen == "gazebo" }

// check applies the arguments to the configuration, and validates it in a dry run.
func (f *upFlags) check(c *cobra.Command, rosArgs []string) error {
	f.listNodes()
	if err := f.parse(rosArgs, "-p", fmt.Sprint("use_sim_time:=", f.simulated())); err != nil {
		return err
	}
	keepTFInNamespace(f.Options)
	if c.Flags().Changed("mission") {
		f.Options.Parameters.Set("/**/mission", "autostart", f.mission.chosen)
	}
	if c.Flags().Changed("speed") {
		f.Options.Parameters.Set("/**/simulator", "real_time_factor", f.speed)
	}
	if err := f.applyRobot(c); err != nil {
		return err
	}
	if err := f.listHomeAssistant(); err != nil {
		return err
	}
	if err := f.checkWithout(c); err != nil {
		return err
	}
	return f.dryRunWholeGraph()
}

// applyRobot puts the hardware that --robot names in the simulator's place, and refuses flags that do not go with it.
func (f *upFlags) applyRobot(c *cobra.Command) error {
	robot := f.robot.chosen
	switch {
	case robot != "serial" && f.portFlags != portFlags{}:
		return errors.New("--port, --driver: these are for a physical base; add --robot serial")
	case f.simulated() && f.lidar != "":
		return errors.New("--lidar: this is for a real robot; add --robot serial, or choose a simulated lidar with -p lidar.model:=NAME")
	case f.simulated() && f.camera != "":
		return errors.New("--camera: a simulated robot has a camera of its own; leave it out")
	case f.Robots < 1 || f.Robots > stack.MaxRobots:
		return fmt.Errorf("--robots: give from 1 to %d", stack.MaxRobots)
	case f.Robots > 1 && (robot != "sim" || !f.lists(stack.Delivery) || f.withoutSimulator() || f.record != ""):
		return errors.New("--robots: needs a building as --world and Wend's own simulator, and cannot be recorded; " +
			"start each real robot with -p fleet:=true")
	case robot != "gazebo" && f.gui:
		return errGUINeedsGazebo
	}
	if !f.simulated() {
		f.Without = append(f.Without, stack.Simulator)
	}
	switch robot {
	case "serial":
		f.replaceNode(stack.Simulator, stack.Serial)
	case "gazebo":
		if c.Flags().Changed("speed") {
			f.Options.Parameters.Set("/**/"+stack.Gazebo, "top_speed", f.speed)
		}
		return f.useGazebo(c.Context())
	}
	return nil
}

// dryRunWholeGraph also starts the nodes that are left out, because a parameter file may have sections for them.
func (f *upFlags) dryRunWholeGraph() error {
	whole := f.Config
	whole.Without = nil
	if f.withoutSimulator() && !f.lists(stack.Delivery) {
		// A robot of any size fits here.
		whole.World = "empty"
		whole.Dock = new(geom.NewPose(2, 2, 0))
	}
	s, err := dryRun(whole)
	if err != nil {
		return err
	}
	if err := s.CheckParameters(); err != nil {
		return err
	}
	if f.withoutSimulator() {
		s.Place = sim.Place{}
	}
	f.notes, err = f.notesOn(s)
	return cmp.Or(err, f.checkRecord(false), f.prepareOutput(s))
}

// notesOn describes the robot for its recording. The nodes of a real robot have other defaults than those of the whole graph.
func (f *upFlags) notesOn(whole *stack.Stack) (notes recording.Notes, err error) {
	if f.record == "" {
		return notes, nil
	}
	s := whole
	if f.withoutSimulator() {
		s, err = dryRun(f.Config)
	}
	if err != nil {
		return notes, err
	}
	return recording.NotesOn(s, f.seed), nil
}

func (f *upFlags) checkWithout(c *cobra.Command) error {
	names := stack.Names()
	for i, name := range f.Without {
		f.Without[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(names, f.Without[i]) {
			return fmt.Errorf("--without %s: no such node; %s", name, input.Suggest(name, names))
		}
	}
	switch {
	case len(f.Running()) == 0:
		return errors.New("--without: no node is left; keep at least one")
	case f.lists(stack.Delivery) && f.mission.chosen != "none":
		return errors.New("--mission: in a building the robot delivers; send it orders on delivery/add")
	case slices.Contains(f.Without, "mission") && f.mission.chosen != "none":
		return errors.New("--mission: needs the mission node; take it off --without")
	case f.withoutSimulator() && !f.lists(stack.Delivery):
		return rejectSimulatorFlags(c)
	}
	return nil
}

// withoutSimulator reports whether nothing in this process simulates the robot.
func (f *upFlags) withoutSimulator() bool {
	if f.lists(stack.Gazebo) {
		return slices.Contains(f.Without, stack.Gazebo)
	}
	return slices.Contains(f.Without, stack.Simulator)
}
