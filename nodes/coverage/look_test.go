package coverage

import (
	"math"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

func TestALowObstacleThatIsFoundAgainGetsNoNewPatience(t *testing.T) {
	c := &coverage{params: defaultParams(), floor: &sense.Map{}}
	c.floor.Raw = sketch.Map(1, "... ...")
	at := geom.Point{X: 0.5, Y: 0.5}
	for lastTry, want := range map[time.Duration]bool{10 * time.Minute: true, 20 * time.Minute: false} {
		c.revisits.looks = []look{{at: at, first: time.Minute, last: lastTry}}
		box := blockage{cells: geom.Path{at}, middle: at, since: lastTry + 10*time.Second, hidden: patientArea}
		if _, worthIt := c.dueAt(box); worthIt != want {
			t.Errorf("after a try at %v, another is due: %v", lastTry, worthIt)
		}
	}
}

func TestARobotThatIsShutInWaitsFromThenOnThoughTheDoorJoinsOldCells(t *testing.T) {
	c := &coverage{params: defaultParams(), floor: &sense.Map{}}
	c.floor.Raw = sketch.Map(1, "### ###")
	at := geom.Point{X: 0.5, Y: 0.5}
	door := blockage{cells: geom.Path{at}, middle: at, since: 6 * time.Second, hidden: math.Inf(1)}
	for lastLook, want := range map[time.Duration]bool{31 * time.Minute: true, 46 * time.Minute: false} {
		c.revisits.noteWayHome(nil, 20*time.Minute)
		c.revisits.noteWayHome([]blockage{door}, 30*time.Minute)
		c.revisits.noteWayHome([]blockage{door}, lastLook)
		c.revisits.looks = []look{{at: at, first: time.Minute, last: lastLook}}
		if _, worthIt := c.dueAt(door); worthIt != want {
			t.Errorf("after a look at %v, another is due: %v", lastLook, worthIt)
		}
	}
}

func TestASpeckThatOutlastsALookIsNotWaitedFor(t *testing.T) {
	c := &coverage{params: defaultParams(), floor: &sense.Map{}}
	c.floor.Raw = sketch.Map(1, "### ###")
	at := geom.Point{X: 0.5, Y: 0.5}
	for wasAtSpeck, want := range map[bool]bool{false: true, true: false} {
		c.revisits.looks = []look{{at: at, first: time.Minute, last: time.Minute, wasAtSpeck: wasAtSpeck}}
		speck := blockage{cells: geom.Path{at}, middle: at, since: time.Minute, hidden: patientArea}
		if _, worthIt := c.dueAt(speck); worthIt != want {
			t.Errorf("it was a speck at the last look: %v; another is due: %v", wasAtSpeck, worthIt)
		}
	}
}
