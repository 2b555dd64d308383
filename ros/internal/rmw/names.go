package rmw

import (
	"path"
	"strings"
)

// Lane is how a topic, or one direction of a service, is named in DDS.
type Lane struct {
	prefix, suffix, TypeSuffix string
	writer, reader             string // roles; empty if the other direction stands for them
}

// The lanes.
var (
	Topics   = Lane{"rt", "", "", Publisher, Subscription}
	Requests = Lane{"rq", "Request", "_Request", Caller, Server}
	Replies  = Lane{"rr", "Reply", "_Response", "", ""}
)

// Mangle returns a channel with DDS's names.
func (l Lane) Mangle(c Channel) Channel {
	scope, name := path.Split(c.Type + l.TypeSuffix)
	return Channel{l.prefix + c.Name + l.suffix, strings.ReplaceAll(scope, "/", "::") + "dds_::" + name + "_", c.QoS}
}

// Demangle returns the endpoint that a writer or reader of DDS stands for, if any.
func Demangle(c Channel, writer bool, guid []byte) (Endpoint, bool) {
	for _, l := range []Lane{Topics, Requests} {
		if name, ok := strings.CutPrefix(c.Name, l.prefix+"/"); ok {
			rosType := strings.ReplaceAll(strings.Replace(c.Type, "dds_::", "", 1), "::", "/")
			c.Name, c.Type = "/"+strings.TrimSuffix(name, l.suffix), strings.TrimSuffix(rosType, l.TypeSuffix+"_")
			e := Endpoint{Channel: c, Role: l.reader, Vendor: Vendor(guid)}
			if writer {
				e.Role = l.writer
			}
			return e, true
		}
	}
	return Endpoint{}, false
}
