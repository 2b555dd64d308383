package run_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/world"
	"github.com/wend-robotics/wend/stack"
)

const (
	smallRoom = "size: [2.7, 2.2]\ndock: [0.35, 1.1, 3.1416]\n"
	smallHome = `size: [4.2, 2.2]
dock: [0.35, 1.1, 3.1416]
walls: [{from: [2.15, 0], to: [2.15, 2.2]}]
doors: [{name: study, at: [2.15, 1.1], size: [0.1, 0.8]}]
`
	smallDoor = "{name: it, at: [2.15, 1.1], size: [0.1, 0.8]}"
)

// expectAllClean requires that the robot itself says done, and that it is right.
func expectAllClean(t *testing.T, r *run.Run) {
	t.Helper()
	said := ""
	result := r.Execute(t.Context(), "clean", func(s wend_msgs.MissionStatus) { said = s.Outcome })
	if said != "done" || !result.Docked || result.Coverage < 0.98 || result.Score.LargestMiss > 0.03 {
		t.Errorf("the robot said %s, and missed %.2f m² in one piece:\n%s", said, result.Score.LargestMiss, result.Summary())
	}
}

func TestTheRobotComesBackForFloorThatWasOccupied(t *testing.T) {
	for name, c := range map[string]struct {
		world, thing string
		from, until  int
	}{
		"a cat sits":               {smallRoom, "{name: it, at: [1.8, 1.1], radius: 0.12}", 8, 200},
		"a cat lies flat":          {smallRoom, "{name: it, at: [1.8, 1.1], radius: 0.12, height: 0.07}", 0, 200},
		"a door shuts":             {smallHome, smallDoor, 8, 220},
		"a person was in the door": {smallHome, "{name: it, at: [1.85, 1.1], radius: 0.2}", 0, 200},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			events := fmt.Sprintf("events: [{time: %d, place: %s}, {time: %d, remove: it}]", c.from, c.thing, c.until)
			expectAllClean(t, startWith(t, c.world+events, "{}", stack.Config{}, 1))
		})
	}
}

func TestANookThatOnlyTheMapClosesIsCleaned(t *testing.T) {
	t.Parallel()
	// The nook is 41 cm wide for a robot of 33 cm, but its sides reach into cells that leave 35 cm.
	const nook = "resolution: 0.01\nfurniture: [{at: [2.2, 1.33], size: [0.9, 1.58]}, {at: [2.2, 0.11], size: [0.9, 0.04]}]\n"
	r := startWith(t, smallRoom+nook, everyNode("radius_tolerance: 0.02"), stack.Config{}, 1)
	result := clean(t, r)
	isInNook := func(s sim.State) bool { return s.Pose.X > 2.3 && s.Pose.Y < 0.5 }
	if !result.Done() || !result.Docked || result.Contacts > 0 || !slices.ContainsFunc(r.Truth.Trace(), isInNook) {
		t.Error(result.Summary())
	}
}

// startBeforeNarrowDoor has a door of 40 cm for a robot of 33 cm, whose jambs reach into cells that leave 35 cm.
func startBeforeNarrowDoor(t *testing.T) *run.Run {
	t.Helper()
	home := "resolution: 0.01\n" + strings.Replace(smallHome, "[2.15, 1.1], size: [0.1, 0.8]", "[2.15, 0.875], size: [0.1, 0.4]", 1)
	return startWith(t, home, everyNode("radius_tolerance: 0.02"), stack.Config{}, 1)
}

func TestARoomBehindAGapThatOnlyTheMapClosesGetsARoundOfItsOwn(t *testing.T) {
	t.Parallel()
	result := clean(t, startBeforeNarrowDoor(t))
	if !result.Done() || !result.Docked || result.Contacts > 0 || result.CoverageTight < 0.93 || result.Distance > 55 {
		t.Error(result.CoverageTight, result.Summary())
	}
}

