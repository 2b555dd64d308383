package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

func newCheck() *cobra.Command {
	var f worldFlags
	var out string
	c := &cobra.Command{
		Use:   "check WORLD",
		Short: "Read a world, and say what is in it",
		Long: `Reads a built-in world, a world file, a map, a picture or a building, and prints its size,
its cells, and how much of its floor the robot can reach. A map that the robot does not
fit into is still a map: that gives a warning. Exit status 2 means that it cannot be read.

For a building it lists all that wend deliver would refuse, and draws building.png.`,
		Example: "  wend world check map.yaml\n  wend world check plan.png --resolution 0.02 --body turtlebot4",
		Args:    oneWorld,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := f.readRadius(args[0]); err != nil {
				return err
			}
			if site.IsBuilding(args[0]) {
				return f.checkBuilding(args[0], out)
			}
			return checkWorld(args[0], f.Options)
		},
	}
	f.add(c)
	c.Flags().StringVar(&out, "out", "out", "`folder` for the picture of a building")
	return c
}

func checkWorld(name string, opts world.Options) error {
	w, dockErr := world.Load(name, opts)
	if dockErr != nil {
		var err error
		w, err = world.Load(name, world.Options{Resolution: opts.Resolution, NoDock: true})
		if err != nil {
			return err
		}
		if opts.Dock != nil || !w.IsBarePlan() {
			return dockErr
		}
	}
	warn(w.Warning)
	m := w.Plan()
	if w.IsBarePlan() {
		m = w.Read
	}
	size := m.Corner().Sub(m.Origin)
	free, occupied, unknown := m.Count(grid.Free), m.Count(grid.Occupied), m.Count(grid.Unknown)
	fmt.Println(name)
	fmt.Printf("  size      %.4g × %.4g m from (%.4g, %.4g); %d × %d cells of %g m\n",
		size.X, size.Y, m.Origin.X, m.Origin.Y, m.Width, m.Height, m.Resolution)
	fmt.Printf("  cells     %d free, %d occupied, %d unknown, %d in between\n", free, occupied, unknown, m.Size()-free-occupied-unknown)
	printWalkers(w.Walkers)
	if dockErr != nil {
		warn(dockErr.Error())
		return nil
	}
	s := space.New(opts.Radius, space.DefaultMargins())
	s.Update(w.Plan().Resample(w.Solid.Refine(0.05), grid.Occupied), nil)
	reach := grid.Grow(s.Reachable(w.Dock.Point), opts.Radius)
	fmt.Printf("  floor     %.1f m² free, of which the robot reaches %.1f\n", m.Area(free), reach.Area(reach.Count(true)))
	fmt.Printf("  dock      %.2f,%.2f,%.2f\n", w.Dock.X, w.Dock.Y, w.Dock.Yaw)
	return nil
}

func printWalkers(walkers []world.Walker) {
	if len(walkers) == 0 {
		return
	}
	kinds := map[string]int{}
	heedless := 0
	for _, w := range walkers {
		kinds[w.Kind]++
		if !w.GivesWay {
			heedless++
		}
	}
	fmt.Printf("  walkers   people %d, pets %d; not giving way %d\n", kinds[world.Person], kinds[world.Pet], heedless)
}
