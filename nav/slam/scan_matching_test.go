package slam

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
)

func TestTheErrorOfAMisplacedSubmapDoesNotSpread(t *testing.T) {
	hall := sketch.Fine(1, `
		#################
		#..#....#...#...#
		#...............#
		#...............#
		#.#...#...#....##
		#################`)
	out := geom.Path{{X: 1.5, Y: 3}, {X: 14.5, Y: 3}}
	back := slices.Clone(out)
	slices.Reverse(back)

	g := &Graph{}
	for _, scan := range scanner.Drive(hall, out, 0, 0) {
		g.Add(scan)
		g.Optimize()
	}
	// A wrong constraint has moved the far end, with the robot in it.
	shift := geom.NewPose(0, 0.15, 0)
	for i, origin := range g.poses {
		if origin.X > 9 {
			g.poses[i] = shift.Compose(origin)
		}
	}
	resumed, off := false, 0.0
	for truth, scan := range scanner.Drive(hall, back, 0, 0) {
		if !resumed {
			g.Resume(scan, shift.Compose(truth))
			resumed = true
		}
		g.Add(scan)
		if truth.X < 6 {
			off = max(off, g.Robot().Dist(truth.Point))
		}
	}
	if off > 0.02 {
		t.Errorf("the robot is up to %.2f m off among the submaps that have not moved", off)
	}
}