func TestARobotThatIsCarriedOutOfSuchARoomGoesBackForARound(t *testing.T) {
	t.Parallel()
	r := startBeforeNarrowDoor(t)
	carried := false
	r.Operator.Every(time.Second, func() {
		if !carried && r.Truth.State().Pose.X > 3 {
			carried = true
			r.Truth.Carry(geom.NewPose(1, 1.5, 1))
		}
	})
	result := clean(t, r)
	if !carried || !result.Done() || !result.Docked || result.Distance > 65 {
		t.Error(carried, result.Summary())
	}
}

func TestARoomBehindADoorThatAZoneNarrowsIsCleaned(t *testing.T) {
	for _, sensors := range []string{"ideal", "harsh"} {
		t.Run(sensors, func(t *testing.T) {
			t.Parallel()
			// The zone leaves 42 cm of the door for a robot of 33 cm.
			r := startWith(t, smallHome, everyNode("sensors: "+sensors), stack.Config{}, 1)
			mission := cleaning(wend_msgs.CleaningOrder{})
			mission.Zones = zone("keep_out", 1.9, 1.119, 2.4, 1.6)
			result := r.ExecuteMission(t.Context(), mission, nil)
			outline, _ := convert.Points(mission.Zones[0].Outline)
			enters := func(s sim.State) bool { return geom.Polygon(outline).Distance(s.Pose.Point) < r.Truth.Params().Radius }
			isInRoom := func(s sim.State) bool { return s.Pose.X > 3.5 && s.Pose.Y > 1.5 }
			trace := r.Truth.Trace()
			if !result.Docked || result.Contacts > 0 || slices.ContainsFunc(trace, enters) || !slices.ContainsFunc(trace, isInRoom) {
				t.Error(result.Summary())
			}
		})
	}
}

func TestARobotThatWasStuckForTheRestOfItsRoundFinishesAfterAll(t *testing.T) {
	t.Parallel()
	r := startWith(t, smallRoom, everyNode("missed_rounds: 1, stuck_after: 2"), stack.Config{}, 1)
	brake := ros.Advertise[*geometry_msgs.Twist](r.Operator, "cmd_vel_dock", ros.DefaultQoS())
	r.Operator.Every(100*time.Millisecond, func() {
		if now := r.Truth.State().Time; now > 30 && now < 900 {
			brake.Publish(&geometry_msgs.Twist{})
		}
	})
	expectAllClean(t, r)
}

func TestWhereAShoeLayIsCleanedOnTheNextRun(t *testing.T) {
	t.Parallel()
	c := stack.Config{State: t.TempDir()}
	const shoe = "furniture: [{at: [1.8, 1.1], size: [0.28, 0.1], height: 0.06}]"
	expect(t, clean(t, startWith(t, smallRoom+shoe, impatient, c, 1)), "done", true, 0.98)
	expectAllClean(t, startWith(t, smallRoom, impatient, c, 2))
}

func TestARobotThatIsShutInOnItsWayHomeStandsClearOfTheDoor(t *testing.T) {
	t.Parallel()
	r := startWith(t, smallHome, "{}", stack.Config{}, 1)
	study := zone("", 2.8, 0.3, 3.9, 1.9)[0].Outline
	doorway := geom.Point{X: 2.15, Y: 1.1}
	shutAt, opened := 0.0, false
	result := r.ExecuteMission(t.Context(), cleaning(wend_msgs.CleaningOrder{Zone: study}), func(s wend_msgs.MissionStatus) {
		now := r.Truth.State()
		switch {
		case shutAt == 0 && s.State == "returning":
			shutAt = now.Time
			r.Truth.AddEvent(world.Event{Place: &world.Shape{Name: "it", At: [2]float64{2.15, 1.1}, Size: [2]float64{0.1, 0.8}}})
		case shutAt > 0 && !opened && now.Time > shutAt+100 && now.Pose.Dist(doorway) > 1:
			opened = true
			r.Truth.AddEvent(world.Event{Remove: "it"})
		}
	})
	if !opened || !result.Docked {
		t.Errorf("the door could be opened: %v\n%s", opened, result.Summary())
	}
}

