package calibrator

import (
	"time"

	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/calibration"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

const (
	// Range noise puts a return from the robot itself up to selfHitMargin metres outside its radius.
	selfHitMargin = 0.1
	// The first initialScans scans are all inspected. After those, one in every inspectEvery is.
	initialScans = 100
	inspectEvery = 20
)

// lidarState is what is known of the lidar's range noise and blind sectors.
type lidarState struct {
	latest    *sensor_msgs.LaserScan
	earlier   [2]placedScan // the older first
	scans     int           // the number of scans whose mount was known
	rays      []lidar.Ray   // a buffer
	noise     calibration.NoiseEstimator
	sectors   calibration.BlindSectors
	blindMask []bool // the latest result of sectors.Mask, and what is outside the field of view

	furthestSelfHit float64 // m from the centre to a return from inside the footprint
}

// placedScan is a scan with the time of its arrival, and the robot's pose in the odom frame then.
type placedScan struct {
	scan  *sensor_msgs.LaserScan
	at    time.Duration
	robot geom.Pose
}

// keepEarlier keeps a scan every second.
func (c *calibrator) keepEarlier(m *sensor_msgs.LaserScan) {
	earlier := &c.lidar.earlier
	if c.node.Now() < earlier[1].at+time.Second {
		return
	}
	robot, err := c.locator.Odometry()
	if err == nil {
		earlier[0], earlier[1] = earlier[1], placedScan{m, c.node.Now(), robot}
	}
}

// inspectScan updates the range noise and the blind sectors.
func (c *calibrator) inspectScan(m *sensor_msgs.LaserScan) {
	l := &c.lidar
	l.latest = m
	mount, err := c.locator.LidarMount(m)
	if err != nil {
		return
	}
	l.scans++
	if l.scans > initialScans && l.scans%inspectEvery != 0 {
		return
	}

	angle := func(i int) float64 { return float64(m.AngleMin) + float64(i)*float64(m.AngleIncrement) }
	for i, reading := range m.Ranges {
		l.sectors.AddRay(angle(i))
		// A post at the driver's minimum range seldom gives a valid return, so the readings below that range count too.
		if reading > 0 && reading < m.RangeMin {
			l.sectors.AddHit(angle(i), c.nearClearance(mount, angle(i), float64(reading)))
		}
	}
	l.rays = sense.Rays(l.rays[:0], m)
	for _, ray := range l.rays {
		if !ray.Hit {
			continue
		}
		end := mount.End(ray.Beam)
		clearance := c.clearance(end)
		l.sectors.AddHit(angle(ray.Index), clearance)
		if clearance < 0 {
			l.furthestSelfHit = max(l.furthestSelfHit, end.Len())
		}
	}
	l.blindMask = c.maskOutsideView(l.sectors.Mask(), m)

	l.noise.Add(c.noiseHits(m, mount))
	if l.scans == 1 {
		c.publish()
	}
}

// noiseHits returns the hits from which the range noise is estimated. Downsampling keeps neighbouring rays only at the
// edges of things, so among clutter with no wall near, the edges would pass for noise. Every ray is therefore used,
// except on a disc that sees all round, whose gap to edges is tuned to the downsampled estimate.
func (c *calibrator) noiseHits(m *sensor_msgs.LaserScan, mount sense.Mount) []calibration.Hit {
	if c.outline == nil && c.view().SeesAllRound() {
		return c.hits(m, 0)
	}
	return c.outside(m, mount, sense.Rays(nil, m))
}

// hits returns the returns of a scan that lie outside the footprint, filtered for the given range noise.
// A noise of 0 leaves the ranges as they were measured.
func (c *calibrator) hits(m *sensor_msgs.LaserScan, noise float64) []calibration.Hit {
	mount, err := c.locator.LidarMount(m)
	if err != nil {
		return nil
	}
	c.lidar.rays = sense.Rays(c.lidar.rays[:0], m)
	return c.outside(m, mount, lidar.Denoise(nil, c.lidar.rays, float64(m.AngleIncrement), noise))
}

// outside returns the hits of those of a scan's rays that end outside the footprint.
func (c *calibrator) outside(m *sensor_msgs.LaserScan, mount sense.Mount, rays []lidar.Ray) (hits []calibration.Hit) {
	const tolerance = 0.02 // m by which noise may put a wall inside the footprint
	hits = make([]calibration.Hit, 0, len(rays))
	for _, ray := range rays {
		end := mount.End(ray.Beam)
		if ray.Hit && c.clearance(end) > -tolerance {
			hits = append(hits, calibration.Hit{Point: end, Phase: sense.SweepShare(m, ray.Index) - 0.5})
		}
	}
	return hits
}
