package run

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// Headline sums up a run in one line.
func (r Report) Headline() string {
	if r.Trip != nil {
		return r.tripHeadline()
	}
	if r.Delivery != nil {
		orders := len(r.Delivered) + len(r.Failed)
		return fmt.Sprintf("%d of %d orders delivered, %.0f m driven in %s",
			len(r.Delivered), orders, r.Distance, formatDuration(r.SimTime))
	}
	share, verb := r.Mapped, "mapped"
	if r.Cleaning != nil {
		share, verb = r.Coverage, "cleaned"
		if r.Mode == wend_msgs.CleaningOrderMop {
			return fmt.Sprintf("%s of the hard floor mopped, %.0f m driven in %s",
				percent(r.Mopped), r.Distance, formatDuration(r.SimTime))
		}
	}
	return fmt.Sprintf("%s of %.1f m² %s, %.0f m driven in %s", percent(share), r.Coverable, verb, r.Distance, formatDuration(r.SimTime))
}

// Summary sums up a run for the terminal.
func (r Report) Summary() string {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "  %-9s %s\n", name, fmt.Sprintf(format, args...))
	}
	fmt.Fprintf(&b, "%s: %s\n", r.Outcome, r.Headline())
	if r.Message != "" {
		row("cause", "%s", r.Message)
	}
	if r.Floor != "" {
		row("storey", "%s", r.Floor)
	}
	if r.Cleaning != nil && r.Mode != wend_msgs.CleaningOrderMop {
		row("floor", "%.2f m² missed, %s of the dust removed, path ratio %.2f", r.Uncleaned, percent(r.DustRemoved), r.PathRatio)
		row("strategy", "%s covered %s by its own strokes", r.Strategy, percent(r.OwnCoverage))
	}
	if r.Cleaning != nil && r.Mode != wend_msgs.CleaningOrderVacuum {
		row("mop", "%s of the hard floor, with %.0f mL; %.2f m² of rug wetted", percent(r.Mopped), r.Water, r.WetRug)
	}
	if r.Snags+r.Falls > 0 {
		row("hazards", "falls %d, caught by a cable %d", r.Falls, r.Snags)
	}
	if r.Delivery != nil {
		row("rooms", "%s", r.summary())
	}
	if r.Delivery != nil && r.Robots != nil {
		row("fleet", "%s; contacts between robots %d", r.shares(), r.RobotContacts)
	}
	if r.Delivery != nil && r.MaxWait > 0 {
		row("waiting", "%s on average, 95 %% within %s, %s at most; late %d",
			formatDuration(r.MeanWait), formatDuration(r.Wait95), formatDuration(r.MaxWait), r.Late)
	}
	if r.Trip != nil {
		row("speed", "%.2f m/s on average, %.2f at most", r.MeanSpeed, r.TopSpeed)
		row("robot", "least clearance %.2f m, contacts %d, recoveries %d", r.LeastClearance, r.Contacts, r.Recoveries)
		row("ride", "%.1f cm off the path and a jerk of %.1f m/s³, root mean square", 100*r.TrackingError, r.Jerk)
	} else {
		row("robot", "%s; energy %.1f Wh, recharges %d, contacts %d", r.dockingState(), r.Energy, r.Recharges, r.Contacts)
	}
	if r.Trip != nil && r.LeastWalkerGap != nil {
		row("walkers", "least gap %.2f m; %s", *r.LeastWalkerGap, r.encounters())
	} else if r.MovedIntoWalkers+r.WalkedInto > 0 {
		row("walkers", "%s", r.encounters())
	}
	if r.PoseError > 0 {
		row("pose", "%.1f cm off, root mean square", 100*r.PoseError)
	}
	for _, warning := range r.Warnings {
		row("warning", "%s", warning)
	}
	decimals := 0
	if r.Speed() < 3 {
		decimals = 1
	}
	row("computed", "in %.1f s, %.*f times real time", r.WallTime, decimals, r.Speed())
	return b.String()
}

func (r Report) encounters() string {
	return fmt.Sprintf("the robot moved into %d, and was walked into by %d", r.MovedIntoWalkers, r.WalkedInto)
}

func (r Report) dockingState() string {
	switch {
	case r.Docked:
		return "docked"
	case r.Home:
		return "parked"
	}
	return "not docked"
}

// percent rounds down, so that only a share of exactly 1 prints as 100 %.
func percent(share float64) string { return fmt.Sprintf("%.1f %%", math.Floor(1000*share)/10) }

func formatDuration(seconds float64) string {
	switch d := time.Duration(seconds) * time.Second; {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", seconds)
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	default:
		return fmt.Sprintf("%d h %02d min", d/time.Hour, d%time.Hour/time.Minute)
	}
}
