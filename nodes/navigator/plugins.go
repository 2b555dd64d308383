package navigator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/hybrid"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/nav/mppi"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
)

// Plugins are planners and controllers from outside Wend, by the ids that goals and parameters name them with.
// Each function is called at most once, when its id is first used.
type Plugins struct {
	Planners    map[string]func(motion.Robot) motion.Planner
	Controllers map[string]func(motion.Robot) motion.Controller
}

const (
	gridID        = "grid"
	hybridID      = "hybrid"
	purePursuitID = "pure_pursuit"
	predictiveID  = "mppi"

	// Nav2's clients send the ids of its default configuration. They stand for the defaults here too.
	nav2PlannerID    = "GridBased"
	nav2ControllerID = "FollowPath"
)

// registry makes each planner or controller when it is first asked for.
type registry[T any] struct {
	robot   motion.Robot
	makers  map[string]func(motion.Robot) T
	made    map[string]T
	unknown error
}

func newRegistry[T any](robot motion.Robot, own, others map[string]func(motion.Robot) T, unknown error) (*registry[T], error) {
	r := &registry[T]{robot: robot, makers: own, made: map[string]T{}, unknown: unknown}
	for _, id := range slices.Sorted(maps.Keys(others)) {
		key := strings.ToLower(id)
		reserved := []string{"", knownfloor.ID, strings.ToLower(nav2PlannerID), strings.ToLower(nav2ControllerID)}
		if r.makers[key] != nil || slices.Contains(reserved, key) || others[id] == nil {
			return nil, fmt.Errorf("cannot add the plugin %q: give it a function, and an id that is not taken", id)
		}
		r.makers[key] = others[id]
	}
	return r, nil
}

func (r *registry[T]) check(id string) error {
	if r.makers[strings.ToLower(id)] == nil {
		return fmt.Errorf("%w %.40q; %s", r.unknown, id, input.Suggest(id, r.ids()))
	}
	return nil
}

func (r *registry[T]) get(id string) (plugin T, err error) {
	if err := r.check(id); err != nil {
		return plugin, err
	}
	id = strings.ToLower(id)
	if _, ok := r.made[id]; !ok {
		r.made[id] = r.makers[id](r.robot)
	}
	return r.made[id], nil
}

// loadPlugins registers Wend's own planners and controllers beside the others, and checks the ids in the parameters.
func (v *navigator) loadPlugins(others Plugins) (err error) {
	v.planners, err = newRegistry(v.robot, map[string]func(motion.Robot) motion.Planner{
		gridID:   func(motion.Robot) motion.Planner { return v.planner.grid },
		hybridID: func(r motion.Robot) motion.Planner { return hybrid.New(r) },
	}, others.Planners, errUnknownPlanner)
	if err != nil {
		return err
	}
	v.controllers, err = newRegistry(v.robot, map[string]func(motion.Robot) motion.Controller{
		purePursuitID: func(motion.Robot) motion.Controller { return v.pursuit },
		predictiveID:  func(r motion.Robot) motion.Controller { return mppi.New(r) },
	}, others.Controllers, errUnknownController)
	if err != nil {
		return err
	}
	if err := v.planners.check(v.plannerID("")); err != nil {
		return fmt.Errorf("planner_id: %w", err)
	}
	if err := v.controllers.check(v.controllerID("")); err != nil {
		return fmt.Errorf("controller_id: %w", err)
	}
	return nil
}

// plannerID returns the id that a goal has asked for, or else that of the parameter, or else the one that suits the footprint.
func (v *navigator) plannerID(asked string) string {
	if asked == nav2PlannerID || asked == knownfloor.ID {
		asked = ""
	}
	if v.robot.Polygon != nil {
		return cmp.Or(asked, v.PlannerID, hybridID)
	}
	return cmp.Or(asked, v.PlannerID, gridID)
}

// controllerID is like plannerID, for the controller.
func (v *navigator) controllerID(asked string) string {
	if asked == nav2ControllerID {
		asked = ""
	}
	if v.robot.Polygon != nil {
		return cmp.Or(asked, v.ControllerID, predictiveID)
	}
	return cmp.Or(asked, v.ControllerID, purePursuitID)
}
