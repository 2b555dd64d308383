package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/replay"
	"github.com/wend-robotics/wend/internal/format/carmen"
	"github.com/wend-robotics/wend/internal/format/rosbag"
	"github.com/wend-robotics/wend/ros"
)

// maxSpacingWithoutOdometry is the furthest, in metres, that scans can be apart and still be matched with no guess of the motion.
const maxSpacingWithoutOdometry = 0.7

type slamFlags struct {
	bagFlags
	out       string
	scansOnly bool
}

func newSlam() *cobra.Command {
	var f slamFlags
	c := &cobra.Command{
		Use:   "slam BAG|LOG",
		Short: "Run SLAM on a ROS 2 bag or a CARMEN log",
		Long: `Runs the mapper's SLAM (scan matching, loop closure and pose graph optimization)
on a recording. A bag is a folder, or a file named .mcap or .db3; its tf gives the
odometry and the lidar's place. Of a CARMEN log, which may be gzipped, the front
laser is used. Poses that a SLAM program has corrected are never used.

The output folder gets trajectory.csv (t,x,y,yaw for every scan that was matched),
map.yaml with map.pgm, and the picture map.png. Ctrl-C stops early and still
writes them.`,
		Example: "  wend slam rosbag2_2026_01_31 --out office\n  wend slam csail.clf.gz --out csail",
		Args:    oneArgument("name one log or bag, as in: wend slam run.mcap --out map"),
		RunE:    func(c *cobra.Command, args []string) error { return f.slam(ros.UntilSignal(c.Context()), args[0]) },
	}
	c.Flags().StringVar(&f.out, "out", "out", "`folder` for the results")
	c.Flags().BoolVar(&f.scansOnly, "scans-only", false, "use none of the recorded poses, not even the odometry")
	f.addTopics(c)
	return c
}

func (f *slamFlags) slam(ctx context.Context, path string) error {
	began := time.Now()
	if rosbag.Is(path) {
		player, err := f.openBag(ctx, path, f.scansOnly)
		if err != nil {
			return err
		}
		defer warnOfBag(player)
		return f.mapScans(ctx, path, replay.BagScans(player), began)
	}
	log, err := carmen.Read(path)
	switch {
	case err != nil:
		return err
	case len(f.remap) > 0:
		return errors.New("--scan, --remap: only a bag has topics; leave these out")
	case log.ScansOnly && !f.scansOnly && log.Spacing() > maxSpacingWithoutOdometry:
		return fmt.Errorf("%s: its poses are already corrected, so it has no odometry, and its scans are %.1f m apart, "+
			"which is too far to match them alone; use the raw log, or insist with --scans-only", path, log.Spacing())
	case log.ScansOnly && !f.scansOnly:
		fmt.Fprintln(os.Stderr, "wend: this log's poses are already corrected, so only its scans are used")
	}
	log.ScansOnly = log.ScansOnly || f.scansOnly
	return f.mapScans(ctx, path, replay.LogScans(log), began)
}

func (f *slamFlags) mapScans(ctx context.Context, path string, scans replay.Scans, began time.Time) error {
	if err := replay.Outputs.Prepare(f.out, path); err != nil {
		return err
	}
	progress := newProgress(false)
	interrupted := false
	result, err := replay.SLAM(ctx, scans, func(stage string, share float64, scans int) {
		progress.show(stage, share, "scan %d", scans)
		interrupted = interrupted || stage == replay.Matching && ctx.Err() != nil
	})
	progress.clear()
	if err != nil {
		return fmt.Errorf("%s: %w; check the odometry there, or try --scans-only", path, err)
	}
	files, err := result.Files(filepath.Base(path))
	if err == nil {
		err = replay.Outputs.Write(f.out, files)
	}
	if err != nil {
		return failure{fmt.Errorf("cannot write the results: %w", err)}
	}
	printReplayed(result, began)
	fmt.Printf("  picture   %s\n", filepath.Join(f.out, "map.png"))
	if interrupted {
		return errInterrupted
	}
	return nil
}
