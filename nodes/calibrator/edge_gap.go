package calibrator

// edgeGap returns the clearance, in metres, to keep between the footprint and what the lidar sees. It is the footprint
// padding of Nav2, but it adapts to the hardware.
func (c *calibrator) edgeGap() float64 {
	const (
		minGap = 0.004 // m

		// The tracking error grows with range noise beyond harmlessNoise, and with each second of delay or jitter.
		harmlessNoise    = 0.012 // m
		errorPerNoise    = 0.5
		errorPerSecond   = 0.28  // m/s
		maxLatencyError  = 0.026 // m
		maxTrackingError = 0.032 // m

		// A robot without a bumper cannot learn from its bumps, so it allows more for noise from the start.
		extraPerNoise = 1
		maxExtra      = 0.016 // m

		// Each bump into an obstacle that the lidar sees widens the gap.
		marginPerBump = 0.014 // m
		maxBumpMargin = 0.022 // m
	)
	latency := c.wheels.Delay() + min(c.scanTiming().jitter, initialJitter)
	noise := max(0, c.lidar.noise.Sigma-harmlessNoise)
	trackingError := errorPerNoise*noise + min(errorPerSecond*latency, maxLatencyError)
	radiusError := max(c.RadiusTolerance, c.bumps.radiusError())
	bumpMargin := min(marginPerBump*float64(c.bumps.seen), maxBumpMargin)
	if !c.HasBumper {
		bumpMargin = min(extraPerNoise*noise, maxExtra)
	}
	return minGap + radiusError + min(trackingError, maxTrackingError) + bumpMargin
}
