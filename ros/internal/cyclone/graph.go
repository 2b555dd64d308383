//go:build dds && !rclgo

package cyclone

import (
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/rmw_dds_common"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// graph is what a participant has discovered.
type graph struct {
	mutex       sync.Mutex   // guards directories and endpoints
	directories [2]directory // of writers and of readers
	endpoints   []rmw.Endpoint

	startReader sync.Once
	nodeInfo    sync.Map // the latest encoded message of each writer
	hasNewInfo  atomic.Bool
}

// Graph makes its list anew only after a change, since the page asks every second. The caller must not change the list.
func (p *participant) Graph() []rmw.Endpoint {
	g := &p.graph
	// Most processes never ask, so the first call creates the reader. If that fails, the endpoints only lack their node names.
	g.startReader.Do(func() {
		_, _ = newReader(p.entity, p.discoverySpec(0), func(s sample) {
			g.nodeInfo.Store(s.writer, s.data)
			g.hasNewInfo.Store(true)
		})
	})
	g.mutex.Lock()
	defer g.mutex.Unlock()
	writersChanged := g.directories[0].update(p.entity, true)
	readersChanged := g.directories[1].update(p.entity, false)
	nodesChanged := g.hasNewInfo.Swap(false)
	if writersChanged || readersChanged || nodesChanged {
		g.endpoints = g.list(p.layout)
	}
	return g.endpoints
}

func (g *graph) list(layout cdr.Layout) (endpoints []rmw.Endpoint) {
	owners := g.owners(layout)
	for i, writers := range []bool{true, false} {
		for _, found := range g.directories[i].list() {
			c := rmw.Channel{Name: found.topic, Type: found.typ, QoS: found.qos}
			if e, ok := rmw.Demangle(c, writers, found.guid[:]); ok {
				e.Node, e.TypeHash = owners[found.guid], found.tag("typehash")
				endpoints = append(endpoints, e)
			}
		}
	}
	return endpoints
}

// owners returns the node name of each endpoint.
func (g *graph) owners(layout cdr.Layout) map[guid]string {
	owners := map[guid]string{}
	for _, data := range g.nodeInfo.Range {
		var entities rmw_dds_common.ParticipantEntitiesInfo
		if err := cdr.Unmarshal(data.([]byte), &entities, layout); err != nil {
			continue
		}
		for _, n := range entities.NodeEntitiesInfoSeq {
			for _, id := range slices.Concat(n.ReaderGidSeq, n.WriterGidSeq) {
				owners[id.Data] = path.Join(n.NodeNamespace, n.NodeName)
			}
		}
	}
	return owners
}
