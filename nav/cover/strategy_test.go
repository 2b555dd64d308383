package cover_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
)

// plain hides every method of a strategy but Plan.
type plain struct{ cover.Strategy }

// declaring is an outsider's strategy that declares capabilities.
type declaring struct {
	cover.Strategy
	capabilities cover.Capabilities
}

func (d declaring) Capabilities() cover.Capabilities { return d.capabilities }

// oneDash plans a single blind stage.
type oneDash struct{}

func (oneDash) Plan(f *cover.Floor) cover.Stage {
	if f.Stage > 0 {
		return cover.Stage{}
	}
	return cover.Stage{Name: "dash", Blind: true, Strokes: []geom.Path{{f.Robot.Point, f.Robot.Ahead(1)}}}
}

func TestCapabilitiesOf(t *testing.T) {
	both := cover.Capabilities{RoomByRoom: true, Mapless: true}
	for name, c := range map[string]struct {
		strategy cover.Strategy
		want     cover.Capabilities
	}{
		"cells":      {cover.Cells{}, cover.Capabilities{RoomByRoom: true}},
		"lanes":      {cover.Lanes{}, cover.Capabilities{}},
		"spiral":     {cover.Spiral{}, cover.Capabilities{}},
		"bounce":     {cover.Bounce{}, cover.Capabilities{Mapless: true}},
		"undeclared": {plain{cover.Cells{}}, cover.Capabilities{}},
		"both":       {declaring{oneDash{}, both}, cover.Capabilities{Mapless: true}},
		"nil":        {nil, cover.Capabilities{}},
	} {
		got := cover.CapabilitiesOf(c.strategy)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

// home is a simulation in which the robot drives each leg without tracking error.
type home struct {
	cover.Knowledge
	round *cover.Round
}

func newTwoRooms(strategy cover.Strategy) *home {
	m := sketch.Fine(0.4, `
		###############
		#......#......#
		#......#......#
		#.............#
		#.............#
		#......#......#
		#......#......#
		###############`)
	return newHome(m, cover.Order{Strategy: strategy})
}

func newHome(m grid.Occupancy, order cover.Order) *home {
	p := cover.Defaults()
	w := &home{round: cover.NewRound(p, order)}
	w.Surfaces = m
	w.Space = space.New(p.Radius, space.DefaultMargins())
	w.Space.Update(m, nil)
	w.Robot = geom.NewPose(1, 1, 0)
	w.Random = rand.New(rand.NewPCG(1, 1))
	w.Records = [2]*cover.Record{{}, {}}
	for _, record := range w.Records {
		record.Fit(m.Layout)
	}
	return w
}

// drive calls visit after each leg, until the round is over.
func (w *home) drive(visit func(cover.Leg, cover.Pass)) {
	for {
		leg, ok := w.round.Next(w.Space, w.Robot.Point, w.Records)
		if !ok {
			pending, pass, more := w.round.Advance(w.Knowledge)
			if !more {
				return
			}
			w.Records[pass].AddPending(pending)
			continue
		}
		_, pass := w.round.Job()
		path := leg.Stroke
		if !leg.Travel {
			path = slices.Concat(leg.Approach, leg.Stroke)
		}
		for i, p := range path {
			w.Records[pass].Sweep(path[max(i-1, 0)], p, cover.Defaults().Width)
		}
		w.Robot.Point = path.End()
		visit(leg, pass)
	}
}

// finish returns the round's path, and the names of the areas that were cleaned.
func (w *home) finish() (path geom.Path, areas []string) {
	w.drive(func(leg cover.Leg, _ cover.Pass) {
		path = append(path, leg.Stroke...)
		areas = append(areas, w.round.Area())
	})
	return path, areas
}

func TestAnOutsidersStrategyGoesRoomByRoomIfItSaysSo(t *testing.T) {
	builtIn, _ := newTwoRooms(cover.Cells{}).finish()
	declared, areas := newTwoRooms(declaring{cover.Cells{}, cover.Capabilities{RoomByRoom: true}}).finish()
	if !slices.Equal(declared, builtIn) {
		t.Error("the path differs from that of the built-in strategy")
	}
	if areas[0] == "" {
		t.Errorf("cleaned the areas %q; want a room first", areas)
	}
	_, areas = newTwoRooms(plain{cover.Cells{}}).finish()
	if !slices.Equal(slices.Compact(areas), []string{""}) {
		t.Errorf("without the declaration, cleaned the areas %q; want only the whole floor", areas)
	}
}

func TestNoPassOverMissedFloorFollowsAMaplessStrategy(t *testing.T) {
	for _, mapless := range []bool{true, false} {
		w := newTwoRooms(declaring{oneDash{}, cover.Capabilities{Mapless: mapless}})
		w.finish()
		resumed, _ := w.finish()
		if (len(resumed) == 0) != mapless {
			t.Errorf("mapless is %v: the resumed round drove %.1f m", mapless, resumed.Length())
		}
	}
}
