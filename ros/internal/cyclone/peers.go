//go:build dds && !rclgo

package cyclone

// #include "opaque.h"
// static const dds_entity_t wend_builtin_topics[] = {DDS_BUILTIN_TOPIC_DCPSPUBLICATION, DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION};
// static dds_entity_t wend_builtin_topic(int i) { return wend_builtin_topics[i]; }
import "C"

import (
	"maps"
	"slices"
	"strings"
	"unsafe"
)

// peer is an endpoint as discovery describes it.
type peer struct {
	endpointSpec
	guid guid
}

// tag returns a value of the endpoint's user data, which has the form "key=value;".
func (p peer) tag(key string) string {
	for pair := range strings.SplitSeq(p.userData, ";") {
		if value, ok := strings.CutPrefix(pair, key+"="); ok {
			return value
		}
	}
	return ""
}

func describe(e *C.dds_builtintopic_endpoint_t) peer {
	p := peer{endpointSpec{topic: C.GoString(e.topic_name), typ: C.GoString(e.type_name)}, *(*guid)(unsafe.Pointer(&e.key))}
	var (
		userData    unsafe.Pointer
		size        C.size_t
		reliability C.dds_reliability_kind_t
		durability  C.dds_durability_kind_t
		depth       C.int32_t
	)
	if C.dds_qget_userdata(e.qos, &userData, &size) {
		p.userData = string(C.GoBytes(userData, C.int(size)))
		C.dds_free(userData)
	}
	C.dds_qget_reliability(e.qos, &reliability, nil)
	C.dds_qget_durability(e.qos, &durability)
	C.dds_qget_history(e.qos, nil, &depth)
	p.qos.BestEffort = reliability == C.DDS_RELIABILITY_BEST_EFFORT
	p.qos.TransientLocal = durability != C.DDS_DURABILITY_VOLATILE
	p.qos.Depth = int(depth)
	return p
}

func describeAndFree(e *C.dds_builtintopic_endpoint_t) (p peer, known bool) {
	if e == nil {
		return p, false
	}
	defer C.dds_builtintopic_free_endpoint(e)
	return describe(e), true
}

// sender describes a sample's writer. It reports false if the writer has gone.
func (s sample) sender() (peer, bool) {
	return describeAndFree(C.dds_get_matched_publication_data(s.reader.c(), s.writer))
}

// matchedWriters lists the writers that are matched with the reader e.
func (e entity) matchedWriters() []peer {
	return matched(
		func(to *instance, n C.size_t) C.dds_return_t { return C.dds_get_matched_publications(e.c(), to, n) },
		func(i instance) *C.dds_builtintopic_endpoint_t { return C.dds_get_matched_publication_data(e.c(), i) })
}

// matchedReaders lists the readers that are matched with the writer e.
func (e entity) matchedReaders() []peer {
	return matched(
		func(to *instance, n C.size_t) C.dds_return_t { return C.dds_get_matched_subscriptions(e.c(), to, n) },
		func(i instance) *C.dds_builtintopic_endpoint_t { return C.dds_get_matched_subscription_data(e.c(), i) })
}

func matched(list func(*instance, C.size_t) C.dds_return_t, get func(instance) *C.dds_builtintopic_endpoint_t) (peers []peer) {
	handles := make([]instance, max(list(nil, 0), 0)+1)
	found := int(list(&handles[0], C.size_t(len(handles))))
	for _, handle := range handles[:min(max(found, 0), len(handles))] {
		p, known := describeAndFree(get(handle))
		if known {
			peers = append(peers, p)
		}
	}
	return peers
}

// directory lists the writers or the readers that discovery knows. It keeps them between calls, and reads only what has changed.
type directory struct {
	reader C.dds_entity_t // 0 until the first call; the participant deletes it
	peers  map[C.dds_instance_handle_t]peer
}

func (d *directory) list() []peer {
	return slices.SortedFunc(maps.Values(d.peers), func(a, b peer) int { return slices.Compare(a.guid[:], b.guid[:]) })
}

// update takes in what has been discovered or lost, and reports whether that is anything.
func (d *directory) update(participant entity, writers bool) (changed bool) {
	if d.reader <= 0 {
		which := C.int(1)
		if writers {
			which = 0
		}
		// A new reader of a built-in topic starts with every endpoint discovered so far.
		d.reader = C.dds_create_reader(participant.c(), C.wend_builtin_topic(which), nil, nil)
		d.peers = map[C.dds_instance_handle_t]peer{}
	}
	for {
		var loan unsafe.Pointer
		var info C.dds_sample_info_t
		taken := C.dds_take(d.reader, &loan, &info, 1, 1)
		if taken != 1 {
			return changed
		}
		changed = true
		if info.instance_state != C.DDS_IST_ALIVE {
			delete(d.peers, info.instance_handle)
		} else if info.valid_data {
			d.peers[info.instance_handle] = describe((*C.dds_builtintopic_endpoint_t)(loan))
		}
		C.dds_return_loan(d.reader, &loan, 1)
	}
}
