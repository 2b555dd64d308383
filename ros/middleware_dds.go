//go:build dds && !rclgo

package ros

import (
	"github.com/wend-robotics/wend/ros/internal/cyclone"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Transport names what [Open] uses, which a build tag chooses.
func Transport() string { return "dds, on Cyclone DDS " + cyclone.Version }

func openMiddleware() (rmw.Middleware, error) { return cyclone.Open() }
