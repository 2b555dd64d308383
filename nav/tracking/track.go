package tracking

import (
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/motion"
)

const (
	// The standard deviations of the Kalman filter.
	accelerationNoise = 2.5  // m/s²
	centreNoise       = 0.03 // m, for a cluster that is in full view
	hiddenCentreNoise = 0.12 // m, for one that is not
	initialSpeedNoise = 1.2  // m/s

	minSpeed = 0.2 // m/s below which a track stands
	// A track moves once minEvidence scans have shown that it has changed place, until none has for evidenceLifetime.
	// The scan of a solid body counts solidWeight times.
	minEvidence, solidWeight = 6, 3
	evidenceLifetime         = 1.0 // s
	// The error of a scan's time can shift the leg of a chair, but not by minTravel metres.
	maxLegRadius, minTravel = 0.06, 0.2
)

// track follows one cluster with a Kalman filter of constant velocity. Both axes share one covariance.
type track struct {
	motion.Mover
	positionVariance, covariance, speedVariance float64

	seenAt float64
	// inFullView is true once the track has been seen apart from all else.
	inFullView bool
	// past is where its near side has been, oldest first.
	past []sighting

	evidence   int
	evidenceAt float64
	hasMoved   bool
}

type sighting struct {
	surface, centre geom.Point
	time            float64
	// solid is true if the cluster is one body, which cannot hide between two beams as the legs of a chair can.
	solid bool
}

func newTrack(c cluster) *track {
	return &track{
		Mover:            motion.Mover{Position: c.centre(c.radius), Radius: c.radius},
		positionVariance: hiddenCentreNoise * hiddenCentreNoise, speedVariance: initialSpeedNoise * initialSpeedNoise,
	}
}

func (t *track) predict(dt float64) {
	// The acceleration is taken to change ten times a second.
	noise := accelerationNoise * accelerationNoise * 0.1
	t.Position = t.At(dt)
	t.positionVariance += dt*(2*t.covariance+dt*t.speedVariance) + noise*dt*dt*dt/3
	t.covariance += dt*t.speedVariance + noise*dt*dt/2
	t.speedVariance += noise * dt
}

func (t *track) correct(c cluster, now float64) {
	const radiusGain = 0.2
	noise := hiddenCentreNoise
	if c.inFullView {
		noise = centreNoise
		t.inFullView = true
	}
	if c.inFullView || c.radius > t.Radius {
		t.Radius += radiusGain * (min(c.radius, maxWidth/2) - t.Radius)
	}
	innovation := c.centre(t.Radius).Sub(t.Position)
	variance := t.positionVariance + noise*noise
	positionGain, speedGain := t.positionVariance/variance, t.covariance/variance
	t.Position = t.Position.Add(innovation.Scale(positionGain))
	t.Velocity = t.Velocity.Add(innovation.Scale(speedGain))
	t.speedVariance -= speedGain * t.covariance
	t.covariance *= 1 - positionGain
	t.positionVariance *= 1 - positionGain

	t.seenAt = now
	t.past = append(t.past, sighting{c.hits[len(c.hits)/2].Point, t.Position, now, c.isSolid()})
	for now-t.past[0].time > historyLength {
		t.past = t.past[1:]
	}
}

// weighEvidence looks for proof of motion: the track is where the floor was free, or the floor is free where it was.
// Its velocity is no proof, since the centre of a cluster also shifts as the robot sees round a fixed obstacle.
func (t *track) weighEvidence(now *view, earlier []*view) {
	latest := t.past[len(t.past)-1]
	here := latest.surface
	proven := slices.ContainsFunc(earlier, func(v *view) bool { return v.showsFree(here) }) ||
		slices.ContainsFunc(t.past, func(s sighting) bool { return s.surface.Dist(here) > t.Radius && now.showsFree(s.surface) })
	weight := 1
	if latest.solid && t.Radius > maxLegRadius {
		weight = solidWeight
	}
	hasTravelled := t.evidence > 0 || t.past[0].centre.Dist(t.Position) > minTravel
	switch {
	case proven && hasTravelled && t.Velocity.Len() > minSpeed:
		t.evidence += weight
		t.evidenceAt = now.time
	case now.time-t.evidenceAt > evidenceLifetime:
		t.evidence = 0
	}
	t.hasMoved = t.hasMoved || t.evidence >= minEvidence
}

func (t *track) moves() bool { return t.evidence >= minEvidence && t.Velocity.Len() > minSpeed }

// seemsToWalk goes by the velocity alone. Proof comes too late for one who steps out from behind another and walks toward the
// lidar, over floor that was hidden and now hides where they were.
func (t *track) seemsToWalk() bool {
	const walkingSpeed, stride = 0.6, 0.1 // m/s and m
	return t.Velocity.Len() > walkingSpeed && t.past[0].centre.Dist(t.Position) > stride
}
