package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

func (e Experiment) check() error {
	jobs := []string{clean, explore, run.Navigate, run.Deliver}
	modes := []string{wend_msgs.CleaningOrderVacuum, wend_msgs.CleaningOrderMop, wend_msgs.CleaningOrderBoth}
	onFloor := e.Job == clean || e.Job == explore
	switch {
	case !slices.Contains(jobs, e.Job):
		return fmt.Errorf("job: there is no %.40q; %s", e.Job, input.Suggest(e.Job, jobs))
	case e.Seeds < 0 || e.FirstSeed != nil && *e.FirstSeed < 0:
		return errors.New("seeds, first_seed: cannot be negative; give how many there are, and the first")
	case !(e.Timeout >= 0 && e.Timeout < 1e9):
		return errors.New("timeout: give seconds, or leave it out for an hour")
	case e.Mode != "" && (e.Job != clean || !slices.Contains(modes, e.Mode)):
		return fmt.Errorf("mode: only the job clean has one, of %s", strings.Join(modes, ", "))
	case len(e.Trips) > 0 && e.Job != run.Navigate:
		return errors.New("trips: only the job navigate has them")
	case (len(e.Rounds) > 0 || e.Stops != 0) && e.Job != run.Deliver:
		return errors.New("rounds, stops: only the job deliver has them")
	case len(e.Days)+len(e.Robots) > 0 && e.Job != run.Deliver:
		return errors.New("days, robots: only the job deliver has them")
	case len(e.Days) > 0 && (len(e.Rounds) > 0 || e.Stops != 0):
		return errors.New("days: go with neither rounds nor stops; leave those out")
	case len(e.Robots) > 0 && slices.Min(e.Robots) < 1:
		return errors.New("robots: give numbers from 1")
	case len(e.Rounds) > 0 && e.Stops != 0, e.Stops < 0 || e.Stops > maxStops:
		return fmt.Errorf("stops: give from 1 to %d, or else rounds", maxStops)
	case (len(e.Zones) > 0 || e.Dock != nil) && !onFloor:
		return errors.New("zones, dock: only the jobs clean and explore have them")
	case e.Map != "" && (e.Job == explore || e.Job == run.Deliver):
		return fmt.Errorf("map: a robot is given none to %s; leave it out", e.Job)
	}
	for _, trip := range e.Trips {
		if err := trip.check(); err != nil {
			return fmt.Errorf("trips: %w", err)
		}
	}
	kinds := []string{wend_msgs.ZoneKeepOut, wend_msgs.ZoneNoMop, wend_msgs.ZoneDarkFloor}
	for _, z := range e.Zones {
		if !slices.Contains(kinds, z.Kind) || len(z.Corners) < 3 {
			return fmt.Errorf("zones: give each three corners or more, and a kind of %s", strings.Join(kinds, ", "))
		}
	}
	return nil
}

func (t Trip) check() error {
	if len(t.To) < 2 || len(t.To) > 3 || slices.ContainsFunc(t.To, func(v float64) bool { return !(math.Abs(v) < 1e9) }) {
		return errors.New("to: write [X, Y] or [X, Y, YAW], in metres and radians")
	}
	return run.CheckLimits("within", cmp.Or(t.Within, run.DefaultWithin), "time_limit", cmp.Or(t.TimeLimit, run.DefaultTimeLimit))
}
