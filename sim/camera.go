package sim

import (
	"image"
	"image/color"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim/world"
)

// The camera is a pinhole camera that looks straight ahead.
const (
	imageWidth, imageHeight = 320, 240
	horizonRow              = imageHeight / 2
	focalLength             = 234 // pixels, for a horizontal field of view of 1.2 rad, as in the URDF
	cameraHeight            = 0.1 // m
	cameraRange             = 20  // m
)

// The sizes at which things are drawn, in metres.
const (
	wallHeight      = 2.4
	skirtingHeight  = 0.08
	furnitureHeight = 0.7
	boxHeight       = 0.35
	personHeight    = 1.7
	petHeight       = 0.35
	robotHeight     = 0.3
	lowHeight       = 0.04
	boardWidth      = 0.12
	boardLength     = 0.9
)

var (
	ceilingColour   = color.RGBA{244, 242, 236, 255}
	wallColour      = color.RGBA{226, 218, 202, 255}
	skirtingColour  = color.RGBA{250, 250, 248, 255}
	parquetColour   = color.RGBA{190, 146, 96, 255}
	rugColour       = color.RGBA{150, 62, 56, 255}
	darkColour      = color.RGBA{24, 22, 22, 255}
	furnitureColour = color.RGBA{74, 110, 138, 255}
	boxColour       = color.RGBA{200, 160, 100, 255}
	personColour    = color.RGBA{120, 80, 140, 255}
	steelColour     = color.RGBA{160, 168, 176, 255}
)

// face is a vertical surface that the ray of an image column hits.
type face struct {
	depth      float64 // m along the optical axis
	height     float64 // m
	brightness float64 // 0 to 1
	colour     color.RGBA
}

// View renders the image of the robot's camera. It casts one ray through
// the floor plan for each column, which is fast but draws only vertical surfaces and the floor.
func (r *Robot) View() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, imageWidth, imageHeight))
	camera := r.state.Pose
	heading := geom.Polar(1, camera.Yaw)
	for x := range imageWidth {
		ray := geom.Point{X: 1, Y: (imageWidth/2 - 0.5 - float64(x)) / focalLength}.Turn(heading)
		faces := r.facesAlong(camera.Point, ray)
		for y := range imageHeight {
			slope := (horizonRow - 0.5 - float64(y)) / focalLength
			picture.SetRGBA(x, y, r.floor.pixelColour(camera.Point, ray, slope, faces))
		}
	}
	return picture
}

// facesAlong returns the visible faces along a ray, nearest first. Each is taller than those before it.
// The ray's component along the optical axis is 1.
func (r *Robot) facesAlong(from, ray geom.Point) (faces []face) {
	direction := ray.Unit()
	var dynamic face
	maxRange, kind := r.raycastObstacles(from, direction, false)
	if maxRange < cameraRange {
		dynamic = obstacleFace(kind)
		dynamic.depth = maxRange / ray.Len()
	} else {
		maxRange = cameraRange
	}

	tallest := 0.0
	previous := -1
	for i, distance := range r.floor.collision.Ray(from, direction) {
		if distance >= maxRange || tallest >= wallHeight {
			break
		}
		enteredAlongX := i-previous == 1 || previous-i == 1
		previous = i
		if !r.floor.collision.Cells[i] {
			continue
		}
		f := r.floor.cellFace(i)
		f.depth = distance / ray.Len()
		f.brightness = 1
		if enteredAlongX {
			f.brightness = 0.84
		}
		if f.height > tallest {
			faces = append(faces, f)
			tallest = f.height
		}
	}
	if dynamic.height > tallest {
		faces = append(faces, dynamic)
	}
	return faces
}

func obstacleFace(kind obstacleKind) face {
	const brightness = 0.9
	switch kind {
	case personKind:
		return face{height: personHeight, brightness: brightness, colour: personColour}
	case petKind:
		return face{height: petHeight, brightness: brightness, colour: personColour}
	case robotKind:
		return face{height: robotHeight, brightness: brightness, colour: steelColour}
	default:
		return face{height: wallHeight, brightness: brightness, colour: steelColour}
	}
}

func (f *floor) cellFace(cell int) face {
	switch {
	case f.walls.Cells[cell]:
		return face{height: wallHeight, colour: wallColour}
	case f.static.Cells[cell]:
		return face{height: furnitureHeight, colour: furnitureColour}
	case f.solid.Cells[cell]:
		return face{height: boxHeight, colour: boxColour}
	}
	return face{height: lowHeight, colour: steelColour}
}

// pixelColour returns the colour of the face, ceiling or floor that a ray hits when it rises at a slope.
func (f *floor) pixelColour(from, ray geom.Point, slope float64, faces []face) color.RGBA {
	for _, hit := range faces {
		height := cameraHeight + slope*hit.depth
		if height < 0 {
			break
		}
		if height > hit.height {
			continue
		}
		if hit.colour == wallColour && height < skirtingHeight {
			hit.colour = skirtingColour
		}
		return shade(hit.colour, hit.brightness, hit.depth)
	}
	if slope > 0 {
		return shade(ceilingColour, 1, (wallHeight-cameraHeight)/slope/2)
	}
	depth := -cameraHeight / slope
	colour, brightness := f.groundColour(from.Add(ray.Scale(depth)))
	return shade(colour, brightness, depth)
}

// groundColour returns the look of the floor at a point. Dust darkens it.
func (f *floor) groundColour(p geom.Point) (colour color.RGBA, brightness float64) {
	brightness = 1 - 0.12*float64(f.surface.dust.At(p, 0))
	switch {
	case world.Near(f.Stairs, 0, p) || world.Near(f.DarkRugs, 0, p):
		return darkColour, 1
	case f.surface.rugs.At(p, false):
		return rugColour, brightness
	}
	// The rows of boards are staggered, and each board has one of four tones.
	row := math.Floor(p.Y / boardWidth)
	board := math.Floor(p.X/boardLength + 0.37*row)
	tone := int(7*row+3*board) & 3
	return parquetColour, brightness * (0.94 + 0.03*float64(tone))
}

// shade scales a colour by a brightness, and dims it with depth.
func shade(c color.RGBA, brightness, depth float64) color.RGBA {
	scale := min(brightness, 1) * (0.6 + 0.4/(1+depth/4))
	return color.RGBA{uint8(scale * float64(c.R)), uint8(scale * float64(c.G)), uint8(scale * float64(c.B)), 255}
}
