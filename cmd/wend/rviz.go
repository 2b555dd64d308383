package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/rviz"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

type rvizFlags struct {
	world, savedMap, body, namespace, file string
	nav2, print                            bool
}

func newRViz(rosArgs []string) *cobra.Command {
	var f rvizFlags
	c := &cobra.Command{
		Use:   "rviz [--ros-args …]",
		Short: "Open RViz on a running robot",
		Long: `Opens RViz with the displays for a robot, zoomed to the floor that --world or
--map names. ROS 2 must be sourced. What follows --ros-args goes to RViz.`,
		Example: "  wend rviz --world flat\n  wend rviz --world hotel --namespace robot1 --nav2-panel\n  wend rviz --print >mine.rviz",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return f.run(rosArgs) },
	}
	c.Flags().StringVar(&f.world, "world", "", "the world or the building to show whole: a built-in `name`, or a file")
	c.Flags().StringVar(&f.savedMap, "map", "", "the map_server `file` to show whole")
	c.Flags().StringVar(&f.body, "body", "", "the robot: a built-in body's `name`, or a file")
	c.Flags().BoolVar(&f.nav2, "nav2-panel", false, "add the panel and the goal tool of nav2_rviz_plugins")
	c.Flags().StringVar(&f.file, "config", "", "an .rviz `file` of your own, in place of the one that the flags above give")
	c.Flags().BoolVar(&f.print, "print", false, "print the configuration, and do not open RViz")
	addNamespace(c, &f.namespace)
	c.MarkFlagsMutuallyExclusive("config", "print")
	return c
}

func (f *rvizFlags) run(rosArgs []string) error {
	config, err := f.config()
	if err != nil {
		return err
	}
	if f.print {
		fmt.Print(config.Text())
		return nil
	}
	if f.file == "" {
		f.file, err = config.File()
	}
	if err != nil {
		return failure{err}
	}
	if f.namespace != "" {
		rosArgs = append(rosArgs, "-r", "__ns:="+path.Join("/", f.namespace), "-r", "/tf:=tf", "-r", "/tf_static:=tf_static")
	}
	return failure{rviz.Open(f.file, rosArgs)}
}

// config checks the flags, and returns the configuration that they give.
func (f *rvizFlags) config() (config rviz.Config, err error) {
	for _, name := range []*string{&f.world, &f.savedMap, &f.body, &f.file} {
		*name = input.ExpandHome(*name)
	}
	if f.file != "" {
		// RViz would silently take its default in place of a file that is missing.
		_, err = input.Read(f.file, input.YAMLLimitMB)
		return config, err
	}
	// Starting one node checks the body and the namespace.
	robot := stack.Config{Nodes: []string{stack.Markers}, Body: f.body, Options: ros.NodeOptions{Namespace: f.namespace}}
	if _, err := dryRun(robot); err != nil {
		return config, err
	}
	if f.savedMap != "" {
		config, err = rviz.ForMap(f.savedMap)
	} else {
		config, err = rviz.ForWorld(f.world)
	}
	config.Mapless = !stack.Config{Body: f.body}.Has(stack.Mapper)
	config.Nav2 = f.nav2
	if config.Mapless && config.Nav2 {
		return config, errors.New("a body without a lidar has no navigator; leave out Nav2's panel")
	}
	return config, err
}

// checkRViz makes the checks with which "wend rviz" begins, if the launch opens it.
func (a launchArguments) checkRViz() error {
	if !isTrue(a["rviz"]) {
		return nil
	}
	f := rvizFlags{body: a["body"], file: a["rviz_config"], nav2: isTrue(a["nav2_panel"])}
	_, err := f.config()
	return cmp.Or(err, rviz.CheckInstalled())
}
