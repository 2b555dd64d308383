package job

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wend-robotics/wend/nodes/internal/handover"
	"github.com/wend-robotics/wend/nodes/internal/managed"
)

// Yield has the job pause for a goal from outside, and while a managed node that it needs is not active.
// Busy reports whether the job is at work. Delegate returns the action that it has left the driving to, or "".
func (c *Control) Yield(busy func() bool, delegate func() string) {
	handover.OnOutsideGoal(c.node, delegate, func() {
		if busy() && !c.Paused() {
			c.node.Log().Info("pausing for a goal from outside")
			c.Pause()
		}
	})
	managed.OnInactive(c.node, func(states map[string]string) {
		wasInactive := c.inactive != nil
		c.inactive = describeInactive(states)
		switch {
		case c.inactive != nil && !c.Paused():
			c.node.Log().Info("pausing: " + c.inactive.Error())
			wasIdle := !busy()
			c.Pause()
			c.pausedIdle = wasIdle
		case c.inactive == nil && wasInactive && c.pausedIdle && !busy():
			_ = c.Resume() // A stop refuses this, and the pause then stays.
		}
	})
}

// Inactive returns an error that names a managed node which keeps the job paused, or nil.
func (c *Control) Inactive() error { return c.inactive }

func describeInactive(states map[string]string) error {
	if len(states) == 0 {
		return nil
	}
	name := slices.Min(slices.Collect(maps.Keys(states)))
	if states[name] == "finalized" {
		return fmt.Errorf("%s has been shut down; start it again first", name)
	}
	return fmt.Errorf("%s is %s; activate it first", name, states[name])
}
