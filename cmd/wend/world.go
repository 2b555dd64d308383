package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

func newWorld() *cobra.Command {
	c := &cobra.Command{
		Use:   "world",
		Short: "Check, generate, import and convert worlds",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(newCheck(), newGenerate(), newImport(), newSDF())
	return c
}

// worldFlags are shared by the commands that read a world without running a robot in it.
type worldFlags struct {
	world.Options
	body    string
	margins space.Margins
}

func (f *worldFlags) add(c *cobra.Command) {
	addPlanFlags(c, &f.Resolution, &f.Dock)
	addBody(c, &f.body, stack.Vacuum+", or "+stack.Courier+" for a building")
}

// readRadius sets Radius to that of the body. It decides where the dock goes, and which floor is reachable.
func (f *worldFlags) readRadius(worldName string) error {
	if site.IsBuilding(worldName) {
		return f.readBody(stack.Courier)
	}
	return f.readBody(stack.Vacuum)
}

// readBody sets Radius and the margins.
func (f *worldFlags) readBody(defaultBody string) error {
	// No node starts. The stack only reads the body's parameters.
	s, err := dryRun(stack.Config{Body: cmp.Or(f.body, defaultBody), Without: stack.Names()})
	if err != nil {
		return err
	}
	graph := ros.NewLockstep(0)
	defer graph.Close()
	body := drive.Vacuum()
	f.margins = space.DefaultMargins()
	_, err = graph.Start("base", s.Config.Options, func(n *ros.Node) error { return cmp.Or(n.Declare(&body), n.Declare(&f.margins)) })
	f.Radius = body.Radius
	return err
}

func newSDF() *cobra.Command {
	var f worldFlags
	c := &cobra.Command{
		Use:     "sdf WORLD",
		Short:   "Print a world as SDF, for Gazebo",
		Long:    "Prints a built-in world, a world file, a map, a picture or a building as an SDF world, without a robot.",
		Example: "  wend world sdf plan.png > plan.sdf",
		Args:    oneWorld,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := f.readRadius(args[0]); err != nil {
				return err
			}
			if site.IsBuilding(args[0]) {
				return printBuilding(args[0], f.Radius)
			}
			return printWorld(args[0], f.Options)
		},
	}
	f.add(c)
	return c
}

func printWorld(name string, opts world.Options) error {
	w, err := world.Load(name, opts)
	if err != nil {
		return err
	}
	warn(w.Warning)
	text, err := sdf.World(w)
	fmt.Print(text)
	return err
}

func printBuilding(name string, radius float64) error {
	s, err := site.Load(name, radius)
	if err != nil {
		return err
	}
	warn(s.Warning)
	text, err := sdf.Building(s)
	fmt.Print(text)
	return err
}

func oneWorld(c *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one world, as in: %s flat", c.CommandPath())
	}
	return nil
}
