package python

import (
	"encoding/json"

	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/grid"
)

type strategy struct{ *method }

func (s strategy) Capabilities() cover.Capabilities {
	return cover.Capabilities{RoomByRoom: s.RoomByRoom}
}

func (s strategy) Plan(f *cover.Floor) cover.Stage {
	drivable := grid.New[bool](f.Reachable.Layout)
	for i := range drivable.Cells {
		drivable.Cells[i] = f.Reachable.Cells[i] && f.Drivable(drivable.Point(i))
	}
	floor := map[string]any{
		"stage": f.Stage, "robot": poseOf(f.Robot), "radius": f.Radius, "cleaning_width": f.Width,
		"map": gridOf(f.Space.Map()), "dirty": gridOf(f.Dirty), "drivable": gridOf(drivable),
	}
	var planned strokes
	if s.call("plan", floor, &planned, func(a answer) (any, error) { return explain(f, a) }) != nil {
		return cover.Stage{}
	}
	paths, err := planned.paths()
	s.fail(err)
	if len(paths) == 0 {
		return cover.Stage{}
	}
	return cover.Stage{Name: s.name, Strokes: paths}
}

// explain does for Python what a strategy in Go asks of its floor.
func explain(f *cover.Floor, question answer) (any, error) {
	var given strokes
	if err := json.Unmarshal(question.About, &given); err != nil {
		return nil, err
	}
	paths, err := given.paths()
	if question.Ask == "outlines" {
		return pathsOf(f.Outlines()), err
	}
	return pathsOf(f.Order(paths)), err
}
