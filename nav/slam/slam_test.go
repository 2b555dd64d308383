package slam_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/lidar"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/slam"
)

// ring is a corridor around a block, drawn in cells of a metre.
var ring = sketch.Fine(1, `
	######################
	#.....#..........#...#
	#....................#
	#....................#
	#...##############...#
	##..##############...#
	#...##############...#
	#...##############..##
	#...##############...#
	#...##############...#
	#...##############...#
	#....................#
	#....................#
	##...#....##.........#
	######################`)

// lap goes once around the ring.
var lap = geom.Path{{X: 2.5, Y: 2.8}, {X: 19.3, Y: 2.8}, {X: 19.3, Y: 12}, {X: 2.8, Y: 12}, {X: 2.8, Y: 2.8}}

func TestScanMatchingCorrectsOdometryDrift(t *testing.T) {
	var g slam.Graph
	var worstError, odometryError float64
	for truth, scan := range scanner.Drive(ring, lap, 0.03, 0.02) {
		g.Add(scan)
		g.Optimize()
		worstError = max(worstError, g.Robot().Dist(truth.Point))
		odometryError = scan.Odometry.Dist(truth.Point)
	}
	if worstError > 0.03 || odometryError < 5 {
		t.Errorf("SLAM was %.3f m off, odometry %.1f m", worstError, odometryError)
	}
}

func TestLoopClosureCorrectsAStretchWithoutScans(t *testing.T) {
	var (
		g          slam.Graph
		places     []slam.Place
		truths     []geom.Pose
		worstError float64
		last       *slam.Optimization
		redraws    int
	)
	for truth, scan := range scanner.Drive(ring, slices.Concat(lap, lap[1:2]), 0, 0) {
		// The lidar sees nothing along the top of the ring, and the wheels slip in the middle of that stretch.
		blind := truth.Y > 11 && truth.X > 7 && truth.X < 16
		if blind {
			scan.Beams = nil
		}
		slipped := len(truths) > 300 && (truth.X < 11 || len(truths) > 650)
		if slipped {
			scan.Odometry = geom.NewPose(0.9, 0.2, 0.02).Compose(scan.Odometry)
		}
		places = append(places, g.Add(scan))
		truths = append(truths, truth)

		o := g.NextOptimization()
		if o != nil {
			o.Run()
			if o.NeedsRedraw(g.Keyframes()) {
				redraws++
			}
			g.Apply(o)
			last = o
		}
		worstError = max(worstError, g.Robot().Dist(truth.Point))
	}
	if worstError < 0.5 {
		t.Fatalf("the robot was never more than %.2f m off, so there was no loop to close", worstError)
	}
	if redraws == 0 || last.NeedsRedraw(last.Keyframes()) {
		t.Errorf("%d redraws; want one for the loop closure, and none for keyframes that have not moved", redraws)
	}

	// The error cannot be corrected near the stretch without scans, so only the rest of the ring is checked.
	const checkedBelowY = 9
	for i, place := range places {
		offset := g.Pose(place).Dist(truths[i].Point)
		if offset > 0.1 && truths[i].Y < checkedBelowY {
			t.Fatalf("scan %d at %v ends up %.2f m off", i, truths[i], offset)
		}
	}
	m, err := last.Draw(logodds.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	walls := grid.Convert(ring, func(v int8) bool { return v == grid.Occupied })
	nearWalls := grid.Grow(walls, 0.15)
	drawn := m.Occupancy()
	for i, v := range drawn.Cells {
		p := drawn.Point(i)
		if v == grid.Occupied && p.Y < checkedBelowY && !nearWalls.At(p, true) {
			t.Fatalf("the map has a doubled wall at %v", p)
		}
	}
}

func TestAFeaturelessCorridorKeepsItsLength(t *testing.T) {
	wall := strings.Repeat("#", 62)
	inside := " #" + strings.Repeat(".", 60) + "# "
	corridor := sketch.Fine(1, wall+inside+inside+wall)
	var g slam.Graph
	var finalError float64
	// The odometry's drift is learnt while the end wall is in range.
	for truth, scan := range scanner.Drive(corridor, geom.Path{{X: 1.5, Y: 2}, {X: 60, Y: 2}}, -0.02, 0.01) {
		g.Add(scan)
		g.Optimize()
		finalError = g.Robot().Dist(truth.Point)
	}
	if finalError > 0.3 {
		t.Errorf("%.2f m off after 58 m", finalError)
	}
}

func TestFurtherLapsAddNoSubmaps(t *testing.T) {
	var g slam.Graph
	var counts []int
	for truth, scan := range scanner.Drive(ring, slices.Concat(lap, lap[1:], lap[1:], lap[1:]), 0.01, 0.01) {
		g.Add(scan)
		g.Optimize()
		atCheckpoint := truth.X > 10 && truth.X <= 10.08 && truth.Y > 11
		if atCheckpoint {
			counts = append(counts, len(g.Keyframes()))
		}
	}
	if len(counts) != 4 || counts[3] != counts[1] {
		t.Errorf("submaps in each lap: %v", counts)
	}
}

func TestFollowDetectsKidnapping(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	destination := geom.NewPose(3, 3, 2)
	for truth, scan := range scanner.Drive(ring, lap[:3], 0.01, 0.01) {
		kidnapped := truth.Y > 6
		if kidnapped {
			scan.Beams = scanner.Scan(ring, destination, random).Beams
		}
		tracked := g.Follow(scan)
		if tracked == kidnapped {
			t.Errorf("Follow returned %v at %v", tracked, truth)
		}
		g.Optimize()
		if !kidnapped {
			continue
		}

		g.Resume(scan, geom.NewPose(3.05, 2.95, 2.02))
		tracked = g.Follow(scan)
		offset := destination.To(g.Robot())
		if !tracked || offset.Len() > 0.02 || math.Abs(offset.Yaw) > 0.01 {
			t.Errorf("resumed at %v", g.Robot())
		}
		return
	}
	t.Error("the robot was never kidnapped")
}

// newFollower returns a function that has a new graph follow a scan of the ring.
func newFollower() func(truth, odometry geom.Pose, time float64) (tracked bool) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	return func(truth, odometry geom.Pose, time float64) bool {
		scan := scanner.Scan(ring, truth, random)
		scan.Odometry, scan.Time = odometry, time
		return g.Follow(scan)
	}
}

