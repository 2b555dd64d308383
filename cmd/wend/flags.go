package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/nav/geom"
)

// choice is a flag that takes one of a few words. The first is the default.
type choice struct {
	words  []string
	chosen string
	given  bool
}

func newChoice(words ...string) *choice { return &choice{words: words, chosen: words[0]} }

func (c *choice) String() string { return c.chosen }

func (c *choice) Type() string { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if c.chosen, c.given = strings.ToLower(word), true; !slices.Contains(c.words, c.chosen) {
		return errors.New("use " + strings.Join(c.words, " or "))
	}
	return nil
}

// poseFlag is a flag of the form X,Y,YAW.
type poseFlag struct{ pose **geom.Pose }

func (poseFlag) String() string { return "" }

func (poseFlag) Type() string { return "X,Y,YAW" }

func (f poseFlag) Set(text string) error {
	if text == "" { // as a launch file passes it
		return nil
	}
	malformed := errors.New("write three numbers, X,Y,YAW, in metres and radians")
	var numbers []float64
	for field := range strings.SplitSeq(text, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !(math.Abs(number) < 1e9) {
			return malformed
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 {
		return malformed
	}
	*f.pose = new(geom.NewPose(numbers[0], numbers[1], numbers[2]))
	return nil
}
