package locate_test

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
	"github.com/wend-robotics/wend/nav/locate"
	"github.com/wend-robotics/wend/nav/logodds"
)

// twinRooms has two rooms that look alike, drawn in cells of half a metre.
var twinRooms = sketch.Fine(0.5, `
	###########################
	#######......###......#####
	#######......###......#####
	#######.#....###.#....#####
	#######......###......#####
	###########..#######..#####
	#######......###......#####
	#######..#######..#########
	#.........................#
	#......................#..#
	#..##.....................#
	###########################`)

// offTheMap is a guess at the odometry frame that gives no hint of the true pose.
var offTheMap = geom.NewPose(50, 50, 1)

// update adds a scan, runs the search that is due, and returns the pose.
func update(l *locate.Localizer, scan lidar.Scan) (pose geom.Pose, found bool) {
	l.Add(scan)
	s := l.Search()
	if s != nil {
		s.Run()
		l.Apply(s)
	}
	return l.Pose()
}

func TestRelocalizationWaitsUntilThePoseIsUnambiguous(t *testing.T) {
	l := locate.New(locate.NewMap(twinRooms), offTheMap)
	path := geom.Path{{X: 10.5, Y: 4.8}, {X: 10.5, Y: 2.75}, {X: 8.5, Y: 2.75}, {X: 8.5, Y: 1.3}, {X: 5, Y: 1.3}}
	for truth, scan := range scanner.Drive(twinRooms, path, 0.02, 0.02) {
		pose, found := update(l, scan)
		inTwinRoom := truth.Y > 3.5
		if found && (inTwinRoom || pose.Dist(truth.Point) > 0.03) {
			t.Fatalf("at %v the robot is localized at %v", truth, pose)
		}
	}
	_, found := l.Pose()
	covariance := l.Covariance()
	plausible := covariance[0][0] > 0 && covariance[0][0] < 0.03*0.03
	if !found || !plausible {
		t.Errorf("found %v, covariance %v", found, covariance)
	}
}

func TestAnInitialPoseIsCheckedAgainstTheScan(t *testing.T) {
	truth := geom.NewPose(10, 4.8, 1)
	scan := scanner.Scan(twinRooms, truth, rand.New(rand.NewPCG(1, 1)))
	for _, c := range []struct {
		initial   geom.Pose
		wantFound bool
	}{
		{geom.NewPose(10.4, 4.5, 1.4), true},
		{geom.NewPose(2, 1.5, 0), false},
	} {
		l := locate.New(locate.NewMap(twinRooms), offTheMap)
		l.Suggest(c.initial)
		pose, found := update(l, scan)
		if found != c.wantFound || found && pose.Dist(truth.Point) > 0.02 {
			t.Errorf("from the initial pose %v: got %v, found %v", c.initial, pose, found)
		}
	}
}

// At first the robot sees only the walls to its sides, as in a corridor, and its odometry drifts along them.
func TestADriftIsCorrectedAlthoughAnotherRoomLooksAlike(t *testing.T) {
	cabins := sketch.Fine(0.5, "########### #...###...# #...###...# #...###...# ###########")
	truth := geom.NewPose(1.15, 1.2, 0)
	random := rand.New(rand.NewPCG(1, 1))
	l := locate.New(locate.NewMap(cabins), offTheMap)
	l.Suggest(truth)
	update(l, scanner.Scan(cabins, truth, random))
	var worst, last float64
	for step := range 300 {
		scan := scanner.Scan(cabins, truth, random)
		scan.Odometry.X += min(0.01*float64(step), 0.4)
		view := 0.35 + 0.003*float64(max(0, step-50))
		scan.Beams = slices.DeleteFunc(scan.Beams, func(b logodds.Beam) bool { return math.Abs(b.Direction.X) > view })
		pose, found := update(l, scan)
		if !found {
			t.Fatal("lost at step", step)
		}
		last = pose.Dist(truth.Point)
		worst = max(worst, last)
	}
	if worst < 0.3 || last > 0.03 {
		t.Errorf("the pose was %.2f m off at worst, and %.2f m at the end", worst, last)
	}
}

