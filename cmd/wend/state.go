package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/statefolder"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
)

const shownRuns = 20

type stateFlags struct {
	floor, floorName, removedFloor string
	zones                          wend_msgs.EditZonesRequest
	forget, release, resume        bool
}

func newState() *cobra.Command {
	var f stateFlags
	c := &cobra.Command{
		Use:   "state FOLDER",
		Short: "Show what a robot remembers, change its floors and zones, and release its stop",
		Long: `Lists the floors, the zones, the hazards and the latest runs of a state folder, and
says if its robot is stopped or paused. "wend rooms" shows its rooms.`,
		Example: `  wend state home
  wend state home --keep-out "dog bowl=1,1,1.6,1.5" --remove-zone "zone 2"
  wend state home --floor 2 --name-floor upstairs
  wend state home --release --resume`,
		Args: oneArgument("name one state folder, as in: wend state home"),
		RunE: func(_ *cobra.Command, args []string) error {
			m, err := statefolder.OpenExisting(args[0])
			if err != nil {
				return err
			}
			defer m.Close()
			if err := f.editFloors(m); err != nil {
				return err
			}
			if err := f.edit(m); err != nil {
				return err
			}
			printState(m)
			return nil
		},
	}
	flags := c.Flags()
	flags.SortFlags = false
	addFloorChoice(c, &f.floor)
	flags.StringVar(&f.floorName, "name-floor", "", "give that floor a `name`")
	flags.StringVar(&f.removedFloor, "remove-floor", "", "delete the floor of this `name`, with its map, rooms, zones and hazards")
	addZoneFlags(c, &f.zones.Add)
	flags.StringArrayVar(&f.zones.Remove, "remove-zone", nil, "drop the zone of this `name`; can be repeated")
	flags.BoolVar(&f.forget, "forget-hazards", false, "delete the stored stairs, cables and low obstacles, so that they are detected again")
	flags.BoolVar(&f.release, "release", false, "release the emergency stop; the robot stays paused")
	flags.BoolVar(&f.resume, "resume", false, "end the pause, so that the robot may move when it is next started")
	return c
}

func addFloorChoice(c *cobra.Command, floor *string) {
	c.Flags().StringVar(floor, "floor", "", "the `name` or number of the floor to show and change (default: the robot's last)")
}

func (f *stateFlags) editFloors(m *statefolder.Folder) error {
	if err := m.Show(f.floor); err != nil {
		return fmt.Errorf("--floor: %w", err)
	}
	if f.floorName == "" {
		return nil
	}
	rename := wend_msgs.EditStoreysRequest{Action: wend_msgs.EditStoreysRequestRename, Floor: fmt.Sprint(m.Floors.Shown), Name: f.floorName}
	if err := m.EditFloors(&rename); err != nil {
		return fmt.Errorf("--name-floor: %w", err)
	}
	return nil
}

func (f *stateFlags) edit(m *statefolder.Folder) (err error) {
	if len(f.zones.Add)+len(f.zones.Remove) > 0 {
		f.zones.Add = reframe.Zones(f.zones.Add, m.Frame.Inverse())
		err = m.EditZones(&f.zones)
	}
	if f.forget && err == nil {
		err = m.ForgetHazards()
	}
	if f.removedFloor != "" && err == nil {
		err = m.EditFloors(&wend_msgs.EditStoreysRequest{Action: wend_msgs.EditStoreysRequestRemove, Floor: f.removedFloor})
	}
	if f.release && err == nil {
		err = m.Release()
	}
	if f.resume && err == nil {
		err = m.Resume()
	}
	return err
}

// roundCoordinate removes the rounding error of a change of frame. Adding 0 turns a negative zero into zero.
func roundCoordinate(metres float64) float64 { return math.Round(metres*1e9)/1e9 + 0 }

func printState(m *statefolder.Folder) {
	mapped := m.Floor.Area(m.Floor.Count(grid.Free))
	fmt.Printf("%.1f m² mapped, %s, %s, %s\n", mapped,
		counted(len(m.Rooms.Rooms), "room"), counted(len(m.Zones), "zone"), counted(len(m.Runs), "run"))
	switch {
	case m.Control.State == wend_msgs.ControlStopped:
		fmt.Println("the emergency stop is on; --release ends it")
	case m.Control.Paused:
		fmt.Println("the robot is paused; --resume ends that")
	}
	printSection("floor\tname\t", floorRows(m.Floors))
	printSection("zone\tkind\twithin", zoneRows(reframe.Zones(m.Zones, m.Frame)))
	printSection("hazard\tplaces", hazardRows(m.Hazards))
	printSection("began\tjob\toutcome\tm² cleaned\ttook", runRows(m.Runs[max(0, len(m.Runs)-shownRuns):]))
}

// counted returns a number with its noun, such as "1 zone" or "2 zones".
func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}

func printSection(heading string, rows []string) {
	if len(rows) > 0 {
		fmt.Println()
		printTable(append([]string{heading}, rows...))
	}
}

// floorRows returns none for a home with one floor that has no name of its own.
func floorRows(m wend_msgs.Storeys) (rows []string) {
	for _, floor := range m.Floors {
		var notes []string
		if floor.ID == m.Shown {
			notes = append(notes, "shown here")
		}
		if floor.ID == m.Robot {
			notes = append(notes, "the robot's last")
		}
		rows = append(rows, fmt.Sprintf("%d\t%s\t%s", floor.ID, floor.Name, strings.Join(notes, ", ")))
	}
	if len(rows) == 1 && m.Floors[0].Name == "floor 1" {
		return nil
	}
	return rows
}

func zoneRows(zones []wend_msgs.Zone) (rows []string) {
	for _, z := range zones {
		corners, _ := convert.Points(z.Outline)
		low, high := geom.Path(corners).Bounds()
		rows = append(rows, fmt.Sprintf("%s\t%s\t%g,%g,%g,%g", z.Name, z.Kind,
			roundCoordinate(low.X), roundCoordinate(low.Y), roundCoordinate(high.X), roundCoordinate(high.Y)))
	}
	return rows
}

func hazardRows(hazards []wend_msgs.Hazard) (rows []string) {
	counts := map[string]int{}
	for _, h := range hazards {
		counts[h.Kind]++
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, fmt.Sprintf("%s\t%d", kind, counts[kind]))
	}
	return rows
}

func runRows(runs []wend_msgs.Run) (rows []string) {
	for _, r := range runs {
		began := "simulated" // A simulator's clock starts at zero, so it gives no date.
		if at := time.Unix(int64(r.Began.Sec), 0); at.Year() > 2000 {
			began = at.Format(time.DateTime)
		}
		job := r.Job
		if job == wend_msgs.RunMissionGoalClean {
			job = r.Order.Mode + ", " + r.Order.Strategy
		}
		duration := ros.Seconds(float64(r.DurationS)).Round(time.Second)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.1f\t%v", began, job, r.Outcome, r.CleanedM2, duration))
	}
	return rows
}
