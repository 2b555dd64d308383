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
	zoned  []int // those of them that only a zone covers, sorted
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
		m.findMasked()
	}
	if len(m.masked) > 0 {
		m.Occupancy = m.Raw.Clone()
		m.Fill(slices.Values(m.masked), grid.Occupied)
	}
	if m.OnChange != nil {
		m.OnChange()
	}
}

func (m *Map) findMasked() {
	m.masked = slices.AppendSeq(slices.Collect(m.Hazards.Cells(m.Layout)), m.mask.overlap(m.Layout))
	m.zoned = nil
	if len(m.keepOut) == 0 {
		return
	}
	slices.Sort(m.masked)
	for _, zone := range m.keepOut {
		m.zoned = slices.AppendSeq(m.zoned, m.Around(zone.outline, ZoneMargin))
	}
	m.zoned = slices.DeleteFunc(m.zoned, func(i int) bool {
		_, isMasked := slices.BinarySearch(m.masked, i)
		return isMasked
	})
	slices.Sort(m.zoned)
	m.masked = append(m.masked, m.zoned...)
}

// Outlined returns a new map of the obstacles whose true outline the navigator has: those of the lidar, and the keep-out zones.
func (m *Map) Outlined() grid.Occupancy {
	outlined := m.Raw.Clone()
	outlined.Fill(slices.Values(m.zoned), grid.Occupied)
	return outlined
}

// DrawnZones returns a new map that has only the keep-out zones.
func (m *Map) DrawnZones() grid.Occupancy {
	zones := grid.New[int8](m.Layout)
	zones.Fill(slices.Values(m.zoned), grid.Occupied)
	return zones
}

// DrawnNear reports what is drawn within a distance of p: a keep-out zone, whose outline is known, or a hazard or the keep-out mask.
func (m *Map) DrawnNear(p geom.Point, distance float64) (zone, unoutlined bool) {
	for i := range m.Disc(p, distance) {
		if m.Cells[i] != m.Raw.Cells[i] {
			_, isZoned := slices.BinarySearch(m.zoned, i)
			zone, unoutlined = zone || isZoned, unoutlined || !isZoned
		}
	}
	return zone, unoutlined
}

// WithHazards returns the map as it would be with other hazards.
func (m *Map) WithHazards(hazards hazard.List) grid.Occupancy {
	other := Map{Restrictions: m.Restrictions, Raw: m.Raw}
	other.Hazards = hazards
	other.draw(true)
	return other.Occupancy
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
