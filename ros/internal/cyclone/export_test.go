//go:build dds && !rclgo

package cyclone

import (
	"os"

	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Raw is a plain DDS participant without ROS 2's conventions. The domain must already be open.
type Raw struct{ entity }

// RawEndpoint is an endpoint in DDS's terms.
type RawEndpoint struct {
	Topic, Type, UserData string
	QoS                   rmw.QoS
}

func (e RawEndpoint) endpointSpec() endpointSpec {
	return endpointSpec{topic: e.Topic, typ: e.Type, userData: e.UserData, qos: e.QoS}
}

func NewRaw() (Raw, error) {
	domain, _, _ := Configure(os.Getenv)
	p, err := newParticipant(domain, "enclave=/;")
	return Raw{p}, err
}

func (r Raw) Discovered(writers bool) (all []RawEndpoint) {
	var d directory
	d.update(r.entity, writers)
	for _, p := range d.list() {
		all = append(all, RawEndpoint{p.topic, p.typ, p.userData, p.qos})
	}
	return all
}

func (r Raw) Writer(e RawEndpoint) (func([]byte) error, error) {
	w, err := newWriter(r.entity, e.endpointSpec())
	return w.write, err
}

func (r Raw) Reader(e RawEndpoint, receive func([]byte)) error {
	_, err := newReader(r.entity, e.endpointSpec(), func(s sample) { receive(s.data) })
	return err
}
