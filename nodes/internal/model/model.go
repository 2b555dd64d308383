// Package model writes a robot's URDF from the parameters of its body.
package model

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"math"
	"strings"
	"text/template"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/body"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/urdf"
)

//go:embed robot.urdf.tmpl
var source string

var robotTemplate = template.Must(template.New("urdf").Funcs(template.FuncMap{
	"n": func(v float64) string { return fmt.Sprintf("%.5g", v) },
}).Parse(source))

// Params are the parameters that only the URDF needs.
type Params struct {
	convert.Frames
	URDF   string  `param:"urdf" doc:"a URDF file, or vacuum, cleaner or courier; empty for what the body gives"`
	Height float64 `param:"height" range:"0.04 2" doc:"m"`
	Lidar  lidar   `param:"lidar"`
	Cliff  bool    `param:"fitted.cliff_sensors" doc:"the robot has cliff/NAME"`
	Sonar  bool    `param:"fitted.sonars" doc:"the robot has sonar/NAME"`
}

type lidar struct {
	body.Lidar
	Range float64 `param:"range" range:"1 30" doc:"m"`
	Rays  int     `param:"rays" range:"8 3600" doc:"rays in a scan, spread evenly over the field of view"`
	Rate  float64 `param:"rate" range:"4 60" doc:"scans a second"`
}

// Defaults returns the parameters of the reference vacuum.
func Defaults() Params {
	return Params{
		Frames: convert.DefaultFrames(),
		Height: 0.08,
		Lidar:  lidar{Lidar: body.DefaultLidar(), Range: 6, Rays: 90, Rate: 10},
		Cliff:  true,
		Sonar:  true,
	}
}

// Robot holds everything that a URDF is generated from.
type Robot struct {
	Params
	drive.Body
	Mass, WheelRadius float64
	Infrared          body.Infrared
}

// Text returns the URDF file that the parameters name, or else a URDF that is generated from them.
func (r Robot) Text() ([]byte, error) {
	if r.URDF != "" {
		return urdf.Read(input.ExpandHome(r.URDF))
	}
	outline, err := r.Outline()
	err = cmp.Or(err, r.Lidar.CheckFieldOfView())
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = robotTemplate.Execute(&text, r.layOut(outline))
	return []byte(text.String()), err
}

// layout is the input of the template: the robot's links and their inertias. Heights are above the axle.
type layout struct {
	Robot
	Chassis                               string       // the name of the main link
	Outline                               geom.Polygon // nil for a disc
	Boxes                                 []box        // that fill the outline
	Hull                                  cylinder     // the collision geometry
	Deck                                  cylinder     // the visual below the lidar's scan plane
	Tower                                 *cylinder    // the visual above it, if the body is that tall
	Caster                                *part        // nil with four wheels
	Wheels, Cliffs, Sonars                []part
	Laser, Camera                         part
	FrontMark                             block // in the camera's frame
	CentreOfMass                          part
	ChassisMass, WheelMass                float64 // kg
	TiltInertia, YawInertia, WheelInertia float64 // kg m²
	TurnBraking                           float64 // rad/s²
	BlindZone                             float64 // m, the lidar's minimum range
	Fan                                   fan
}

// fan is the rays of Gazebo's lidar.
type fan struct {
	Rays int
	Edge string // rad from the middle to the outermost ray
}

// newFan puts each ray in the middle of its share of the field of view, which keeps the usual lidars' rays from 45°.
// Like a realistic lidar in Wend's simulator, it has at least 360 rays.
func newFan(l lidar) fan {
	rays, view := max(l.Rays, 360), l.FieldOfView
	if l.SeesAllRound() {
		view = 2 * math.Pi
	}
	return fan{rays, fmt.Sprintf("%.6f", view/2*(1-1/float64(rays)))}
}

type cylinder struct{ Z, Length float64 }

// block is a box with a height, and the height of its middle.
type block struct {
	box
	Z, Height float64
}

// Prism returns the outline's boxes, between the same heights as a cylinder. The template calls it.
func (l layout) Prism(c cylinder) (blocks []block) {
	for _, b := range l.Boxes {
		blocks = append(blocks, block{b, c.Z, c.Length})
	}
	return blocks
}

type part struct {
	Name string
	geom.Pose
	Z float64
}

