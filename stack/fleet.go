package stack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/wend-robotics/wend/ros"
)

// MaxRobots is the largest fleet that [StartFleet] starts.
const MaxRobots = 50

// Fleet is the running nodes of several couriers in one simulated building.
type Fleet struct {
	Config     Config
	Robots     []*Stack
	Dispatcher *ros.Node // nil if [Config.Without] names it
}

// StartFleet starts [Config.Robots] robots as [Start] would one, in the namespaces robot1, robot2 and so on, and their dispatcher.
// They share one simulated building, and the first has the dashboard. After an error, close the runtime.
func StartFleet(runtime ros.Runtime, c Config) (*Fleet, error) {
	switch {
	case c.Robots < 1 || c.Robots > MaxRobots:
		return nil, fmt.Errorf("robots: give from 1 to %d", MaxRobots)
	case !c.lists(Delivery) || !c.simulates():
		return nil, errors.New("robots: a fleet delivers in Wend's own simulator; for real robots, start each with fleet:=true")
	}
	f := &Fleet{Config: c}
	for i := range c.Robots {
		s := &Stack{Config: c.member(i)}
		if i > 0 {
			s.Place, s.first = f.Robots[0].Place, f.Robots[0]
			s.homeDock = i
		}
		if err := s.start(runtime); err != nil {
			return nil, err
		}
		f.Robots = append(f.Robots, s)
	}
	if slices.Contains(c.Without, Dispatcher) {
		return f, nil
	}
	c.State = c.fleetFolder()
	c.Nodes = append(slices.Clone(c.listed()), Dispatcher)
	c.Without = slices.DeleteFunc(Names(), func(name string) bool { return name == Dispatcher })
	alone, err := Start(runtime, c)
	if err != nil {
		return nil, err
	}
	f.Dispatcher = alone.Nodes[0]
	return f, nil
}

// fleetFolder returns the dispatcher's state folder, in which each robot has its own. It is empty for the default.
func (c Config) fleetFolder() string {
	var kept struct {
		Folder string `param:"state_folder"`
	}
	readParameters(Delivery, c.Options, &kept)
	return cmp.Or(c.State, kept.Folder)
}

// member returns the configuration of one robot of a fleet.
func (c Config) member(index int) Config {
	name := fmt.Sprint("robot", index+1)
	var own ros.Overrides
	own.Set("/**/"+Delivery, "fleet", true)
	own.Set("/**/"+Delivery, "home_dock", index+1)
	if folder := c.fleetFolder(); folder != "" {
		own.Set("/**", "state_folder", filepath.Join(folder, name))
	}
	c.State = ""
	if index > 0 {
		c.Without = append(slices.Clip(c.Without), Dashboard)
	}
	c.Options.Parameters = own.Over(cmp.Or(c.Options.Parameters, &ros.Overrides{}))
	c.Options.Namespace = path.Join("/", c.Options.Namespace, name)
	remap := map[string]string{"/tf": "tf", "/tf_static": "tf_static"}
	maps.Copy(remap, c.Options.Remap)
	c.Options.Remap = remap
	return c
}
