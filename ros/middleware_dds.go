//go:build dds && !rclgo

package ros

import (
	"github.com/wend-robotics/wend/ros/internal/cyclone"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Transport names the middleware that [Open] uses. A build tag selects it.
func Transport() string { return "dds, on Cyclone DDS " + cyclone.Version }

// countsReaders is whether a publisher can tell how many subscriptions it has.
const countsReaders = true

func openMiddleware() (rmw.Middleware, error) { return cyclone.Open() }
