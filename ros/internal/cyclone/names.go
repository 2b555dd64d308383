//go:build dds && !rclgo

package cyclone

import (
	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// newSpec describes an endpoint of a channel. Its user data holds the tags, and then the type hash.
func newSpec(m rmw.Mangling, c rmw.Channel, tags string, layout cdr.Layout) endpointSpec {
	hash := msgs.TypeHashIn(layout, c.Type+m.TypeSuffix)
	if hash != "" {
		tags += "typehash=" + hash + ";"
	}
	c = m.Mangle(c)
	return endpointSpec{topic: c.Name, typ: c.Type, userData: tags, qos: c.QoS}
}
