package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/compare"
	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

const areaPlaceholder = "X1,Y1,X2,Y2"

// addChoice adds a flag that sets one field of a cleaning order.
// Without the flag the field stays empty, and the mission's parameter of the same name applies.
func addChoice(c *cobra.Command, word *string, name, usage string, words ...string) {
	chosen := newChoice(words...)
	c.Flags().Var(funcFlag{chosen.Type(), func(text string) error {
		err := chosen.Set(text)
		*word = chosen.chosen
		return err
	}}, name, usage+" (default "+words[0]+")")
}

// addMethod is like addChoice, for a method that may also be a Python class.
func addMethod(c *cobra.Command, name *string, flag, usage string, words ...string) {
	chosen := newChoice(words...)
	c.Flags().Var(funcFlag{chosen.Type() + "|FILE.py:CLASS", func(text string) error {
		if python.Is(text) {
			*name = text
			return nil
		}
		if err := chosen.Set(text); err != nil {
			return fmt.Errorf("%w, or a Python class as FILE.py:CLASS", err)
		}
		*name = chosen.chosen
		return nil
	}}, flag, usage+" (default "+words[0]+")")
}

func addMode(c *cobra.Command, o *wend_msgs.CleaningOrder) {
	addChoice(c, &o.Mode, "mode", "how to clean", wend_msgs.CleaningOrderVacuum, wend_msgs.CleaningOrderMop, wend_msgs.CleaningOrderBoth)
}

func addOrderFlags(c *cobra.Command, o *wend_msgs.CleaningOrder) {
	addMethod(c, &o.Strategy, "strategy", "the coverage path planner", compare.Strategies...)
	addMode(c, o)
	c.Flags().Var(funcFlag{"A,B,C", func(text string) error {
		o.Rooms = append(o.Rooms, splitNames(text)...)
		if len(o.Rooms) == 0 {
			return errors.New("name a room")
		}
		return nil
	}}, "rooms", `clean only these rooms, in this order; "wend rooms" shows their names and numbers`)
	c.Flags().Var(funcFlag{areaPlaceholder, func(text string) (err error) {
		if o.Zone != nil {
			return errors.New("give one zone; it may have more corners")
		}
		o.Zone, err = parseArea(text)
		return err
	}}, "zone", "clean only this area")
	c.Flags().Var(funcFlag{"X,Y", func(text string) error {
		spot := parsePoints(text)
		if len(spot) != 1 {
			return errors.New("write two numbers, X,Y, in metres")
		}
		o.Spots = append(o.Spots, convert.PointMsg(spot[0]))
		return nil
	}}, "spot", "clean only around this point; can be repeated")
}

func addZoneFlags(c *cobra.Command, zones *[]wend_msgs.Zone) {
	for _, z := range []struct{ kind, usage string }{
		{wend_msgs.ZoneKeepOut, "a keep-out zone: never enter this area"},
		{wend_msgs.ZoneNoMop, "keep this area dry"},
		{wend_msgs.ZoneDarkFloor, "ignore the cliff sensors in this area, for a dark carpet far from any stairs"},
	} {
		c.Flags().Var(funcFlag{"[NAME=]" + areaPlaceholder, func(text string) error {
			at := strings.LastIndex(text, "=")
			outline, err := parseArea(text[at+1:])
			*zones = append(*zones, wend_msgs.Zone{Name: text[:max(at, 0)], Kind: z.kind, Outline: outline})
			return err
		}}, strings.ReplaceAll(z.kind, "_", "-"), z.usage+"; can be repeated")
	}
}
