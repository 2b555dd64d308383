package main

import (
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/geom"
)

// slant drives parallel lanes at an angle to the map, and follows no walls.
type slant struct {
	Angle float64 `param:"lane_angle" range:"0 3.15" doc:"rad"`
}

func (s *slant) Plan(f *cover.Floor) cover.Stage {
	if f.Stage > 0 {
		return cover.Stage{}
	}
	low, high := f.Dirty.Bounds(true)
	frame, reach := geom.Pose{Point: low.Lerp(high, 0.5), Yaw: s.Angle}, low.Dist(high)/2
	var strokes []geom.Path
	for y := -reach; y < reach; y += 0.9 * f.Width {
		var lane geom.Path
		for x := -reach; x < reach; x += 0.05 {
			if p := frame.Global(geom.Point{X: x, Y: y}); f.Drivable(p) {
				lane = append(lane, p)
			} else if lane != nil {
				strokes, lane = append(strokes, lane), nil
			}
		}
	}
	return cover.Stage{Name: "slant", Strokes: f.Order(strokes)}
}
