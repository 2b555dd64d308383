package picture

import (
	"image/color"
	"math"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Run is a cleaning or exploring run: the floor, its coverage and the robot's trajectory.
type Run struct {
	Title, Caption string
	Plan, Solid    grid.Mask // at the start and at the end
	Wanted, Done   grid.Mask // cells that are wanted but not done are drawn as missed
	DoneLabel      string
	Wet            grid.Mask
	Rugs, Hazards  []geom.Path
	Found          []geom.Point // the hazards that the robot detected
	KeepOut, NoMop []geom.Polygon
	Track          []Stretch
	Dock, Robot    geom.Pose
	Radius         float64
}

// Stretch is a part of the track.
type Stretch struct {
	Path     geom.Path
	Cleaning bool
}

// PNG draws the run.
func (r Run) PNG() ([]byte, error) {
	c, err := r.draw()
	if err != nil {
		return nil, err
	}
	return encode(c.Context)
}

func (r Run) draw() (canvas, error) {
	c := newCanvas(r.view(), r.colourAt)
	r.drawOver(c)
	return c, c.label(r.Title, r.Caption, r.entries(c))
}

// view frames the floor that matters, since plans often have wide empty margins.
func (r Run) view() grid.Layout {
	const border = 0.9 // m
	low, high := r.Wanted.Bounds(true)
	for _, s := range r.Track {
		low, high = append(geom.Path{low, high}, s.Path...).Bounds()
	}
	return viewAround(low, high, border, r.Plan.Layout)
}

// viewAround frames an area with a border, as far as the plan goes.
func viewAround(low, high geom.Point, border float64, plan grid.Layout) grid.Layout {
	origin, corner := plan.Origin, plan.Corner()
	low = geom.Point{X: max(low.X-border, origin.X), Y: max(low.Y-border, origin.Y)}
	high = geom.Point{X: min(high.X+border, corner.X), Y: min(high.Y+border, corner.Y)}
	return viewOf(low, high)
}

func (r Run) colourAt(p geom.Point) color.RGBA {
	switch {
	case r.Plan.At(p, true):
		return solidColour
	case r.Solid.At(p, true):
		return addedColour
	case r.Wet.Size() > 0 && r.Wet.At(p, false):
		return wetColour
	case r.Done.Size() > 0 && r.Done.At(p, false):
		return doneColour
	case r.Wanted.At(p, false):
		return missColour
	}
	return bareColour
}

func (r Run) drawOver(c canvas) {
	thickness := max(1, 0.014/c.view.Resolution)
	c.SetDash(6, 5)
	for _, rug := range r.Rugs {
		c.line(append(rug, rug[0]), rugColour, 1.5)
	}
	for _, zone := range r.NoMop {
		c.line(zone.Outline(), addedColour, 2)
	}
	c.SetDash()
	for _, zone := range r.KeepOut {
		c.line(zone.Outline(), addedColour, 3)
	}
	for _, hazard := range r.Hazards {
		c.line(append(hazard, hazard[0]), foreground, 2.5)
	}
	for _, p := range r.Found {
		c.cross(c.pixel(p))
	}
	c.clearMargins()
	for _, s := range r.Track {
		if !s.Cleaning {
			c.line(s.Path, travelTrack, thickness)
		}
	}
	for _, s := range r.Track {
		if s.Cleaning {
			c.line(s.Path, cleanTrack, thickness)
		}
	}
	size := max(7, r.Radius/c.view.Resolution)
	if !math.IsInf(r.Dock.X, 0) { // A floor without a dock has it infinitely far away.
		x, y := c.pixel(r.Dock.Point)
		c.dock(x, y, 1.3*size, r.Dock.Yaw)
	}
	x, y := c.pixel(r.Robot.Point)
	c.robot(x, y, size, r.Robot.Yaw)
}

func (r Run) entries(c canvas) []legendEntry {
	return []legendEntry{
		{r.DoneLabel, r.DoneLabel != "", c.patch(doneColour)},
		{"mopped", slices.Contains(r.Wet.Cells, true), c.patch(wetColour)},
		{"missed", true, c.patch(missColour)},
		{"not to be cleaned", true, c.patch(bareColour)},
		{"solid", true, c.patch(solidColour)},
		{"put down during the run", !slices.Equal(r.Plan.Cells, r.Solid.Cells), c.patch(addedColour)},
		{"rug", len(r.Rugs) > 0, c.stroke(rugColour, 5, 4)},
		{"hazard", len(r.Hazards) > 0, c.stroke(foreground)},
		{"found by the robot", len(r.Found) > 0, c.cross},
		{"keep out", len(r.KeepOut) > 0, c.stroke(addedColour)},
		{"no mop", len(r.NoMop) > 0, c.stroke(addedColour, 5, 4)},
		{"cleaning", slices.ContainsFunc(r.Track, func(s Stretch) bool { return s.Cleaning }), c.stroke(cleanTrack)},
		{"travelling", true, c.stroke(travelTrack)},
		{"dock", true, func(x, y float64) { c.dock(x, y, 9, 0) }},
		{"robot", true, func(x, y float64) { c.robot(x, y, 8, 0) }},
	}
}
