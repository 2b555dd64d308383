package sense

import (
	"errors"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
)

// ZoneMargin is in metres. It lets a cell that a zone only touches count as in it.
const ZoneMargin = 0.045

// Map holds the latest map, with the hazards and the keep-out zones and mask drawn in as occupied, as Nav2's keepout filter does.
// Its cells are never modified: each update has new ones.
type Map struct {
	grid.Occupancy
	Restrictions
	Raw grid.Occupancy // Raw is the map without hazards and zones.
	// Revision changes whenever the hazards or the zones do.
	Revision int
	// OnChange, if not nil, is called after each update, once there is a map.
	OnChange func()

	masked []int // indices of the cells under hazards and keep-out zones
}

// NewMap listens to the topics map, hazards, zones and keepout_mask.
func NewMap(n *ros.Node) *Map {
	m := &Map{}
	OnMap(n, func(g grid.Occupancy) {
		resized := g.Layout != m.Raw.Layout
		m.Raw = g
		m.draw(resized)
	})
	m.listen(n, func() {
		m.Revision++
		m.draw(true)
	})
	return m
}

// OnMap calls use with each map as it is published.
func OnMap(n *ros.Node, use func(grid.Occupancy)) { OnMapTopic(n, "map", use) }

// OnMapTopic is [OnMap] for a topic of another name.
func OnMapTopic(n *ros.Node, topic string, use func(grid.Occupancy)) {
	ros.Subscribe(n, topic, ros.LatchedQoS(), func(msg *nav_msgs.OccupancyGrid) {
		g, ok := convert.Grid(msg)
		if !ok {
			n.Log().Warn("ignoring a map that is malformed or turned")
			return
		}
		use(g)
	})
}

func (m *Map) draw(masksChanged bool) {
	m.Occupancy = m.Raw
	if m.Size() == 0 {
		return
	}
	if masksChanged {
		m.masked = slices.AppendSeq(m.masked[:0], m.Hazards.Cells(m.Layout))
		m.masked = slices.AppendSeq(m.masked, m.mask.overlap(m.Layout))
		for _, zone := range m.keepOut {
			m.masked = slices.AppendSeq(m.masked, m.Around(zone.outline, ZoneMargin))
		}
	}
	if len(m.masked) > 0 {
		m.Occupancy = m.Raw.Clone()
		m.Fill(slices.Values(m.masked), grid.Occupied)
	}
	if m.OnChange != nil {
		m.OnChange()
	}
}

// WithHazards returns the map as it would be with other hazards.
func (m *Map) WithHazards(hazards hazard.List) grid.Occupancy {
	other := Map{Restrictions: m.Restrictions, Raw: m.Raw}
	other.Hazards = hazards
	other.draw(true)
	return other.Occupancy
}

// NearKeepOut reports whether a hazard or a keep-out zone is drawn within a distance of p.
func (m *Map) NearKeepOut(p geom.Point, distance float64) bool {
	for i := range m.Disc(p, distance) {
		if m.Cells[i] != m.Raw.Cells[i] {
			return true
		}
	}
	return false
}

// Await returns the map, waiting up to [InputTimeout] for the first.
func (m *Map) Await(t *ros.Task) (grid.Occupancy, error) {
	err := t.Expect(InputTimeout, func() bool { return m.Size() > 0 })
	if errors.Is(err, ros.ErrTimeout) {
		err = ErrNoMap
	}
	return m.Occupancy, err
}

// FreeArea returns the map's free floor in m².
func (m *Map) FreeArea() float64 { return m.Area(m.Count(grid.Free)) }

// Zones holds the owner's zones by their kind.
type Zones map[string][]geom.Polygon

// OnZones calls use whenever the zones change.
func OnZones(n *ros.Node, use func(Zones)) {
	ros.Subscribe(n, "zones", ros.LatchedQoS(), func(m *wend_msgs.Zones) { use(convert.Zones(m)) })
}
