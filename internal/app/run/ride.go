package run

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const ridePeriod = 100 * time.Millisecond

// Ride is the part of a trip's report that tells controllers apart.
type Ride struct {
	TrackingError       float64 `json:"tracking_error_m"`
	WorstTrackingError  float64 `json:"worst_tracking_error_m"`
	MeanClearance       float64 `json:"mean_clearance_m"`
	Acceleration        float64 `json:"acceleration_mps2"`
	AngularAcceleration float64 `json:"angular_acceleration_radps2"`
	Jerk                float64 `json:"jerk_mps3"`
}

// ride samples the true motion of a trip.
type ride struct {
	plan     geom.Path // the navigator's latest, in the map frame
	velocity drive.Twist
	change   drive.Twist // the acceleration at the last sample

	offPath, clearance, linear, angular, jerk samples
}

// listen takes samples for as long as the trip's clock runs.
func (r *ride) listen(n *ros.Node, truth *sim.Simulation, clocked func() bool) {
	ros.Subscribe(n, "plan", ros.LatchedQoS(), func(m *nav_msgs.Path) { r.plan = convert.Path(*m) })
	n.Every(ridePeriod, func() {
		state := truth.State()
		rate := 1 / ridePeriod.Seconds()
		change := drive.Twist{Linear: state.Velocity.Linear - r.velocity.Linear, Angular: state.Velocity.Angular - r.velocity.Angular}.Scale(rate)
		jerk := (change.Linear - r.change.Linear) * rate
		r.velocity, r.change = state.Velocity, change
		if !clocked() {
			return
		}
		r.linear.add(change.Linear)
		r.angular.add(change.Angular)
		r.jerk.add(jerk)
		r.clearance.add(truth.Clearance(clearanceLimit))
		if len(r.plan) > 0 {
			r.offPath.add(distanceToPath(truth.MapOrigin.Local(state.Pose.Point), r.plan))
		}
	})
}

func distanceToPath(p geom.Point, path geom.Path) float64 {
	nearest := p.Dist(path[0])
	for i := 1; i < len(path); i++ {
		a, b := path[i-1], path[i]
		nearest = min(nearest, p.Dist(a.Lerp(b, p.Project(a, b))))
	}
	return nearest
}

func (r *ride) report() Ride {
	return Ride{
		TrackingError: round(r.offPath.rms()), WorstTrackingError: round(r.offPath.most), MeanClearance: round(r.clearance.mean()),
		Acceleration: round(r.linear.rms()), AngularAcceleration: round(r.angular.rms()), Jerk: round(r.jerk.rms()),
	}
}

// samples sums up a series. Every figure of an empty one is 0.
type samples struct{ count, sum, squares, most float64 }

func (s *samples) add(value float64) {
	s.count++
	s.sum += value
	s.squares += value * value
	s.most = max(s.most, value)
}

func (s samples) mean() float64 { return s.sum / max(s.count, 1) }

func (s samples) rms() float64 { return math.Sqrt(s.squares / max(s.count, 1)) }
