package sim

import (
	"math"

	"github.com/wend-robotics/wend/nav/geom"
)

// Scan returns the lidar's ranges anticlockwise, at the angles that [body.Lidar.Angles] gives.
// A ray that hits nothing within range gives +Inf.
//
// An ideal lidar measures all rays at once. A realistic one has motion distortion, which needs deskewing:
// it has turned once since the last scan, and the last ray is measured now.
func (r *Robot) Scan() []float32 { return r.ScanEnded(0) }

// ScanEnded is [Robot.Scan] for a scan that ended some seconds ago, within the latest step.
// With it, a lidar's rate need not divide [StepRate].
func (r *Robot) ScanEnded(ago float64) []float32 {
	steps := float64(len(r.sweepPoses) - 1)
	end := max(r.sweepStart, steps-min(max(ago*StepRate, 0), 1))
	defer r.restartSweepAt(end)
	switch {
	case r.params.hasSensorErrors():
		return r.distortedScan(end)
	case end == steps:
		return r.instantScan(r.state.Pose)
	}
	return r.instantScan(r.sweepPoseAt(end))
}

// instantScan returns the scan of an ideal lidar, with the robot at a pose.
func (r *Robot) instantScan(robot geom.Pose) []float32 {
	lidar := r.params.Lidar
	pose := robot.Compose(lidar.Pose())
	first, increment := lidar.Angles(lidar.Rays)
	direction := geom.Polar(1, pose.Yaw+first)
	turn := geom.Polar(1, increment)
	rays := r.bundle.rays[:0]
	for range lidar.Rays {
		rays = append(rays, ray{pose.Point, direction})
		direction = direction.Turn(turn)
	}
	r.bundle.rays = rays
	ranges := make([]float32, lidar.Rays)
	for i, distance := range r.raycastBundle(lidar.Range) {
		ranges[i] = float32(distance + lidar.Noise*r.random.NormFloat64())
	}
	return ranges
}

// distortedScan returns the scan of a lidar that has made one revolution between the last scan and a step of the sweep.
// The revolution begins with the part that is outside the field of view.
func (r *Robot) distortedScan(end float64) []float32 {
	lidar, rays := r.params.Lidar, r.params.Realistic.Rays
	first, _ := lidar.Angles(rays)
	perTurn := lidar.RaysPerTurn(rays)
	hidden := perTurn - float64(rays)
	stepsPerRay := (end - r.sweepStart) / perTurn
	r.bundle.rays = r.bundle.rays[:0]
	// Within a step the lidar moves evenly, so only a step's first ray needs a sine.
	var before, after geom.Pose
	var direction, turn geom.Point
	lastStep := -1
	for i := range rays {
		at := r.sweepStart + stepsPerRay*(hidden+float64(i+1))
		step := int(at)
		fraction := at - float64(step)
		if step != lastStep {
			lastStep = step
			before, after = r.sweepStep(step)
			before, after = before.Compose(lidar.Pose()), after.Compose(lidar.Pose())
			turned := geom.Wrap(after.Yaw - before.Yaw)
			direction = geom.Polar(1, before.Yaw+fraction*turned+first+2*math.Pi*float64(i)/perTurn)
			turn = geom.Polar(1, 2*math.Pi/perTurn+stepsPerRay*turned)
		}
		r.bundle.rays = append(r.bundle.rays, ray{before.Lerp(after.Point, fraction), direction})
		direction = direction.Turn(turn)
	}
	ranges := make([]float32, rays)
	for i, distance := range r.raycastBundle(lidar.Range) {
		ranges[i] = float32(r.noisyRange(distance))
	}
	return ranges
}

// sweepStep returns the robot's poses before and after a step since the last scan. They are the same if it was carried.
func (r *Robot) sweepStep(step int) (before, after geom.Pose) {
	const teleportDistance = 0.1 // m in one step
	before, after = r.sweepPoses[step], r.sweepPoses[min(step+1, len(r.sweepPoses)-1)]
	if after.Dist(before.Point) >= teleportDistance {
		return before, before
	}
	return before, after
}

// sweepPoseAt interpolates the robot's pose at a fractional number of steps after the last scan.
func (r *Robot) sweepPoseAt(step float64) geom.Pose {
	before, after := r.sweepStep(int(step))
	_, fraction := math.Modf(step)
	return geom.Pose{
		Point: before.Lerp(after.Point, fraction),
		Yaw:   before.Yaw + fraction*geom.Wrap(after.Yaw-before.Yaw),
	}
}

// recordSweepPose adds the current pose to the sweep, which keeps only the last second.
func (r *Robot) recordSweepPose() {
	oldest := max(0, len(r.sweepPoses)-StepRate)
	r.sweepPoses = append(r.sweepPoses[oldest:], r.state.Pose)
}

// restartSweep begins the next sweep now.
func (r *Robot) restartSweep() { r.restartSweepAt(float64(len(r.sweepPoses) - 1)) }

// restartSweepAt begins the next sweep at a fractional step of this one.
func (r *Robot) restartSweepAt(step float64) {
	r.sweepPoses = append(r.sweepPoses[:0], r.sweepPoses[int(step):]...)
	r.sweepPoses[len(r.sweepPoses)-1] = r.state.Pose // The robot may have been carried since it moved.
	_, r.sweepStart = math.Modf(step)
}

// noisyRange returns a distance as a realistic lidar measures it, or +Inf if the ray drops out.
func (r *Robot) noisyRange(distance float64) float64 {
	const constantNoiseRange = 3 // m; beyond this the noise grows in proportion to the distance
	if math.IsInf(distance, 1) {
		return distance
	}
	dropsOut := r.random.Float64() < r.params.Realistic.DropOuts
	if dropsOut {
		return math.Inf(1)
	}
	sigma := r.params.Lidar.Noise * max(1, distance/constantNoiseRange)
	return distance + sigma*r.random.NormFloat64()
}
