//go:build dds && !rclgo

package cyclone

import (
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// newSpec describes a channel's endpoint. Tags go first in its user data.
func newSpec(l rmw.Lane, c rmw.Channel, tags string, layout cdr.Layout) spec {
	if hash := msgs.TypeHash(c.Type + l.TypeSuffix); hash != "" && layout != cdr.Humble {
		tags += "typehash=" + hash + ";"
	}
	c = l.Mangle(c)
	return spec{c.Name, c.Type, tags, c.QoS}
}
