package markers

import (
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/ros"
)

// drawCleaned exists because RViz's palettes for a grid offer only black, or a costmap's purple.
func (s *scene) drawCleaned(p *picture) {
	p.fill(cleanedPen, occupiedCells(&s.cleaned))
	p.namespace = "left uncleaned"
	p.fill(uncleanedPen, occupiedCells(&s.uncleaned))
}

// A swath is what the robot has cleaned since the last grid of cleaned floor, which comes only every ten seconds or more.
type swath struct {
	width  float64
	steps  []step
	head   *geom.Point // where the last step ended; nil while the robot does not clean
	redraw func()
}

type step struct{ from, to geom.Point }

func (s *scene) followSwath(n *ros.Node) *swath {
	const (
		period       = 200 * time.Millisecond
		commandLapse = time.Second // as in the hardware
	)
	w := &swath{width: s.Width}
	w.redraw = s.newLayer(n, "swath", w.draw)
	var cleansUntil time.Duration
	ros.Subscribe(n, "cleaning_command", ros.SensorQoS(), func(m *wend_msgs.CleaningCommand) {
		cleansUntil = 0
		if m.Suction > 0 || m.Mop {
			cleansUntil = n.Now() + commandLapse
		}
	})
	locator := sense.NewLocator(n, s.Frames)
	n.Every(period, func() {
		pose, err := locator.Pose()
		if err != nil || n.Now() >= cleansUntil {
			w.head = nil
			return
		}
		w.extend(pose.Point)
	})
	return w
}

func (w *swath) extend(to geom.Point) {
	const (
		minStep  = 0.04 // m
		maxStep  = 0.5  // m; a longer one is a jump of the pose
		maxSteps = 150  // for floor that is cleaned again, of which no new grid comes
	)
	switch {
	case w.head == nil || w.head.Dist(to) > maxStep:
		w.head = &to
	case w.head.Dist(to) >= minStep:
		w.steps = append(w.steps[max(0, len(w.steps)+1-maxSteps):], step{*w.head, to})
		w.head = &to
		w.redraw()
	}
}

func (w *swath) restart() {
	w.steps = nil
	w.redraw()
}

func (w *swath) draw(p *picture) {
	var triangles []geom.Point
	for _, s := range w.steps {
		triangles = append(triangles, band(s.from, s.to, w.width)...)
		triangles = append(triangles, disc(s.to, w.width/2)...)
	}
	p.fill(cleanedPen, triangles)
}
