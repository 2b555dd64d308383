//go:build rclgo

package ros

import (
	"github.com/wend-robotics/wend/ros/internal/rcl"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Transport names what [Open] uses, which a build tag chooses.
func Transport() string { return "rclgo, on " + rcl.Implementation() }

func openMiddleware() (rmw.Middleware, error) { return rcl.Open() }