func TestARobotDocksOnceTheCatHasLeftItsDock(t *testing.T) {
	for _, job := range []string{"clean", "explore"} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			r := startWith(t, smallRoom, "{}", stack.Config{}, 1)
			cameAt, hasLeft := 0.0, false
			result := r.Execute(t.Context(), job, func(s wend_msgs.MissionStatus) {
				now := r.Truth.State().Time
				switch {
				case cameAt == 0 && s.State == "returning":
					cameAt = now
					r.Truth.AddEvent(world.Event{Place: &world.Shape{Name: "cat", At: [2]float64{0.75, 1.1}, Radius: 0.12, Height: 0.07}})
				case cameAt > 0 && !hasLeft && now > cameAt+100:
					hasLeft = true
					r.Truth.AddEvent(world.Event{Remove: "cat"})
				}
			})
			if !hasLeft || !result.Docked {
				t.Errorf("the robot had to wait: %v\n%s", hasLeft, result.Summary())
			}
		})
	}
}

func TestADockedRobotKnowsItsFloorAlthoughTheChairsHaveMoved(t *testing.T) {
	t.Parallel()
	chairs := func(shift float64) (text string) {
		for _, at := range [][2]float64{{1.2, 0.5}, {1.2, 1.7}, {1.7, 0.9}, {1.7, 1.5}} {
			text += fmt.Sprintf("{at: [%g, %g], radius: 0.12}, ", at[0]+shift, at[1]-shift/2)
		}
		return "furniture: [" + text + "]"
	}
	c := stack.Config{State: t.TempDir()}
	if r := startWith(t, smallHome+chairs(0), realistic, c, 1).Execute(t.Context(), "explore", nil); !r.Done() {
		t.Fatal(r.Summary())
	}
	r := startWith(t, smallHome+chairs(-0.3), realistic, c, 2)
	defer r.Graph.Close()
	r.Graph.Run(3 * time.Second)
	if offset, localized := r.PoseError(); !localized || offset.Len() > 0.05 {
		t.Errorf("localized: %v, off by %v", localized, offset)
	}
}

func TestARobotLeavesByTheWayThatItHasSqueezedPastAShoe(t *testing.T) {
	for _, kind := range []string{wend_msgs.HazardBump, wend_msgs.HazardEcho} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			at := func(y float64) hazard.Hazard { return hazard.Hazard{Kind: kind, Point: geom.Point{X: 2.15, Y: y}} }
			leaveBetween(t, at(0.86), at(1.34))
		})
	}
}

func TestARobotThatGetsNowhereGivesUp(t *testing.T) {
	t.Parallel()
	r := startWith(t, furnished, impatient, stack.Config{}, 1)
	brake := ros.Advertise[*geometry_msgs.Twist](r.Operator, "cmd_vel_dock", ros.DefaultQoS())
	heldFrom := 0.0
	result := r.Execute(t.Context(), "clean", func(s wend_msgs.MissionStatus) {
		if heldFrom == 0 && s.CleanedM2 > 1 {
			heldFrom = r.Truth.State().Time
			r.Operator.Every(100*time.Millisecond, func() { brake.Publish(&geometry_msgs.Twist{}) })
		}
	})
	if result.Outcome != wend_msgs.RunMissionResultDockUnreachable || result.SimTime > heldFrom+45*60 {
		t.Error(result.Summary())
	}
}

// leaveBetween has the robot learn of hazards in the study's door once it is inside.
func leaveBetween(t *testing.T, shoes ...hazard.Hazard) {
	t.Helper()
	r := startWith(t, smallHome, impatient, stack.Config{}, 1)
	found := ros.Advertise[*wend_msgs.Hazards](r.Operator, "hazard_found", ros.DefaultQoS())
	study := zone("", 2.8, 0.3, 3.9, 1.9)[0].Outline
	marked := false
	result := r.ExecuteMission(t.Context(), cleaning(wend_msgs.CleaningOrder{Zone: study}), func(wend_msgs.MissionStatus) {
		if !marked && r.Truth.State().Pose.X > 3.2 {
			marked = true
			found.Publish(convert.HazardsMsg(r.Operator, convert.MapFrame, shoes...))
		}
	})
	if !marked || !result.Docked {
		t.Error(result.Summary())
	}
}
