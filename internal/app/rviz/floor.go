package rviz

import (
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/sdf"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

// anyRobot is a radius in m that fits wherever a robot does. Only the floor's size is wanted here.
const anyRobot = 0.05

// ForWorld returns the configuration that frames a world, or each floor of a building.
// The size stays unknown for an empty name, and for an SDF file, which only Gazebo reads.
func ForWorld(name string) (Config, error) {
	switch {
	case name == "" || sdf.IsFile(name):
		return Config{}, nil
	case site.IsBuilding(name):
		return forBuilding(name)
	}
	w, err := world.Load(name, world.Options{Radius: anyRobot})
	if err != nil {
		return Config{}, err
	}
	return Config{Floor: knownSize(w.Plan())}, nil
}

func forBuilding(name string) (Config, error) {
	b, err := site.LoadBuilding(name, anyRobot, nil)
	if err != nil {
		return Config{}, err
	}
	c := Config{Building: true}
	for _, floor := range b.Floors {
		size := knownSize(floor.Map)
		c.Floor = geom.Point{X: max(c.Floor.X, size.X), Y: max(c.Floor.Y, size.Y)}
	}
	return c, nil
}

// ForMap returns the configuration that frames a map_server map.
func ForMap(path string) (Config, error) {
	m, err := mapfile.Read(path)
	return Config{Floor: knownSize(m.Occupancy)}, err
}

// knownSize leaves out the unknown cells around a map, which are often most of it.
func knownSize(m grid.Occupancy) geom.Point {
	known := grid.Convert(m, func(value int8) bool { return value != grid.Unknown })
	if known.Count(true) == 0 {
		return geom.Point{}
	}
	low, high := known.Bounds(true)
	return high.Sub(low)
}
