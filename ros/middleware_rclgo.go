//go:build rclgo

package ros

import (
	"github.com/wend-robotics/wend/ros/internal/rcl"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Transport names the middleware that [Open] uses. A build tag selects it.
func Transport() string { return "rclgo, on " + rcl.Implementation() }

// countsReaders is whether a publisher can tell how many subscriptions it has.
const countsReaders = false

func openMiddleware() (rmw.Middleware, error) { return rcl.Open() }
