//go:build dds && !rclgo

package cyclone

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/rmw_dds_common"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// participant is the process's DDS domain participant. DDS has no nodes, so each participant lists
// its nodes and their endpoints on the topic ros_discovery_info, and reads the others' lists there.
type participant struct {
	entity
	domain          entity
	layout          cdr.Layout
	discoveryWriter endpoint

	mutex sync.Mutex // guards nodes and their lists of endpoints
	nodes []*node

	graph graph
}

// Open creates the process's participant.
func Open() (rmw.Middleware, error) {
	id, config, err := Configure(os.Getenv)
	if err != nil {
		return nil, err
	}
	p := &participant{layout: rmw.Layout()}
	p.domain, err = newDomain(id, config)
	if err != nil {
		return nil, fmt.Errorf("cannot join domain %d (%w); check CYCLONEDDS_URI, ROS_STATIC_PEERS and the network", id, err)
	}
	p.entity, err = newParticipant(id, "enclave=/;")
	if err == nil {
		p.discoveryWriter, err = newWriter(p.entity, p.discoverySpec(1))
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *participant) Close() error { return p.domain.delete() }

func (p *participant) discoverySpec(depth int) endpointSpec {
	var info *rmw_dds_common.ParticipantEntitiesInfo
	c := rmw.Channel{Name: "ros_discovery_info", Type: info.ROSType(), QoS: rmw.QoS{TransientLocal: true, Depth: depth}}
	return newSpec(rmw.Mangling{}, c, "", p.layout)
}

// update calls change with the mutex held, and publishes the resulting list of nodes.
func (p *participant) update(change func()) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change()
	entities := rmw_dds_common.ParticipantEntitiesInfo{Gid: rmw_dds_common.Gid{Data: p.guid()}}
	for _, n := range p.nodes {
		entities.NodeEntitiesInfoSeq = append(entities.NodeEntitiesInfoSeq, n.info)
	}
	data, err := cdr.Marshal(&entities, p.layout)
	if err != nil {
		return err
	}
	return p.discoveryWriter.write(data)
}

func (p *participant) NewNode(namespace, name string, warn func(error)) (rmw.Node, error) {
	info := rmw_dds_common.NodeEntitiesInfo{NodeNamespace: namespace, NodeName: name}
	n := &node{participant: p, warn: warn, info: info}
	if err := p.update(func() { p.nodes = append(p.nodes, n) }); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

type node struct {
	*participant
	warn      func(error)
	info      rmw_dds_common.NodeEntitiesInfo
	endpoints []endpoint
	isOutward bool
}

func (n *node) writer(m rmw.Mangling, c rmw.Channel, tags string) (entity, error) {
	w, err := newWriter(n.entity, n.spec(m, c, tags))
	if err != nil {
		return 0, err
	}
	return w.entity, n.register(w, &n.info.WriterGidSeq)
}

func (n *node) reader(m rmw.Mangling, c rmw.Channel, tags string, receive func(sample)) (endpoint, error) {
	r, err := newReader(n.entity, n.spec(m, c, tags), receive)
	if err != nil {
		return endpoint{}, err
	}
	return r, n.register(r, &n.info.ReaderGidSeq)
}

// register records an endpoint as the node's own, and announces it in the given list.
func (n *node) register(e endpoint, list *[]rmw_dds_common.Gid) error {
	n.endpoints = append(n.endpoints, e)
	return n.update(func() { *list = append(*list, rmw_dds_common.Gid{Data: e.guid()}) })
}

// destroyReader withdraws a reader from the node's announced list, and deletes it.
func (n *node) destroyReader(r endpoint) error {
	n.endpoints = slices.DeleteFunc(n.endpoints, func(other endpoint) bool { return other == r })
	id := r.guid()
	err := n.update(func() {
		n.info.ReaderGidSeq = slices.DeleteFunc(n.info.ReaderGidSeq, func(g rmw_dds_common.Gid) bool { return g.Data == id })
	})
	return errors.Join(err, r.close())
}

// Outward implements [rmw.Bypassable].
func (n *node) Outward() rmw.Node {
	n.isOutward = true
	return n
}

func (n *node) spec(m rmw.Mangling, c rmw.Channel, tags string) endpointSpec {
	spec := newSpec(m, c, tags, n.layout)
	spec.ignoresLocal = n.isOutward && m == rmw.Topics
	return spec
}

func (n *node) Advertise(c rmw.Channel) (rmw.Writer, error) {
	w, err := n.writer(rmw.Topics, c, "")
	return rmw.Writer{Write: w.write, Readers: w.readerCount}, err
}

func (n *node) Subscribe(c rmw.Channel, receive func([]byte)) (func() error, error) {
	r, err := n.reader(rmw.Topics, c, "", func(s sample) { receive(s.data) })
	if err != nil {
		return nil, err
	}
	return func() error { return n.destroyReader(r) }, nil
}

func (n *node) Close() error {
	err := n.update(func() { n.nodes = slices.DeleteFunc(n.nodes, func(other *node) bool { return other == n }) })
	for _, p := range slices.Backward(n.endpoints) {
		err = errors.Join(err, p.close())
	}
	return err
}
