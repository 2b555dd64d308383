// Package rviz writes RViz's configuration for a robot and its floor. RViz cannot zoom to a map by itself.
package rviz

import (
	_ "embed" // for the template
	"math"
	"strings"
	"text/template"

	"github.com/wend-robotics/wend/nav/geom"
)

//go:embed config.rviz.tmpl
var source string

var configTemplate = template.Must(template.New("rviz").Funcs(template.FuncMap{
	"display": func(name, topic string) any { return struct{ Name, Topic string }{name, topic} },
}).Parse(source))

// The window's size in pixels, and how much of it the panels and the bars take.
const (
	windowWidth, windowHeight = 1360, 860
	panelsWidth, barsHeight   = 480, 100
)

// Config says what to show. The zero value is for a cleaning robot in a home of unknown size.
type Config struct {
	Floor    geom.Point // m, its width and its depth; zero if they are not known
	Building bool       // lifts and orders take the place of cleaning
	Mapless  bool       // the robot has no lidar, and so no map
	Nav2     bool       // adds the panel and the goal tool of nav2_rviz_plugins
}

// Text returns the contents of an .rviz file.
func (c Config) Text() string {
	var text strings.Builder
	// The template is fixed, and tests run each of its branches.
	_ = configTemplate.Execute(&text, view{c, windowWidth, windowHeight, c.scale()})
	return text.String()
}

// scale returns the pixels a metre at which the floor fits, with a line of text above it.
func (c Config) scale() float64 {
	const (
		sideMargin, topMargin = 20, 45 // pixels
		largest               = 150
	)
	floor := c.Floor
	if floor == (geom.Point{}) {
		floor = geom.Point{X: 14, Y: 10}
	}
	across := (windowWidth - panelsWidth - 2*sideMargin) / floor.X
	down := (windowHeight - barsHeight - 2*topMargin) / floor.Y
	return math.Floor(10*min(across, down, largest)) / 10
}

// view is the input of the template.
type view struct {
	Config
	Width, Height int
	Scale         float64
}

// Pixels converts a length on the screen to metres. The template calls it.
func (v view) Pixels(length float64) float64 { return math.Round(1000*length/v.Scale) / 1000 }
