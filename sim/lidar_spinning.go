package sim

import (
	"math"
	"math/rand/v2"

	"github.com/wend-robotics/wend/nav/geom"
)

// lidarModel is the specification of a real lidar. All of these turn clockwise.
type lidarModel struct {
	scanRate           float64 // revolutions a second
	sampleRate         float64 // returns a second
	minRange, maxRange float64 // m
	startAngle         float64 // rad in the driver's frame, at which a revolution begins
}

var lidarModels = map[string]lidarModel{
	"ld06":          {scanRate: 10, sampleRate: 4500, minRange: 0.02, maxRange: 12},
	"ld19":          {scanRate: 10, sampleRate: 4500, minRange: 0.02, maxRange: 12},
	"rplidar_a1":    {scanRate: 7.7, sampleRate: 7900, minRange: 0.15, maxRange: 12, startAngle: math.Pi},
	"rplidar_c1":    {scanRate: 10, sampleRate: 5000, minRange: 0.05, maxRange: 12, startAngle: math.Pi},
	"turtlebot4_a1": {scanRate: 7.7, sampleRate: 7900, minRange: 0.15, maxRange: 12, startAngle: math.Pi},
	"ydlidar_x4":    {scanRate: 10, sampleRate: 5000, minRange: 0.12, maxRange: 10, startAngle: math.Pi},
	"lds01":         {scanRate: 5, sampleRate: 1800, minRange: 0.12, maxRange: 3.5},
	"lds02":         {scanRate: 6, sampleRate: 2300, minRange: 0.16, maxRange: 8, startAngle: 0.1},
	"lds03":         {scanRate: 10, sampleRate: 4000, minRange: 0.05, maxRange: 12},
}

// commonLidars are the models from which harsh sensors draw one, if the parameters name none.
var commonLidars = []string{"ld19", "rplidar_a1", "rplidar_c1", "ydlidar_x4", "lds02", "lds03"}

// LidarReturn is one measurement of a spinning lidar.
type LidarReturn struct {
	Time    float64 // s
	Angle   float64 // rad clockwise since the revolution began, as the device reports it
	Bearing float64 // rad; the same direction in the lidar's frame
	Range   float64 // m; 0 if no echo came back
}

// spinningLidar measures one ray after another while the robot moves.
type spinningLidar struct {
	lidarModel
	posts       []post
	time, angle float64       // of the latest return
	returns     []LidarReturn // of the latest step
}

// post is a part of the robot that occludes a sector of the lidar's view.
type post struct {
	bearing, halfWidth float64 // rad, in the robot's frame
	distance           float64 // m; 0 if the driver masks this sector
}

func newSpinningLidar(p Params, outline geom.Polygon, now float64, random *rand.Rand) *spinningLidar {
	l := &spinningLidar{lidarModel: lidarModels[p.Lidar.Model], time: now}
	// No motor keeps its nominal rate exactly, so its phase drifts against a driver that polls at that rate.
	l.scanRate = max(p.Harsh.LidarRate, 2) * (0.99 + 0.02*random.Float64())
	for i := range p.Harsh.Posts {
		sector := 2 * math.Pi / float64(p.Harsh.Posts)
		bearing := sector * (float64(i) + 0.3 + 0.4*random.Float64())
		l.posts = append(l.posts, post{
			bearing:   bearing,
			halfWidth: (2.5 + 5*random.Float64()) * math.Pi / 180,
			distance:  float64(i%2) * roomForPost(p, outline, bearing) / 2,
		})
	}
	return l
}

// roomForPost returns how far the body reaches from the lidar at a bearing. It is 0 for a lidar outside the outline.
func roomForPost(p Params, outline geom.Polygon, bearing float64) float64 {
	lidar := p.Lidar.Pose().Point
	switch {
	case outline == nil:
		return p.Radius
	case outline.SignedDistance(lidar) >= 0:
		return 0
	}
	return outline.Raycast(lidar, geom.Polar(1, bearing))
}

// LidarReturns returns what the lidar.model measured in the latest step. The slice is valid until the next step.
// It is nil if the parameters name no model.
func (r *Robot) LidarReturns() []LidarReturn {
	if r.spinningLidar == nil {
		return nil
	}
	return r.spinningLidar.returns
}

// spinLidar measures the returns of the step in which the robot moved from a pose to its current one.
func (r *Robot) spinLidar(from geom.Pose) {
	l, mount := r.spinningLidar, r.params.Lidar.Pose()
	before, after := from.Compose(mount), r.state.Pose.Compose(mount)
	turned := geom.Wrap(after.Yaw - before.Yaw)
	l.returns, r.bundle.rays = l.returns[:0], r.bundle.rays[:0]
	direction := geom.Polar(1, before.Yaw+l.startAngle-l.angle+turned*(1-(r.state.Time-l.time)/dt))
	turn := geom.Polar(1, (turned/dt-2*math.Pi*l.scanRate)/l.sampleRate)
	for l.time+1/l.sampleRate <= r.state.Time {
		l.returns = append(l.returns, l.nextSample())
		direction = direction.Turn(turn)
		r.bundle.rays = append(r.bundle.rays, ray{before.Lerp(after.Point, 1-(r.state.Time-l.time)/dt), direction})
	}
	for i, distance := range r.raycastBundle(l.maxRange) {
		sample := &l.returns[i]
		if !r.params.Lidar.Sees(sample.Bearing) { // The driver masks it.
			continue
		}
		if toPost, occluded := l.occlusion(sample.Bearing + mount.Yaw); occluded {
			distance = toPost
		}
		if distance >= l.minRange {
			sample.Range = max(0, r.noisyRange(distance))
		}
		if math.IsInf(sample.Range, 1) {
			sample.Range = 0
		}
	}
}

// nextSample turns the lidar to its next measurement, and returns that without a range.
func (l *spinningLidar) nextSample() LidarReturn {
	l.time += 1 / l.sampleRate
	l.angle += 2 * math.Pi * l.scanRate / l.sampleRate
	if l.angle >= 2*math.Pi {
		l.angle -= 2 * math.Pi
	}
	return LidarReturn{Time: l.time, Angle: l.angle, Bearing: l.startAngle - l.angle}
}

// occlusion reports whether a post hides a bearing in the robot's frame, and how far away that post is.
func (l *spinningLidar) occlusion(bearing float64) (distance float64, occluded bool) {
	for _, p := range l.posts {
		offset := math.Abs(bearing - p.bearing)
		wrapped := offset - 2*math.Pi*math.Round(offset/(2*math.Pi))
		if math.Abs(wrapped) < p.halfWidth {
			return p.distance, true
		}
	}
	return 0, false
}
