// Package calibrator is the node that does online calibration of the robot's lidar and wheels. It publishes the results on
// the topic calibration, by which the other nodes compensate, and warns of each flaw on diagnostics.
package calibrator

import (
	"math"
	"reflect"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/calibration"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/wheels"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	drive.Body
	wheels.Topics
	convert.Frames
	timingParams
	FieldOfView     float64 `param:"lidar.field_of_view" range:"0 6.3" doc:"rad, half to each side of angle 0 of the scans; 0 for a full turn"`
	HasBumper       bool    `param:"fitted.bumper" doc:"the robot has a bumper"`
	RadiusTolerance float64 `param:"radius_tolerance" range:"0 0.1" doc:"m by which the footprint may exceed its radius; 0 by default with ideal sensors"`
}

const (
	publishPeriod          = 250 * time.Millisecond
	defaultRadiusTolerance = 0.02 // m
)

type calibrator struct {
	params
	outline   geom.Polygon // nil for a disc
	node      *ros.Node
	locator   *sense.Locator
	publisher *ros.Publisher[*wend_msgs.Calibration]
	published wend_msgs.Calibration

	lidar  lidarState
	timing timingState
	wheels calibration.WheelResponse
	bumps  bumpState
}

// Start runs the node.
func Start(n *ros.Node) error { return start(n, defaultRadiusTolerance) }

// StartExact is like [Start], for a robot whose footprint is known exactly.
func StartExact(n *ros.Node) error { return start(n, 0) }

func start(n *ros.Node, radiusTolerance float64) error {
	c := &calibrator{node: n}
	c.params = params{
		Body:            drive.Vacuum(),
		Frames:          convert.DefaultFrames(),
		timingParams:    timingParams{Order: "auto", LearnOffset: true},
		HasBumper:       true,
		RadiusTolerance: radiusTolerance,
	}
	if err := n.Declare(&c.params); err != nil {
		return err
	}
	outline, err := c.Outline()
	if err != nil {
		return err
	}
	c.outline = outline
	c.locator = sense.NewLocator(n, c.Frames)
	c.locator.UseGyro()
	c.timing.estimator = calibration.NewTimingEstimator(c.givenDirections()...)
	c.publisher = ros.Advertise[*wend_msgs.Calibration](n, "calibration", ros.LatchedQoS())
	ros.Subscribe(n, "scan", ros.SensorQoS(), func(m *sensor_msgs.LaserScan) {
		c.inspectScan(m)
		c.explainBump()
		c.keepEarlier(m)
		c.queueForTiming(m)
	})
	c.watchBumper()
	c.watchWheels()
	c.reportDiagnostics()
	c.publish()
	n.Every(publishPeriod, c.publish)
	return nil
}

// watchWheels compares the commanded velocities with the odometry.
func (c *calibrator) watchWheels() {
	speeds := func(t drive.Twist) calibration.WheelSpeeds {
		left, right := c.Wheels(t)
		return calibration.WheelSpeeds{Left: left, Right: right}
	}
	c.Subscribe(c.node, "cmd_vel", func(t drive.Twist) { c.wheels.Command(c.node.Now().Seconds(), speeds(t)) })
	// The time of arrival is used in place of the stamp, because the odometry's latency delays a controller too.
	ros.Subscribe(c.node, "odom", ros.SensorQoS(), func(m *nav_msgs.Odometry) {
		if !c.bumps.pressed {
			c.wheels.Observe(c.node.Now().Seconds(), speeds(convert.Twist(m.Twist.Twist)))
		}
	})
}

// publish sends the calibration if it has changed. The figures are rounded, so that noise seldom changes them.
func (c *calibrator) publish() {
	round := func(v float64) float32 { return float32(math.Round(v*1e3) / 1e3) }
	timing := c.scanTiming()
	m := wend_msgs.Calibration{
		Retimed:      timing.retimed,
		ScanOffset:   round(timing.offset),
		ScanSweep:    round(timing.sweep),
		ScanJitter:   round(timing.jitter),
		RangeNoise:   round(c.lidar.noise.Sigma),
		Blind:        c.lidar.blindMask,
		BlindRadius:  round(c.blindRadius()),
		CommandDelay: round(c.wheels.Delay()),
		DeadBand:     round(c.wheels.DeadBand),
		EdgeGap:      round(c.edgeGap()),
	}
	if !reflect.DeepEqual(m, c.published) {
		c.published = m
		c.publisher.Publish(&m)
	}
}
