package navigator

import (
	"maps"
	"slices"

	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nodes/internal/managed"
	"github.com/wend-robotics/wend/ros"
)

// selection holds the ids that were chosen on Nav2's selector topics, or "". They apply to the trips that come from outside.
type selection struct{ planner, controller string }

// serveSelectors offers what the Selector panel in RViz needs. It waits for all five lists.
func (v *navigator) serveSelectors() {
	managed.ListPlugins(v.node, "planner_server", map[string][]string{"planner_plugins": v.planners.ids()})
	managed.ListPlugins(v.node, "smoother_server", map[string][]string{"smoother_plugins": {smootherID}})
	managed.ListPlugins(v.node, "controller_server", map[string][]string{
		"controller_plugins":       v.controllers.ids(),
		"goal_checker_plugins":     {"general_goal_checker"},
		"progress_checker_plugins": {"progress_checker"},
	})
	v.listenToSelector("planner_selector", &v.selected.planner, func(id string) error { return v.planners.check(v.plannerID(id)) })
	v.listenToSelector("controller_selector", &v.selected.controller, func(id string) error {
		return v.controllers.check(v.controllerID(id))
	})
}

func (v *navigator) listenToSelector(topic string, selected *string, check func(id string) error) {
	ros.Subscribe(v.node, topic, ros.LatchedQoS(), func(m *std_msgs.String) {
		if err := check(m.Data); err != nil {
			v.node.Log().Warn("ignoring " + topic + ": " + err.Error())
			return
		}
		*selected = m.Data
	})
}

func (r *registry[T]) ids() []string { return slices.Sorted(maps.Keys(r.makers)) }
