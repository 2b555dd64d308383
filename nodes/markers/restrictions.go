package markers

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/hazard"
)

// smallText is the share of the usual size that a note on the floor has.
const smallText = 0.75

// zonePens has a pen for each kind of zone. Any other kind is drawn in ink.
var zonePens = map[string]pen{
	wend_msgs.ZoneKeepOut:   dangerPen,
	wend_msgs.ZoneNoMop:     {0x7b4fd0, 1, dangerPen.z},
	wend_msgs.ZoneDarkFloor: {0x566562, 1, dangerPen.z},
}

// drawZones draws the owner's zones, and the keep-out mask that a Nav2 costmap filter gives.
func (s *scene) drawZones(p *picture) {
	const lineWidth = 0.025 // m
	wash := func(with pen) pen { return pen{with.rgb, 0.2, with.z / 2} }
	for _, zone := range s.zones.Zones {
		corners, ok := convert.Points(zone.Outline)
		if !ok || len(corners) < 3 {
			continue
		}
		with, known := zonePens[zone.Kind]
		if !known {
			with = inkPen.at(dangerPen.z)
		}
		p.fill(wash(with), triangulate(corners))
		p.outline(with, lineWidth, corners)

		low, high := geom.Path(corners).Bounds()
		middle := low.Lerp(high, 0.5)
		halfLine := geom.Point{Y: smallText * p.textSize / 2}
		if hasLegibleLetters(zone.Name) {
			p.text(inkPen, smallText, middle.Add(halfLine), zone.Name)
			middle = middle.Sub(halfLine)
		}
		p.text(with.at(textHeight), smallText, middle, inWords(zone.Kind))
	}
	p.namespace = "keep-out mask"
	p.fill(wash(dangerPen), occupiedCells(&s.keepOutMask))
}

// drawHazards names a row of hazards, such as the edge of a stair, only once in a while.
func (s *scene) drawHazards(p *picture) {
	const (
		minRadius    = 0.04 // m
		labelSpacing = 1.5  // m
	)
	var triangles []geom.Point
	var named hazard.List
	for _, h := range convert.Hazards(&s.hazards) {
		triangles = append(triangles, disc(h.Point, max(h.Radius, minRadius))...)
		if !slices.ContainsFunc(named, func(other hazard.Hazard) bool { return other.Kind == h.Kind && other.Dist(h.Point) < labelSpacing }) {
			named = append(named, h)
			p.text(inkPen, smallText, h.Point, h.Kind)
		}
	}
	p.fill(hazardPen, triangles)
}
