package cleaner

import (
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/surface"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	publishPeriod = 10 * time.Second
	savePeriod    = time.Minute
	// readingTimeout is how long a reading counts as the surface under the robot.
	readingTimeout = 300 * time.Millisecond
)

// storedSurfaces is the content of surfaces.json.
type storedSurfaces struct {
	Samples state.Grid[uint8] `json:"samples"`
}

// Check implements [state.Content].
func (s storedSurfaces) Check() error { return s.Samples.CheckNotEmpty() }

// surfaceMapper does carpet detection by the floor's reflectance, and keeps a map of the result.
type surfaceMapper struct {
	*params
	node      *ros.Node
	locator   *sense.Locator
	publisher *ros.Publisher[*nav_msgs.OccupancyGrid]

	seen      surface.Map
	noMop     []geom.Polygon
	published grid.Occupancy // free where the floor may be mopped, and occupied where it must stay dry
	stale     bool           // whether published is out of date
	unsaved   bool
	savedAt   time.Duration

	readingExpires time.Duration
	onCarpet       bool // whether any sensor sees carpet
}

func newSurfaceMapper(n *ros.Node, locator *sense.Locator, p *params) (*surfaceMapper, error) {
	file, stored, err := state.OpenFloorFile[storedSurfaces](n, p.Params, "surfaces", state.Learnt)
	if err != nil {
		return nil, err
	}
	s := &surfaceMapper{params: p, node: n, locator: locator}
	s.publisher = ros.Advertise[*nav_msgs.OccupancyGrid](n, "surfaces", ros.LatchedQoS())
	s.load(stored)
	file.Follow(s.load)
	sense.OnMap(n, func(m grid.Occupancy) { s.seen.Fit(m.Layout) })
	sense.OnZones(n, func(zones sense.Zones) {
		s.noMop = zones[wend_msgs.ZoneNoMop]
		s.stale = true
		s.publish()
	})
	anchor.Follow(n, func(c anchor.Correction) {
		s.seen.Restore(s.seen.Samples.Bend(c.Warp))
		s.stale = true
	})
	ros.Subscribe(n, "floor_reflectance", ros.SensorQoS(), s.onReflectance)
	n.Every(publishPeriod, s.publish)
	file.Autosave(s.snapshot)
	return s, nil
}

// load takes the surfaces of a floor. On one that has none yet, those of the last floor are withdrawn.
func (s *surfaceMapper) load(stored *storedSurfaces) {
	s.seen = surface.Map{}
	if stored != nil {
		s.seen.Restore(stored.Samples.Grid)
		s.stale = true
		s.publish()
	} else if s.published.Size() > 0 {
		s.published = grid.Occupancy{}.Resample(s.published.Layout, grid.Unknown)
		s.publisher.Publish(convert.GridMsg(s.node, s.published))
	}
}

// snapshot returns a copy of the samples to store, or nil if no save is due.
func (s *surfaceMapper) snapshot(urgent bool) *storedSurfaces {
	due := urgent || s.node.Now()-s.savedAt >= savePeriod
	if !s.unsaved || !due {
		return nil
	}
	s.unsaved = false
	s.savedAt = s.node.Now()
	return &storedSurfaces{state.Grid[uint8]{Grid: s.seen.Samples.Clone()}}
}

// isCarpet classifies a reading. One that is not a number counts as carpet, which keeps the floor dry.
func (s *surfaceMapper) isCarpet(reflectance float32) bool {
	hard := float64(reflectance) >= s.CarpetBelow
	return !hard
}

func (s *surfaceMapper) onReflectance(m *wend_msgs.FloorReflectance) {
	if len(m.Sensors) != len(m.Reflectance) || len(m.Sensors) == 0 {
		return
	}
	s.readingExpires = s.node.Now() + readingTimeout
	s.onCarpet = slices.ContainsFunc(m.Reflectance, s.isCarpet)
	robot, err := s.locator.PoseAt(ros.StampTime(m.Header.Stamp))
	if err != nil {
		return
	}
	for i, sensor := range m.Sensors {
		kind := surface.Hard
		if s.isCarpet(m.Reflectance[i]) {
			kind = surface.Carpet
		}
		changed := s.seen.Note(robot.Global(convert.Point(sensor)), kind)
		if changed {
			s.stale = true
			s.unsaved = true
		}
	}
}

// underRobot returns the name of the surface under the robot, or "" if there is no recent reading.
func (s *surfaceMapper) underRobot() string {
	switch {
	case s.node.Now() >= s.readingExpires:
		return ""
	case s.onCarpet:
		return wend_msgs.CleanerStatusCarpet
	}
	return wend_msgs.CleanerStatusHard
}

// moppable reports whether the robot is on hard floor, and the pad at p would touch neither carpet nor a no-mop zone.
func (s *surfaceMapper) moppable(p geom.Point) bool {
	if s.underRobot() != wend_msgs.CleanerStatusHard || s.published.At(p, grid.Unknown) != grid.Free {
		return false
	}
	for i := range s.published.Disc(p, s.Width/2+s.published.Resolution/2) {
		if s.published.Cells[i] == grid.Occupied {
			return false
		}
	}
	return true
}

// publish redraws and publishes the map with the no-mop zones in it, if it has changed.
func (s *surfaceMapper) publish() {
	if !s.stale || s.seen.Samples.Size() == 0 {
		return
	}
	s.published = s.seen.Draw()
	s.stale = false
	for _, zone := range s.noMop {
		s.published.Fill(s.published.Around(zone, sense.ZoneMargin), grid.Occupied)
	}
	s.publisher.Publish(convert.GridMsg(s.node, s.published))
}