func TestTheRobotStaysLostOnTheWrongMap(t *testing.T) {
	for _, wrongMap := range []string{"##### #...# #...# #####", "... ...", "#"} {
		l := locate.New(locate.NewMap(sketch.Fine(1, wrongMap)), geom.Pose{})
		for _, scan := range scanner.Drive(twinRooms, geom.Path{{X: 3, Y: 1.4}, {X: 4, Y: 1.4}}, 0, 0) {
			pose, found := update(l, scan)
			if found {
				t.Fatalf("localized at %v on %q", pose, wrongMap)
			}
		}
	}
}

func TestSmoothDampsOnlyWhatJitterCanExplain(t *testing.T) {
	predicted := geom.NewPose(1, 2, 0.7)
	for name, c := range map[string]struct {
		sigma            float64
		difference, want geom.Pose // in the frame of the predicted pose
	}{
		"no jitter":         {0, geom.NewPose(0.02, 0.01, 0.02), geom.NewPose(0.02, 0.01, 0.02)},
		"within the jitter": {0.01, geom.NewPose(0.02, 0.01, -0.04), geom.NewPose(0.005, 0.01, -0.01)},
		"beyond the jitter": {0.01, geom.NewPose(0.5, 0, 0.3), geom.NewPose(0.47, 0, 0.27)},
	} {
		smoothed := locate.Smooth(predicted, predicted.Compose(c.difference), c.sigma, c.sigma)
		got := predicted.To(smoothed)
		if got.Dist(c.want.Point) > 1e-9 || math.Abs(got.Yaw-c.want.Yaw) > 1e-9 {
			t.Errorf("%s: moved by %v, want %v", name, got, c.want)
		}
	}
}

func TestAPlantTellsTheEndsOfARoomApart(t *testing.T) {
	const wall, row = "########################", "#......................#"
	room := func(middle string) grid.Occupancy {
		return sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 4)+strings.Repeat(middle+" ", 2)+strings.Repeat(row+" ", 10)+wall)
	}
	truth := geom.NewPose(2, 1.9, 0.5)
	for middle, wantFound := range map[string]bool{row: false, "#...............##.....#": true} {
		var finder locate.FloorFinder
		finder.Add(scanner.Scan(room(middle), truth, rand.New(rand.NewPCG(1, 1))))
		s := finder.Search([]locate.Floor{{Map: locate.NewMap(room(middle))}})
		s.Run()
		if s.Found != wantFound || s.Found && s.Places[0].Dist(truth.Point) > 0.05 {
			t.Errorf("with %q: found %v, at %v", middle, s.Found, s.Places)
		}
	}
}

func TestALegTellsTheEndsOfARoomApartOnceTheRobotHasSeenAll(t *testing.T) {
	const wall, row = "########################", "#......................#"
	truth := geom.NewPose(2, 1.9, 0.5)
	for _, c := range []struct{ hasLeg, seenAll bool }{{true, true}, {true, false}, {false, true}} {
		room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 16)+wall)
		if c.hasLeg {
			room.Cells[room.Index(room.CellAt(geom.Point{X: 3.9, Y: 2.8}))] = grid.Occupied
		}
		var finder locate.FloorFinder
		random := rand.New(rand.NewPCG(1, 1))
		for range 2 {
			finder.Add(scanner.Scan(room, truth, random))
		}
		s := finder.Search([]locate.Floor{{Map: locate.NewMap(room)}})
		s.SeenAll = c.seenAll
		s.Run()
		if s.Found != (c.hasLeg && c.seenAll) || s.Found && s.Places[0].Dist(truth.Point) > 0.05 {
			t.Errorf("%+v: found %v, at %v", c, s.Found, s.Places)
		}
	}
}

func TestAPlantOutweighsWhereTheRobotWasExpected(t *testing.T) {
	const wall, row = "########################", "#......................#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 4)+"#...............#......# "+strings.Repeat(row+" ", 11)+wall)
	truth := geom.NewPose(1.5, 1.4, 0.5)
	mirrored := geom.Pose{Point: room.Corner().Sub(truth.Point), Yaw: truth.Yaw + math.Pi}
	scan := scanner.Scan(room, truth, rand.New(rand.NewPCG(1, 1)))
	var finder locate.FloorFinder
	finder.Add(scan)
	s := finder.Search([]locate.Floor{{Map: locate.NewMap(room), Expected: []geom.Pose{mirrored.Compose(scan.Odometry.Inverse())}}})
	s.Run()
	if !s.Found || s.Places[0].Dist(truth.Point) > 0.05 {
		t.Errorf("found %v, at %v", s.Found, s.Places)
	}
}

