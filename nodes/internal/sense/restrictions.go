package sense

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
	"github.com/wend-robotics/wend/ros"
)

var hazardNames = map[string]string{
	wend_msgs.HazardCliff: "drop",
	wend_msgs.HazardEcho:  "glass or low obstacle",
	wend_msgs.HazardBump:  "low obstacle",
	wend_msgs.HazardCable: "cable",
}

// Restrictions are the places that the robot must avoid although the map shows floor: hazards, keep-out zones and the mask.
// An update replaces the lists and never modifies them, so a copy may go to another goroutine.
type Restrictions struct {
	Hazards hazard.List
	keepOut []keepOutZone
	mask    KeepOutMask
}

type keepOutZone struct {
	name    string
	outline geom.Polygon
}

// NewRestrictions listens to the topics hazards, zones and keepout_mask.
func NewRestrictions(n *ros.Node) *Restrictions {
	r := &Restrictions{}
	r.listen(n, func() {})
	return r
}

func (r *Restrictions) listen(n *ros.Node, changed func()) {
	ros.Subscribe(n, "hazards", ros.LatchedQoS(), func(m *wend_msgs.Hazards) {
		r.Hazards = convert.Hazards(m)
		changed()
	})
	ros.Subscribe(n, "zones", ros.LatchedQoS(), func(m *wend_msgs.Zones) {
		r.keepOut = nil
		for _, z := range m.Zones {
			corners, ok := convert.Points(z.Outline)
			if z.Kind == wend_msgs.ZoneKeepOut && ok && len(corners) > 0 {
				r.keepOut = append(r.keepOut, keepOutZone{name: z.Name, outline: corners})
			}
		}
		changed()
	})
	OnKeepOutMask(n, func(mask KeepOutMask) {
		r.mask = mask
		changed()
	})
}

// HasKeepOut reports whether there is a keep-out zone, or a mask that forbids anything.
func (r *Restrictions) HasKeepOut() bool { return len(r.keepOut) > 0 || !r.mask.Empty() }

// HasKeepOutMask reports whether there is a mask that forbids anything.
func (r *Restrictions) HasKeepOutMask() bool { return !r.mask.Empty() }

// NearestKeepOut names the keep-out zone or mask that is nearest to any of the points, in words for a message.
// The distance is +Inf if there is none.
func (r *Restrictions) NearestKeepOut(points ...geom.Point) (name string, distance float64) {
	distance = math.Inf(1)
	for _, z := range r.keepOut {
		for _, p := range points {
			if d := z.outline.Distance(p); d < distance {
				name, distance = z.describe(), d
			}
		}
	}
	for _, p := range points {
		if at, d := r.mask.nearest(p); d < distance {
			name, distance = fmt.Sprintf("the keep-out mask at (%.1f, %.1f)", at.X, at.Y), d
		}
	}
	return name, distance
}

// ZoneEdges returns points along the keep-out zones that are between two distances from p.
func (r *Restrictions) ZoneEdges(p geom.Point, nearest, furthest float64) (edges geom.Path) {
	const spacing = 0.03 // m
	for _, z := range r.keepOut {
		if d := z.outline.Distance(p); d >= nearest && d <= furthest {
			edges = append(edges, z.outline.Outline().Densify(spacing)...)
		}
	}
	return slices.DeleteFunc(edges, func(q geom.Point) bool { return q.Dist(p) > furthest })
}

// NearestRestriction is like [Restrictions.NearestKeepOut], but takes the hazards with their margins too.
func (r *Restrictions) NearestRestriction(p geom.Point) (name string, distance float64) {
	name, distance = r.NearestKeepOut(p)
	for _, h := range r.Hazards {
		if d := max(0, h.Dist(p)-h.Radius); d < distance {
			name = fmt.Sprintf("the %s that the robot found at (%.1f, %.1f)", cmp.Or(hazardNames[h.Kind], "hazard"), h.X, h.Y)
			distance = d
		}
	}
	return name, distance
}

func (z keepOutZone) describe() string {
	if z.name == "" {
		return fmt.Sprintf("the keep-out zone with a corner at (%.1f, %.1f)", z.outline[0].X, z.outline[0].Y)
	}
	return fmt.Sprintf("the keep-out zone %q", z.name)
}