// The mapper skips the scans of a fast turn, so the robot may be carried between two scans that differ much in heading.
func TestFollowDetectsKidnappingDuringATurn(t *testing.T) {
	start, turned := geom.NewPose(3, 3, 0), geom.NewPose(3, 3, 2)
	for name, c := range map[string]struct {
		truth   geom.Pose
		tracked bool
	}{
		"turned":             {turned, true},
		"the wheels slipped": {geom.NewPose(3, 3, 1.55), true},
		"carried":            {geom.Pose{Point: lap[1].Lerp(lap[2], 0.5), Yaw: 1}, false},
	} {
		follow := newFollower()
		for range 3 {
			follow(start, start, 0)
		}
		tracked := follow(c.truth, turned, 0)
		if tracked != c.tracked {
			t.Errorf("%s: Follow returned %v", name, tracked)
		}
	}
}

func TestFollowDetectsKidnappingInAGapOfTheScans(t *testing.T) {
	start, driven := geom.NewPose(3, 3, 0), geom.NewPose(3.5, 3.1, 1)
	for name, c := range map[string]struct {
		truth   geom.Pose
		tracked bool
	}{
		"driven":             {driven, true},
		"the wheels slipped": {geom.NewPose(3.1, 3, 0.7), true},
		"carried":            {geom.Pose{Point: lap[1].Lerp(lap[2], 0.5), Yaw: 1}, false},
		"turned by hand":     {geom.NewPose(3.5, 3.1, 2.3), false},
	} {
		follow := newFollower()
		for i := range 8 {
			follow(start, start, 0.1*float64(i))
		}
		tracked := follow(c.truth, driven, 3)
		if tracked != c.tracked {
			t.Errorf("%s: Follow returned %v", name, tracked)
		}
	}
}

func TestDrivingIntoANewPlaceDuringAGapIsNoKidnapping(t *testing.T) {
	start, far := geom.NewPose(3, 3, 0), geom.Pose{Point: lap[1].Lerp(lap[2], 0.9), Yaw: 1}
	follow := newFollower()
	for i := range 8 {
		follow(start, start, 0.1*float64(i))
	}
	if !follow(far, far, 3) {
		t.Error("the robot counts as carried")
	}
}

func TestFollowDetectsKidnappingUnderACover(t *testing.T) {
	start := geom.NewPose(3, 3, 0)
	for truth, want := range map[geom.Pose]bool{start: true, {Point: lap[1].Lerp(lap[2], 0.5), Yaw: 1}: false} {
		var g slam.Graph
		random := rand.New(rand.NewPCG(1, 1))
		for i := range 40 {
			scan := scanner.Scan(ring, start, random)
			if i >= 8 {
				scan.Beams = nil
			}
			scan.Odometry = start
			g.Follow(scan)
		}
		scan := scanner.Scan(ring, truth, random)
		scan.Odometry = start
		tracked := g.Follow(scan)
		if tracked != want {
			t.Errorf("uncovered at %v: Follow returned %v", truth, tracked)
		}
	}
}

