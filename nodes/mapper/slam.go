package mapper

import (
	"math"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/slam"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// The motion filter inserts a scan into the occupancy grid only when one of these has been exceeded since the last one.
const (
	insertDistance = 0.05 // m
	insertAngle    = 0.15 // rad
	insertInterval = 250 * time.Millisecond
	// All three are this many times as large after a scan that has shown nothing new. A noisy lidar needs all its scans to keep a thin leg.
	knownPlaceFactor = 2
)

// The jitter of its stamp can put the scan of a fast robot so far off that the view seems to jump, as if the robot had
// been carried. A kidnapping counts only if none of the scans that are compared may be further off than this.
const (
	maxScanShift  = 0.2 // m
	maxScanTurn   = 0.1 // rad
	comparedScans = 3
)

// slamMapper does mapping by SLAM. It runs the front end for each scan, and the back end on a background goroutine.
type slamMapper struct {
	*mapper
	graph      *slam.Graph
	optimizing bool
	// postponed applies an optimization that ended while the robot was lost. It is nil if there is none.
	postponed func()

	// The other nodes learn of a loop closure from the change in the keyframes.
	keyframeTopic *ros.Publisher[*nav_msgs.Path]
	keyframes     []geom.Pose // the poses of the submaps with which the occupancy grid was drawn

	latestScan     sense.Scan
	lastMatched    sense.Scan // the latest scan that the graph has matched
	lastInsertPose geom.Pose
	lastInsertTime time.Duration
	inKnownPlace   bool

	shiftedScans int // the number of scans still to come that cannot show a kidnapping
}

func newSLAMMapper(m *mapper) *slamMapper {
	return &slamMapper{mapper: m, keyframeTopic: ros.Advertise[*nav_msgs.Path](m.node, "keyframes", ros.LatchedQoS())}
}

func (s *slamMapper) onScan(scan sense.Scan) {
	s.latestScan = scan
	s.graph.RangeNoise = noiseToSnap(scan)
	switch {
	case !scan.Blurred:
		s.track(scan)
	case scan.JitterMotion.Linear > maxScanShift || s.graph.FollowBlurred(scan.Scan):
		s.belief.UpdateBlurred(scan, s.graph.MatchPosition)
	default:
		s.onKidnapped()
	}
}

// noiseToSnap returns a scan's range noise, or 0 if that is so low that the walls come out smooth without snapping.
func noiseToSnap(scan sense.Scan) float64 {
	if !scan.IsNoisy() {
		return 0
	}
	return scan.Noise
}

// track matches a scan, or starts relocalization if the robot has been kidnapped.
func (s *slamMapper) track(scan sense.Scan) {
	if scan.JitterMotion.Linear > maxScanShift || scan.JitterMotion.Angular > maxScanTurn {
		s.shiftedScans = comparedScans
	}
	if s.shiftedScans > 0 {
		s.shiftedScans--
		s.graph.Add(scan.Scan)
		s.onMatched(scan)
		return
	}
	tracked := s.graph.Follow(scan.Scan)
	if tracked {
		s.onMatched(scan)
	} else {
		s.lastMatched = scan // The graph has the pose that odometry predicts for it.
		s.onKidnapped()
	}
}

// onMatched updates the pose, the occupancy grid and the keyframes, once the graph has the robot's pose at a scan.
func (s *slamMapper) onMatched(scan sense.Scan) {
	robot := s.graph.Robot()
	s.lastMatched = scan
	s.belief.Update(robot, scan)
	if s.passesMotionFilter(robot) {
		showedNews := s.insertScan(s.graph.SnapToMap(scan.Scan), robot)
		s.inKnownPlace = !showedNews && !scan.IsNoisy()
		s.lastInsertPose = robot
		s.lastInsertTime = s.node.Now()
	}

	// The existing keyframes move only when the grid is redrawn, so that the two always agree.
	current := s.graph.Keyframes()
	if len(current) > len(s.keyframes) {
		s.keyframes = append(s.keyframes, current[len(s.keyframes):]...)
		s.publishKeyframes()
	}
	if !s.optimizing {
		s.startOptimization()
	}
}

func (s *slamMapper) passesMotionFilter(robot geom.Pose) bool {
	moved := s.lastInsertPose.To(robot)
	elapsed := s.node.Now() - s.lastInsertTime
	due := max(moved.Len()/insertDistance, math.Abs(moved.Yaw)/insertAngle, elapsed.Seconds()/insertInterval.Seconds())
	return due > knownPlaceFactor || due > 1 && !s.inKnownPlace
}

// startOptimization runs loop closure and pose graph optimization on a background goroutine, if they are due.
// If the submaps move noticeably, that goroutine also redraws the occupancy grid.
func (s *slamMapper) startOptimization() {
	o := s.graph.NextOptimization()
	if o == nil {
		return
	}
	s.optimizing = true
	// The goroutine must not read the node's fields.
	keyframes := s.keyframes
	gridParams := s.Params
	var redrawn *logodds.Map
	run := func() {
		o.Run()
		if o.NeedsRedraw(keyframes) {
			// If the new grid is too large, the old one stays. Inserting the next scan reports the error.
			redrawn, _ = o.Draw(gridParams)
		}
	}
	graph := s.graph
	s.node.Go(run, func() {
		if s.graph == graph { // Otherwise the floor has changed.
			s.finishOptimization(o, redrawn)
		}
	})
}

// finishOptimization applies an optimization. The redrawn grid is nil if the present one remains valid.
func (s *slamMapper) finishOptimization(o *slam.Optimization, redrawn *logodds.Map) {
	if s.search != nil {
		// Relocalization searches the map as it was, so the map must not move yet.
		s.postponed = func() { s.finishOptimization(o, redrawn) }
		return
	}
	s.optimizing = false
	s.postponed = nil
	s.graph.Apply(o)
	if redrawn == nil {
		return
	}
	s.grid, s.earlier = redrawn, earlierMap{}
	s.belief.Update(s.graph.Robot(), s.lastMatched)
	s.belief.DeadReckon(s.latestScan)
	s.keyframes = s.graph.Keyframes()
	s.publishKeyframes()
	s.publishMap()
	s.node.Log().Debug("redrew the map", "keyframes", len(s.keyframes))
}

func (s *slamMapper) publishKeyframes() {
	path := &nav_msgs.Path{Header: convert.Header(s.node, convert.MapFrame)}
	for _, k := range s.keyframes {
		path.Poses = append(path.Poses, convert.MapPoseMsg(s.node, k))
	}
	s.keyframeTopic.Publish(path)
}

func (s *slamMapper) load(stored *storedGraph) {
	hadKeyframes := len(s.keyframes) > 0
	*s = slamMapper{mapper: s.mapper, keyframeTopic: s.keyframeTopic, graph: &slam.Graph{}}
	if hadKeyframes {
		s.publishKeyframes() // Without this gap, the next floor's could pass for a loop closure.
	}
	if stored != nil {
		s.graph = stored.restored
		s.keyframes = s.graph.Keyframes()
	}
}

func (s *slamMapper) announce() { s.publishKeyframes() }

func (s *slamMapper) snapshot() *storedGraph { return &storedGraph{encode: s.graph.Snapshot()} }

func (s *slamMapper) odometryFrame() geom.Pose {
	return s.graph.Robot().Compose(s.lastMatched.Odometry.Inverse())
}

func (s *slamMapper) origin() *geom.Pose {
	if len(s.keyframes) == 0 {
		return nil
	}
	return new(s.keyframes[0])
}

// begin lays the frame of a new map on that of odometry.
func (s *slamMapper) begin(scan sense.Scan) {
	s.latestScan = scan
	s.graph.RangeNoise = noiseToSnap(scan)
	s.graph.Begin(scan.Scan, scan.Robot)
	s.onMatched(scan)
}

func (s *slamMapper) resume(scan sense.Scan, robot geom.Pose) {
	// A map that was made without SLAM has no graph to go on with.
	if len(s.keyframes) == 0 {
		s.graph.Begin(scan.Scan, robot)
	}
	s.latestScan = scan
	s.graph.RangeNoise = noiseToSnap(scan)
	s.graph.Resume(scan.Scan, robot)
	s.onMatched(scan)
	if s.postponed != nil {
		s.postponed()
	}
}