func TestAMapThatWasBrokenOffIsRecognizedAtItsEdge(t *testing.T) {
	const wall, row = "########################", "#......................#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 16)+wall)
	truth := geom.NewPose(2, 1.9, 0.5)
	scan := scanner.Scan(room, truth, rand.New(rand.NewPCG(1, 1)))
	for beyond, wantFound := range map[int8]bool{grid.Unknown: true, grid.Free: false} {
		partial := room.Clone()
		for i := range partial.Cells {
			if partial.Point(i).X > 2.3 {
				partial.Cells[i] = beyond
			}
		}
		finder := locate.FloorFinder{ExactOdometry: true}
		finder.Add(scan)
		s := finder.Search([]locate.Floor{{Map: locate.NewMap(partial), Expected: []geom.Pose{truth.Compose(scan.Odometry.Inverse())}}})
		s.SeenAll = true
		s.Run()
		if s.Found != wantFound {
			t.Errorf("with cells of %d in the other half: found %v", beyond, s.Found)
		}
	}
}

func TestARobotIsFoundOnFloorThatItsLidarHasNotSeen(t *testing.T) {
	const wall, row = "########################", "#......................#"
	room := sketch.Fine(0.2, wall+" "+strings.Repeat(row+" ", 16)+wall)
	lidarPose, mount := geom.NewPose(2, 1.9, 0.5), geom.Point{X: 0.15}
	truth := geom.Pose{Point: lidarPose.Ahead(-mount.X), Yaw: lidarPose.Yaw}
	scan := scanner.Scan(room, lidarPose, rand.New(rand.NewPCG(1, 1)))
	scan.Origin = mount
	for underRobot, wantFound := range map[int8]bool{grid.Unknown: true, grid.Occupied: false} {
		m := room.Clone()
		m.FillDisc(truth.Point, 0.06, underRobot)
		finder := locate.FloorFinder{ExactOdometry: true}
		finder.Add(scan)
		s := finder.Search([]locate.Floor{{Map: locate.NewMap(m), Expected: []geom.Pose{truth.Compose(scan.Odometry.Inverse())}}})
		s.Run()
		if s.Found != wantFound {
			t.Errorf("on cells of %d: found %v", underRobot, s.Found)
		}
	}
}

// The scans of a fast turn are skipped, so the one before cannot tell that the robot has been carried.
func TestBeingCarriedInAGapOfTheScansIsNoticedAtOnce(t *testing.T) {
	start, driven := geom.NewPose(2, 1.2, 0), geom.NewPose(2.4, 1.2, 1)
	for truth, want := range map[geom.Pose]bool{driven: true, geom.NewPose(2.1, 1.2, 0.7): true, geom.NewPose(5.2, 4.8, 2): false} {
		l := locate.New(locate.NewMap(twinRooms), geom.Pose{})
		random := rand.New(rand.NewPCG(1, 1))
		for i := range 8 {
			scan := scanner.Scan(twinRooms, start, random)
			scan.Odometry, scan.Time = start, 0.1*float64(i)
			update(l, scan)
		}
		scan := scanner.Scan(twinRooms, truth, random)
		scan.Odometry, scan.Time = driven, 3
		l.Add(scan)
		if _, found := l.Pose(); found != want {
			t.Errorf("at %v: found %v", truth, found)
		}
	}
}

func TestBeingCarriedInAFastTurnIsNoticedBeforeItsEnd(t *testing.T) {
	start := geom.NewPose(2, 1.2, 0)
	for place, want := range map[geom.Point]bool{start.Point: true, {X: 5.2, Y: 4.8}: false} {
		l := locate.New(locate.NewMap(twinRooms), geom.Pose{})
		random := rand.New(rand.NewPCG(1, 1))
		for range 3 {
			scan := scanner.Scan(twinRooms, start, random)
			scan.Odometry = start
			update(l, scan)
		}
		for i := range 6 {
			odometry := geom.Pose{Point: start.Point, Yaw: 0.2 * float64(i)}
			truth := geom.Pose{Point: start.Point, Yaw: odometry.Yaw + 0.2*random.NormFloat64()}
			if i >= 4 {
				truth.Point = place
			}
			scan := scanner.Scan(twinRooms, truth, random)
			scan.Odometry = odometry
			l.AddBlurred(scan)
		}
		if _, found := l.Pose(); found != want {
			t.Errorf("at %v: found %v", place, found)
		}
	}
}