func TestOneSpoiltScanIsNoKidnappingAfterwards(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	here := geom.NewPose(3, 3, 0)
	for i := range 8 {
		scan := scanner.Scan(ring, here, random)
		if i == 4 {
			// A wrong stamp has turned this scan.
			scan = scanner.Scan(ring, geom.NewPose(3, 3, 0.6), random)
		}
		scan.Odometry = here
		if tracked := g.Follow(scan); !tracked && i != 4 {
			t.Errorf("scan %d is taken for a kidnapping", i)
		}
	}
}

// Half a turn from its new place, and half a metre from the old one, the room looks the same.
func TestFollowDetectsKidnappingToAPlaceThatLooksLikeOneNearby(t *testing.T) {
	const wall, row = "########################", "#......................#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 16)+wall)
	start, nearby := geom.NewPose(1.5, 1.2, 0), geom.NewPose(1.5, 1.7, 0)
	mirrored := geom.Pose{Point: room.Corner().Sub(nearby.Point), Yaw: math.Pi}
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 12 {
		scan := scanner.Scan(room, start, random)
		after := scanner.Scan(room, mirrored, random)
		// The robot is carried in the middle of a sweep.
		from := min(max((8-i)*len(scan.Beams)+len(scan.Beams)/4, 0), len(scan.Beams))
		copy(scan.Beams[from:], after.Beams[from:])
		scan.Odometry, scan.Time = start, 0.1*float64(i)
		if !g.Follow(scan) {
			if i < 8 || g.Robot().Dist(start.Point) > 0.05 {
				t.Errorf("it stops at scan %d, at %.2f", i, g.Robot())
			}
			return
		}
	}
	t.Errorf("it goes on at %.2f", g.Robot())
}

// scanOfRoom returns a scan at a time, from the middle of a bare room with so many cells of 0.2 m.
func scanOfRoom(width, height int, time float64, random *rand.Rand) lidar.Scan {
	wall, row := strings.Repeat("#", width+2), "#"+strings.Repeat(".", width)+"#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", height)+wall)
	scan := scanner.Scan(room, geom.Pose{Point: room.Corner().Scale(0.5)}, random)
	scan.Time = time
	return scan
}

func TestFollowDetectsKidnappingAlthoughTheNewViewFitsTheMap(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	g.Add(scanOfRoom(30, 24, 0, random))
	for i := range 5 {
		g.Add(scanOfRoom(20, 14, 10+0.1*float64(i), random))
	}
	g.Follow(scanOfRoom(20, 14, 10.5, random))
	between := scanOfRoom(20, 14, 10.6, random)
	copy(between.Beams, scanOfRoom(12, 8, 0, random).Beams[:len(between.Beams)/2])
	if g.Follow(between) && g.Follow(scanOfRoom(30, 24, 10.7, random)) {
		t.Error("the robot does not count as carried")
	}
}

// A scan with fewer returns may be partly covered, so it is not compared with those before.
func TestFollowDetectsKidnappingByTheWallsThatHaveGone(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 8 {
		g.Follow(scanOfRoom(20, 14, 0.1*float64(i), random))
	}
	scan := scanOfRoom(44, 38, 0.8, random)
	scan.Beams = scan.Beams[:2*len(scan.Beams)/3]
	if g.Follow(scan) {
		t.Error("the robot does not count as carried")
	}
}

func TestACrowdThatMovesOnDuringAGapIsNoKidnapping(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	// People hide much of the view, from a beam on.
	amongPeople := func(time float64, first int) lidar.Scan {
		scan := scanOfRoom(30, 24, time, random)
		for i := range 2 * len(scan.Beams) / 5 {
			scan.Beams[first+i].Range *= 0.8
		}
		return scan
	}
	g.Add(scanOfRoom(30, 24, 0, random))
	g.Add(amongPeople(10, 0))
	if !g.Follow(amongPeople(13, 120)) {
		t.Error("the robot counts as carried")
	}
}

func TestALimitedViewThatTurnsToWhatIsNewIsNoKidnapping(t *testing.T) {
	var g slam.Graph
	random := rand.New(rand.NewPCG(1, 1))
	half := func(scan lidar.Scan, yaw float64) lidar.Scan {
		scan.Beams, scan.Odometry.Yaw = scan.Beams[:len(scan.Beams)/2], yaw
		return scan
	}
	for i := range 4 {
		g.Follow(half(scanOfRoom(20, 14, 0.1*float64(i), random), 0))
	}
	if !g.FollowBlurred(half(scanOfRoom(44, 38, 0.4, random), math.Pi)) {
		t.Error("the robot counts as carried")
	}
}
