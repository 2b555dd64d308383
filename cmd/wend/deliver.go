package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/cells"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/stack"
)

const maxRooms = 500

type deliverFlags struct {
	missionFlags
	rooms        []string
	day          string
	order, model *choice
}

func newDeliver() *cobra.Command {
	f := deliverFlags{order: newChoice(order.Methods...), model: newChoice("physical", "cells")}
	c := &cobra.Command{
		Use:   "deliver --rooms A,B,C | --orders FILE",
		Short: "Take orders to the rooms of a building",
		Long: `A simulated courier picks an order for the rooms, rides the lifts, hands over at
each door, charges when it must, and goes home. A table compares the three orders.

--orders plays a whole day from a CSV file with the columns time, from and to, and
optionally id, size, priority, deadline and pin. The report has each order's wait.

The world is hotel, grand_hotel or a building file. The output folder gets
report.json, trace.csv, run.png and run.log. Ctrl-C stops the run and still
writes them.`,
		Example: `  wend deliver --rooms 201,103,204
  wend deliver --rooms 201,103,204 --model cells --order nearest
  wend deliver --world grand_hotel --rooms 1004,312,718 --sensors realistic
  wend deliver --orders examples/day.csv --robots 2`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("%s: unexpected argument; write the rooms as --rooms A,B,C, with no spaces", args[0])
			}
			return nil
		},
		RunE: func(c *cobra.Command, _ []string) error { return f.deliver(ros.UntilSignal(c.Context())) },
	}
	c.Flags().StringArrayVar(&f.rooms, "rooms", nil, "the `names` of the rooms, with commas between")
	c.Flags().StringVar(&f.day, "orders", "", "a CSV `file` with a day of orders, in place of --rooms")
	c.Flags().IntVar(&f.Robots, "robots", 1, "the `number` of robots; more than one have a dispatcher")
	c.Flags().Var(f.order, "order", "the order of the stops: best is the quickest tour, nearest is nearest neighbour, given is as in --rooms")
	c.Flags().Var(f.model, "model", "cells is the grid reference model, in which the robot steps from cell to cell")
	f.Nodes = stack.DeliveryNodes(stack.Simulator)
	f.addMission(c)
	return c
}

func (f *deliverFlags) deliver(ctx context.Context) error {
	if err := f.readParameters(); err != nil {
		return err
	}
	if f.day != "" && (f.rooms != nil || f.model.chosen == "cells") {
		return errors.New("--orders: goes with neither --rooms nor --model cells; leave those out")
	}
	if f.Robots < 1 || f.Robots > 1 && (f.model.chosen == "cells" || f.robot.chosen != "sim" || f.record != "") {
		return errors.New("--robots: give 1 or more; a fleet goes with neither --model cells, --robot gazebo nor --record")
	}
	if f.model.chosen == "cells" {
		return f.runCellModel()
	}
	state, err := os.MkdirTemp("", "wend-state")
	if err != nil {
		return failure{err}
	}
	defer os.RemoveAll(state) //nolint:errcheck // The folder is temporary.
	f.Options.Parameters.Set("/**/"+stack.Delivery, "state_folder", state)
	if f.order.given {
		f.Options.Parameters.Set("/**/"+stack.Delivery, "order", f.order.chosen)
	}
	if f.day != "" {
		return f.simulate(ctx, run.Deliver, f.readDay)
	}
	return f.simulate(ctx, run.Deliver, func(s *stack.Stack) (orders run.Orders, err error) {
		rooms, err := f.findRooms(s.Routes.Building)
		if err == nil && f.Robots == 1 {
			printOrderComparison(s.Routes, rooms, s.Pace)
		}
		for _, room := range rooms {
			orders.Rooms = append(orders.Rooms, room.Name)
		}
		return orders, err
	})
}

func (f *deliverFlags) readDay(s *stack.Stack) (run.Orders, error) {
	day, ignored, err := run.ReadDay(f.day, s)
	if err != nil {
		return run.Orders{}, err
	}
	if len(ignored) > 0 {
		warn(fmt.Sprintf("%s: these columns are not read: %.200s", f.day, strings.Join(ignored, ", ")))
	}
	return day, run.DeliveryOutputs.Prepare(f.out, f.day)
}

func (f *deliverFlags) runCellModel() error {
	if f.robot.chosen != "sim" || f.sensors.given || f.gui || f.record != "" {
		return errors.New("--model cells: has no robot and no sensors; leave those flags out")
	}
	const minRadius = 0.05 // m; the model's robot has no footprint
	s, err := site.Load(f.World, minRadius)
	if err != nil {
		return err
	}
	graph := ros.NewLockstep(f.seed)
	defer graph.Close()
	var model *cells.Model
	n, err := graph.Start("cells", f.Options, func(n *ros.Node) (err error) {
		model, err = cells.New(n, &s.Building, s.Cell)
		return err
	})
	if err != nil {
		return err
	}
	rooms, err := f.findRooms(&s.Building)
	if err == nil {
		err = f.Options.Parameters.CheckOwn(n)
	}
	if err == nil {
		err = run.DeliveryOutputs.Prepare(f.out, s.Sources...)
	}
	if err != nil {
		return err
	}
	warn(s.Warning)
	printOrderComparison(model.Graph, rooms, model.Pace())
	tour := model.Plan(rooms, f.order.chosen, model.Pace())
	return f.finish(run.InCellModel(s, model, tour.Rooms, f.seed))
}

// findRooms looks up the rooms of --rooms. Semicolons and spaces also separate names, unless they are part of one.
func (f *deliverFlags) findRooms(b *building.Building) (rooms []building.Room, err error) {
	for part := range strings.SplitSeq(strings.Join(f.rooms, ","), ",") {
		names := []string{part}
		if _, known := b.Room(part); !known {
			names = strings.FieldsFunc(part, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
		}
		for _, name := range names {
			room, err := b.Find(name)
			rooms = append(rooms, room)
			if err != nil {
				return nil, fmt.Errorf("--rooms: %w", err)
			}
		}
	}
	if len(rooms) == 0 || len(rooms) > maxRooms {
		return nil, fmt.Errorf("--rooms: name from 1 to %d rooms, as in --rooms 201,103,204", maxRooms)
	}
	return rooms, nil
}

// printOrderComparison prints the tour that each ordering method gives.
func printOrderComparison(g *building.Graph, rooms []building.Room, pace building.Pace) {
	const maxListed = 10
	rows := []string{"order\tdistance\ttime\tlift rides\trooms"}
	for _, method := range order.Methods {
		tour := g.Plan(rooms, method, pace)
		var names []string
		for _, room := range tour.Rooms[:min(len(tour.Rooms), maxListed)] {
			names = append(names, room.Name)
		}
		if len(tour.Rooms) > maxListed {
			names = append(names, "…")
		}
		duration := ros.Seconds(tour.Seconds).Round(100 * time.Millisecond)
		rows = append(rows, fmt.Sprintf("%s\t%.0f m\t%v\t%d\t%s", method, tour.Metres, duration, tour.Rides, strings.Join(names, " ")))
	}
	printTable(rows)
	fmt.Println()
}
