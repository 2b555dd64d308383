package replay

import (
	"context"
	"errors"
	"fmt"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/slam"
)

// Outputs are the files of a result.
var Outputs = output.Names{"trajectory.csv", "map.png", "map.pgm", "map.yaml"}

// Matching is the stage of [SLAM] that can be interrupted.
const Matching = "matching"

// Result is a map, and the robot's way through it.
type Result struct {
	Floor    grid.Occupancy
	Poses    []geom.Pose
	stamps   []string
	Duration float64 // s
	Headline string
}

// SLAM maps a recording in two stages: scan matching with loop closure, and then drawing the scans at their final poses.
// If ctx is done, it stops matching and draws what it has, which is at least one scan.
func SLAM(ctx context.Context, scans Scans, progress func(stage string, share float64, scans int)) (*Result, error) {
	var graph slam.Graph
	var places []slam.Place
	err := scans(func(s Scan) bool {
		graph.RangeNoise = s.Noise
		places = append(places, graph.Add(s.Scan))
		graph.Optimize()
		more := ctx.Err() == nil
		progress(Matching, s.Progress, len(places))
		return more
	})
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return nil, errors.New("no scan has odometry for the time of its stamp")
	}

	r := &Result{}
	floor := logodds.New(logodds.Defaults())
	var began float64
	var tooLarge error
	err = scans(func(s Scan) bool {
		if len(r.Poses) == 0 {
			began = s.Time
		}
		pose := graph.Pose(places[len(r.Poses)])
		r.Poses, r.stamps = append(r.Poses, pose), append(r.stamps, s.Stamp)
		r.Duration = max(0, s.Time-began)
		if !s.Blurred {
			tooLarge = floor.Insert(s.Place(pose, nil))
		}
		progress("drawing", s.Progress, len(r.Poses))
		return tooLarge == nil && len(r.Poses) < len(places)
	})
	if tooLarge != nil {
		return nil, fmt.Errorf("at time %s %w", r.stamps[len(r.stamps)-1], tooLarge)
	}
	r.Floor = floor.Occupancy()
	r.Headline = fmt.Sprintf("%d scans over %.0f s, %.0f m² mapped in %d submaps",
		len(r.Poses), r.Duration, r.mapped(), len(graph.Keyframes()))
	return r, err
}

func (r *Result) mapped() float64 { return r.Floor.Area(r.Floor.Count(grid.Free)) }

// Files returns the contents of the [Outputs]. The title is printed on map.png.
func (r *Result) Files(title string) (map[string][]byte, error) {
	trajectory := []byte("t,x,y,yaw\n")
	for i, p := range r.Poses {
		trajectory = fmt.Appendf(trajectory, "%s,%.5f,%.5f,%.6f\n", r.stamps[i], p.X, p.Y, p.Yaw)
	}
	drawing, err := picture.Map{Title: title, Caption: r.Headline, Floor: r.Floor, Track: r.Poses}.PNG()
	description, pgm := mapfile.Encode(r.Floor, "map.pgm")
	return map[string][]byte{"trajectory.csv": trajectory, "map.png": drawing, "map.pgm": pgm, "map.yaml": description}, err
}