func (r Robot) layOut(outline geom.Polygon) layout {
	const (
		groundClearance = 0.01  // m
		slot            = 0.012 // m that stay open above and below the lidar's rays
	)
	between := func(low, high float64) cylinder { return cylinder{(low+high)/2 - r.WheelRadius, high - low} }
	l := layout{
		Robot:       r,
		Outline:     outline,
		Boxes:       boxes(outline),
		Fan:         newFan(r.Lidar),
		Chassis:     convert.BodyFrame,
		Hull:        between(groundClearance, r.Height),
		Deck:        between(groundClearance, min(r.Height, r.Lidar.Z-slot)),
		Laser:       part{r.Lidar.Frame, r.Lidar.Pose(), r.Lidar.Z - r.WheelRadius},
		Camera:      part{"camera", geom.NewPose(r.rim(outline, 0), 0, 0), r.Height - groundClearance - r.WheelRadius},
		Wheels:      r.wheels(),
		Cliffs:      r.cliffSensors(),
		Sonars:      r.sonars(outline),
		TurnBraking: 2 * r.Braking / r.WheelBase,
		BlindZone:   r.Lidar.MinRange(r.Radius, outline),
	}
	if r.Base == l.Chassis {
		l.Chassis = "chassis"
	}
	if r.Height > r.Lidar.Z+3*slot {
		l.Tower = new(between(r.Lidar.Z+slot, r.Height))
	}
	if r.AxleSpacing == 0 {
		l.Caster = &part{Pose: geom.NewPose(-0.8*r.rim(outline, math.Pi), 0, 0), Z: 0.015 - r.WheelRadius}
	}
	l.FrontMark = l.frontMark()
	l.distributeMass()
	return l
}

// frontMark returns a stripe on the robot's top that shows its heading. It lies flat, so that it stays out of the lidar's rays.
// It belongs to the camera's link, because RViz gives all of a link's visuals the material of the first.
func (l layout) frontMark() block {
	const thickness = 0.004 // m
	top := *cmp.Or(l.Tower, &l.Deck)
	reach := l.Camera.X
	stripe := box{Pose: geom.NewPose(-0.4*reach, 0, 0), Length: 0.7 * reach, Width: 0.25 * reach}
	return block{stripe, top.Z + top.Length/2 - l.Camera.Z, thickness}
}

// rim returns the distance from the robot's centre to its surface, at a bearing.
func (r Robot) rim(outline geom.Polygon, bearing float64) float64 {
	if outline == nil {
		return r.Radius
	}
	return outline.Raycast(geom.Point{}, geom.Polar(1, bearing))
}

// distributeMass sets the masses, the centre of mass, and the moments of inertia of solid cylinders.
// A polygon has the inertia of its bounding box.
func (l *layout) distributeMass() {
	const wheelShare = 0.03 // of the mass, for each wheel
	l.WheelMass = wheelShare * l.Mass
	l.ChassisMass = l.Mass - float64(len(l.Wheels))*l.WheelMass
	l.CentreOfMass.Z = max(0, 0.18*l.Height-l.WheelRadius)
	if l.Caster != nil {
		// The weight is so far toward the caster that the robot does not tip when it brakes.
		l.CentreOfMass.X = -max(0.15*l.rim(l.Outline, math.Pi), 0.46*(l.WheelRadius+l.CentreOfMass.Z))
	}
	l.YawInertia = l.ChassisMass * l.Radius * l.Radius / 2
	if l.Outline != nil {
		low, high := geom.Path(l.Outline).Bounds()
		diagonal := high.Sub(low)
		l.YawInertia = l.ChassisMass * diagonal.Dot(diagonal) / 12
	}
	l.TiltInertia = l.YawInertia/2 + l.ChassisMass*l.Hull.Length*l.Hull.Length/12
	l.WheelInertia = l.WheelMass * l.WheelRadius * l.WheelRadius / 2
}

func (r Robot) wheels() []part {
	x, y := r.AxleSpacing/2, r.WheelBase/2
	wheels := []part{{Name: "left_wheel", Pose: geom.NewPose(x, y, 0)}, {Name: "right_wheel", Pose: geom.NewPose(x, -y, 0)}}
	if x == 0 {
		return wheels
	}
	return append(wheels,
		part{Name: "rear_left_wheel", Pose: geom.NewPose(-x, y, 0)}, part{Name: "rear_right_wheel", Pose: geom.NewPose(-x, -y, 0)})
}

func (r Robot) cliffSensors() (parts []part) {
	const aboveFloor = 0.018 // m
	if !r.Cliff {
		return nil
	}
	for i, name := range []string{"left", "front_left", "front_right", "right"} {
		parts = append(parts, part{name, geom.Pose{Point: r.Infrared.Places()[i]}, aboveFloor - r.WheelRadius})
	}
	return parts
}

func (r Robot) sonars(outline geom.Polygon) (parts []part) {
	const aboveFloor = 0.05 // m
	if !r.Sonar {
		return nil
	}
	for _, s := range body.Sonars {
		onRim := geom.Pose{Point: geom.Polar(r.rim(outline, s.Bearing), s.Bearing), Yaw: s.Bearing}
		parts = append(parts, part{s.Name, onRim, aboveFloor - r.WheelRadius})
	}
	return parts
}
