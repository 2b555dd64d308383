package slamadapter

import (
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

const (
	// minShift is in metres. slam_toolbox optimizes often, and a record that followed each millimetre would blur.
	minShift = 0.025
	// neighbours is how many vertices before and after a keyframe show how it has turned.
	neighbours = 5
	// minSpread is in m². Neighbours that lie closer together than this say little about a turn.
	minSpread = 0.1
)

// follow returns the keyframes for the latest positions of a graph's vertices, and whether they differ from the last.
// A keyframe's heading starts at 0, and turns as the track around it does.
func follow(last []geom.Pose, positions []geom.Point) (keyframes []geom.Pose, changed bool) {
	if len(positions) == 0 {
		return last, false // slam_toolbox's interactive mode hides the vertices.
	}
	if len(positions) < len(last) {
		last = nil // This is another map.
	}
	keyframes = slices.Clone(last)
	if hasShifted(last, positions) {
		// The first keyframe fixes the map frame.
		for i := 1; i < len(last); i++ {
			keyframes[i] = geom.Pose{Point: positions[i], Yaw: geom.Wrap(last[i].Yaw + turnAround(i, last, positions))}
		}
	}
	for _, p := range positions[len(last):] {
		keyframes = append(keyframes, geom.Pose{Point: p})
	}
	return keyframes, !slices.Equal(keyframes, last)
}

func hasShifted(last []geom.Pose, positions []geom.Point) bool {
	for i, keyframe := range last {
		if keyframe.Dist(positions[i]) > minShift {
			return true
		}
	}
	return false
}

// turnAround returns the rotation about vertex i that best takes its neighbours from their last positions to the new ones.
func turnAround(i int, last []geom.Pose, positions []geom.Point) float64 {
	var sin, cos float64
	for k := max(0, i-neighbours); k < min(len(last), i+neighbours+1); k++ {
		before := last[k].Sub(last[i].Point)
		after := positions[k].Sub(positions[i])
		sin += before.Cross(after)
		cos += before.Dot(after)
	}
	return math.Atan2(sin, max(cos, minSpread))
}
