package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/body"
	"github.com/wend-robotics/wend/nav/geom"
)

// The field of view and the maximum range of a sonar.
const (
	SonarSpread = 0.26 // rad
	SonarRange  = 2    // m
)

// Sonars lists the sonars, which face outward from the rim of the body.
var Sonars = body.Sonars

// Sonar returns the distance to the nearest obstacle in the cone of the sonar at a bearing, or +Inf.
func (r *Robot) Sonar(bearing float64) float64 {
	const (
		rays  = 5
		noise = 0.005 // m, standard deviation
	)
	axis := geom.Pose{Point: r.state.Pose.Point, Yaw: r.state.Pose.Yaw + bearing}
	from := axis.Ahead(r.rim(bearing))
	if r.floor.echoing.At(from, true) {
		return 0
	}
	direction := geom.Polar(1, axis.Yaw-SonarSpread/2)
	increment := geom.Polar(1, SonarSpread/(rays-1))
	nearest := math.Inf(1)
	for range rays {
		distance := r.raycast(r.floor.sonarField, from, direction, min(nearest, SonarRange))
		if distance < nearest && r.returnsEcho(from, direction, distance) {
			nearest = distance
		}
		direction = direction.Turn(increment)
	}
	return nearest + noise*r.random.NormFloat64()
}

// returnsEcho reports whether the surface that a ray hits at a distance sends sound back.
// At a large angle of incidence, specular reflection sends the sound away.
func (r *Robot) returnsEcho(from, direction geom.Point, distance float64) bool {
	maxIncidence := r.params.Harsh.SonarSlant
	if maxIncidence >= math.Pi/2 {
		return true
	}
	// One more ray to each side gives the surface's orientation.
	const sideAngle = 0.15 // rad
	maxRange := 3 * distance
	left := r.raycast(r.floor.sonarField, from, direction.Rotate(sideAngle), maxRange)
	right := r.raycast(r.floor.sonarField, from, direction.Rotate(-sideAngle), maxRange)
	if math.IsInf(left, 1) && math.IsInf(right, 1) {
		return true // A leg or a post reflects in every direction.
	}
	near := min(left, right)
	far := min(max(left, right), maxRange)
	incidence := math.Atan2(far-near, (far+near)*math.Tan(sideAngle))
	return incidence <= maxIncidence
}
