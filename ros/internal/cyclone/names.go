//go:build dds && !rclgo

package cyclone

import (
	"path"
	"strings"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// lane is how a topic, or one direction of a service, is named in DDS.
type lane struct{ prefix, suffix, typeSuffix string }

var (
	topics   = lane{"rt", "", ""}
	requests = lane{"rq", "Request", "_Request"}
	replies  = lane{"rr", "Reply", "_Response"}
)

// spec describes a channel's endpoint. Tags go first in its user data.
func (l lane) spec(c rmw.Channel, tags string, layout cdr.Layout) spec {
	rosType := c.Type + l.typeSuffix
	if hash := msgs.TypeHash(rosType); hash != "" && layout != cdr.Humble {
		tags += "typehash=" + hash + ";"
	}
	scope, name := path.Split(rosType)
	return spec{l.prefix + c.Name + l.suffix, strings.ReplaceAll(scope, "/", "::") + "dds_::" + name + "_", tags, c.QoS}
}

// channel is the inverse of spec. It reports false for another lane's endpoint.
func (l lane) channel(s spec) (rmw.Channel, bool) {
	name, ok := strings.CutPrefix(s.topic, l.prefix+"/")
	rosType := strings.ReplaceAll(strings.Replace(s.typ, "dds_::", "", 1), "::", "/")
	return rmw.Channel{Name: "/" + strings.TrimSuffix(name, l.suffix), Type: strings.TrimSuffix(rosType, l.typeSuffix+"_"), QoS: s.qos}, ok
}
