package calibration_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wend-robotics/wend/nav/calibration"
	"github.com/wend-robotics/wend/nav/geom"
)

// rangeToWall returns the range from the origin at an angle, in a room of 5 × 3 m that is not centred on the origin.
func rangeToWall(angle float64) float64 {
	d := geom.Polar(1, angle)
	return min(max(3.5/d.X, -1.5/d.X), max(1/d.Y, -2/d.Y))
}

// sweep returns the scan of a robot at the origin whose heading depends on the phase of the sweep.
func sweep(heading func(phase float64) float64, noise float64, random *rand.Rand) (hits []calibration.Hit) {
	const rays = 400
	for i := range rays {
		phase := (float64(i)+0.5)/rays - 0.5
		bearing := 2 * math.Pi * phase
		distance := rangeToWall(heading(phase)+bearing) + noise*random.NormFloat64()
		hits = append(hits, calibration.Hit{Point: geom.Polar(distance, bearing), Phase: phase})
	}
	return hits
}

func stationary(float64) float64 { return 0 }

func TestTimingEstimatorFindsDirectionAndOffset(t *testing.T) {
	const (
		period   = 0.15 // s
		turnRate = 1.5  // rad/s
	)
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range []calibration.Timing{
		{Direction: calibration.Forward, Middle: 0.075},
		{Direction: calibration.Reversed, Middle: 0.03},
		{Direction: calibration.Reversed, Middle: -0.2},
		{Direction: calibration.Instant, Middle: -0.05},
	} {
		estimator := calibration.NewTimingEstimator()
		reference := calibration.NewReferenceScan(sweep(stationary, 0.01, random))
		for k := range 8 {
			stamp := 0.6 + period*float64(k)
			trajectory := func(seconds float64) geom.Pose { return geom.Pose{Yaw: turnRate * (stamp + seconds)} }
			heading := func(phase float64) float64 { return trajectory(want.Middle + want.Direction*period*phase).Yaw }
			estimator.Add(reference, sweep(heading, 0.01, random), period, trajectory)
		}
		got, known := estimator.Timing()
		if !known || got.Direction != want.Direction || math.Abs(got.Middle-want.Middle) > 0.005 || got.Jitter > 0.005 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTimingEstimatorRejectsMirroredScans(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	estimator := calibration.NewTimingEstimator()
	reference := calibration.NewReferenceScan(sweep(stationary, 0.01, random))
	for range 8 {
		// The scans show a turn to the right, and the odometry one to the left.
		hits := sweep(func(float64) float64 { return -0.8 }, 0.01, random)
		estimator.Add(reference, hits, 0.1, func(seconds float64) geom.Pose { return geom.Pose{Yaw: 0.8 + seconds} })
	}
	got, known := estimator.Timing()
	if known || estimator.Unmatched != 8 {
		t.Errorf("got %+v, with %d scans unmatched", got, estimator.Unmatched)
	}
}

func TestNoiseEstimatorFindsTheRangeNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, want := range []float64{0.005, 0.01, 0.03} {
		var noise calibration.NoiseEstimator
		for range 20 {
			noise.Add(sweep(stationary, want, random))
		}
		if math.Abs(noise.Sigma/want-1) > 0.12 {
			t.Errorf("got %.4f, want %g", noise.Sigma, want)
		}
	}
}

func TestBlindSectorsTellPostsFromOpenSpace(t *testing.T) {
	const degree = math.Pi / 180
	var sectors calibration.BlindSectors
	for angle := 0.5; angle < 360; angle++ {
		sectors.AddRay(angle * degree)
		switch {
		case angle > 40 && angle < 50: // a post whose returns the driver masks
		case angle > 100 && angle < 110: // a post with returns
			sectors.AddHit(angle*degree, -0.08)
		case angle > 200 && angle < 300: // open space
		default:
			sectors.AddHit(angle*degree, 2)
		}
	}
	blind := sectors.Mask()
	for angle, want := range map[int]bool{20: false, 45: true, 105: true, 250: false} {
		if blind[angle*len(blind)/360] != want {
			t.Errorf("at %d°, want blind %v", angle, want)
		}
	}
	if math.Abs(sectors.Width()-20*degree) > degree {
		t.Errorf("%.0f° are occluded, want 20°", sectors.Width()/degree)
	}
}

func TestBlindSectorsTellPostsFromDirectionsThatSeldomReturn(t *testing.T) {
	const (
		degree = math.Pi / 180
		rays   = 200 // in each sector of 2°
	)
	for name, c := range map[string]struct {
		returns []int // of the sectors around angle 0; all rays of the others return
		masked  bool
		width   float64
	}{
		"a post":                             {[]int{0, 0, 0, 0}, true, 8},
		"a post with rims and a stray":       {[]int{20, 6, 1, 0, 9, 30}, true, 8},
		"a post in a hall":                   {[]int{50, 50, 0, 0, 0, 50, 50}, true, 6},
		"the far side of a hall":             {[]int{12, 10, 8, 8, 9, 12}, false, 0},
		"a door that the robot mostly faces": {[]int{8, 8, 8, 8}, false, 0},
		"the open side after half a turn":    {[]int{20, 16, 12, 6, 2, 0, 0, 0}, true, 0},
	} {
		var sectors calibration.BlindSectors
		for i := range 180 {
			angle, returns := float64(2*(i-len(c.returns)/2)+1)*degree, rays
			if i < len(c.returns) {
				returns = c.returns[i]
			}
			for range rays {
				sectors.AddRay(angle)
			}
			for range returns {
				sectors.AddHit(angle, 2)
			}
		}
		masked, width := sectors.Mask() != nil, math.Round(sectors.Width()/degree)
		if masked != c.masked || width != c.width {
			t.Errorf("%s: masked is %v, and %g° are hidden; want %v and %g°", name, masked, width, c.masked, c.width)
		}
	}
}

func TestWheelResponseFindsDelayAndDeadBand(t *testing.T) {
	const (
		step  = 0.05 // s
		creep = 0.02 // m/s, the speed of the last commands
	)
	for _, c := range []struct {
		delaySteps   int
		deadBand     float64
		wantDeadBand float64 // the estimate is the speed that failed
	}{
		{delaySteps: 0},
		{delaySteps: 2},
		{delaySteps: 4, deadBand: 0.025, wantDeadBand: creep},
	} {
		var wheels calibration.WheelResponse
		delayed := make([]float64, c.delaySteps)
		for k := range 400 {
			commanded := 0.3 * math.Abs(math.Sin(float64(k)/10))
			if k > 360 {
				commanded = creep
			}
			delayed = append(delayed, commanded)
			measured := delayed[k]
			if measured < c.deadBand {
				measured = 0
			}
			now := step * float64(k)
			wheels.Command(now, calibration.WheelSpeeds{Left: commanded, Right: commanded})
			wheels.Observe(now+step/4, calibration.WheelSpeeds{Left: measured, Right: measured})
		}
		if math.Abs(wheels.Delay()-step*float64(c.delaySteps)) > step/2 || wheels.DeadBand != c.wantDeadBand {
			t.Errorf("%+v: got a delay of %g s and a dead band of %g m/s", c, wheels.Delay(), wheels.DeadBand)
		}
	}
}

func TestTheDeadBandWidensWithAFailedCreepButNotWithAStall(t *testing.T) {
	var wheels calibration.WheelResponse
	now := 0.0
	for _, c := range []struct{ commanded, want float64 }{{0.038, 0.038}, {0.0475, 0.0475}, {0.059, 0.059}, {0.074, 0.059}, {0.3, 0.059}} {
		for range 40 {
			now += 0.05
			wheels.Command(now, calibration.WheelSpeeds{Left: c.commanded, Right: c.commanded})
			wheels.Observe(now+0.01, calibration.WheelSpeeds{})
		}
		if wheels.DeadBand != c.want {
			t.Errorf("the wheels stand at %g m/s, and the dead band is %g; want %g", c.commanded, wheels.DeadBand, c.want)
		}
	}
}
