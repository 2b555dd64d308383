package cover_test

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
)

// corridorRound drives a round along a corridor of 13 m with four rooms, and calls visit with each leg.
func corridorRound(wet bool, visit func(leg cover.Leg, pass cover.Pass)) *cover.Knowledge {
	m := sketch.Fine(0.4, `
		###################################
		#.......#........#........#.......#
		#.......#........#........#.......#
		#.......#........#........#.......#
		#.......#........#........#.......#
		#.......#........#........#.......#
		#.......#........#........#.......#
		####..######..#######..######..####
		#.................................#
		#.................................#
		#.................................#
		#.................................#
		###################################`)
	w := newHome(m, cover.Order{Strategy: cover.Cells{}, Wet: wet})
	w.drive(visit)
	return &w.Knowledge
}

func TestRoomsAreCleanedAsTheCorridorsStrokesPassThem(t *testing.T) {
	between := 0.0
	k := corridorRound(false, func(leg cover.Leg, _ cover.Pass) { between += leg.Approach.Length() })
	// Going from door to door, and home, would take over 20 m.
	between += k.Robot.Dist(geom.Point{X: 1, Y: 1})
	if between > 12 {
		t.Errorf("%.1f m between the legs, and home", between)
	}
	if dry := k.Records[cover.Dry]; dry.Cleaned() < 47 || len(dry.Gaps(0.04)) > 0 {
		t.Errorf("%.1f m² are cleaned, with %d gaps", dry.Cleaned(), len(dry.Gaps(0.04)))
	}
}

func TestTheCorridorIsMoppedLast(t *testing.T) {
	inCorridor := func(p geom.Point) bool { return p.Y < 1.5 }
	corridorIsWet := false
	k := corridorRound(true, func(leg cover.Leg, pass cover.Pass) {
		if corridorIsWet && pass == cover.Dry && !leg.Missed {
			t.Errorf("vacuums at %v after the corridor has been mopped", leg.Stroke[0])
		}
		corridorIsWet = corridorIsWet || pass == cover.Wet && slices.ContainsFunc(leg.Stroke, inCorridor)
	})
	if wet := k.Records[cover.Wet]; !corridorIsWet || wet.Cleaned() < 47 {
		t.Errorf("%.1f m² are mopped", wet.Cleaned())
	}
}
