package replay

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/format/carmen"
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nodes/calibrator"
	"github.com/wend-robotics/wend/nodes/nodekit"
	"github.com/wend-robotics/wend/ros"
)

// Scan is an input of offline SLAM.
type Scan struct {
	lidar.Scan
	Stamp string  // in seconds, as the trajectory is to show it
	Noise float64 // m; 0 if unknown
	// Blurred is true for a scan that a fast turn may have bent. It is matched, but not drawn.
	Blurred bool
	// Progress is the share of the recording that has been read.
	Progress float64
}

// Scans calls use with each scan of a recording, until that returns false. Every call gives the same scans.
type Scans func(use func(Scan) bool) error

// LogScans returns the scans of a CARMEN log.
func LogScans(log *carmen.Log) Scans {
	return func(use func(Scan) bool) error {
		more := true
		for i := 0; i < len(log.Sweeps) && more; i++ {
			more = use(Scan{Scan: log.Scan(i), Stamp: log.Sweeps[i].Stamp, Progress: float64(i) / float64(len(log.Sweeps))})
		}
		return nil
	}
}

// BagScans returns the scans as the mapper gets them.
// The calibrator measures the lidar on the way, unless the bag has its results.
func BagScans(p *Player) Scans {
	return func(use func(Scan) bool) error {
		graph := p.NewGraph()
		defer graph.Close()
		opts := ros.NodeOptions{Parameters: p.frameParameters()}
		if !p.Has("calibration") && !p.scansOnly {
			if _, err := graph.Start("calibrator", opts, calibrator.Start); err != nil {
				return err
			}
		}
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		var progress float64
		onScan := func(s nodekit.Scan) {
			if ctx.Err() != nil {
				return
			}
			s.NoOdometry = p.scansOnly
			s.Still = s.Still && !p.scansOnly
			// In real buildings a missing return is often glass.
			s.Beams = slices.DeleteFunc(s.Beams, func(b logodds.Beam) bool { return !b.Hit })
			more := use(Scan{s.Scan, formatStamp(s.HeaderStamp), s.Noise, s.Blurred, progress})
			if !more {
				stop()
			}
		}
		if _, err := graph.Start("slam", opts, func(n *ros.Node) error { return nodekit.OnScanForMatching(n, onScan) }); err != nil {
			return err
		}
		return p.Play(ctx, graph, func(string, msgs.Message) {}, func(scans int) { progress = float64(scans) / float64(p.Scans()) })
	}
}

func (p *Player) frameParameters() *ros.Overrides {
	var frames ros.Overrides
	frames.Set("/**", "odom_frame", p.Frames.Odom)
	frames.Set("/**", "base_frame", p.Frames.Base)
	return &frames
}

func formatStamp(t time.Duration) string { return fmt.Sprintf("%d.%09d", t/time.Second, t%time.Second) }
