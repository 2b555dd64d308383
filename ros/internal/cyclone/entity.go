//go:build dds && !rclgo

package cyclone

/*
#cgo pkg-config: CycloneDDS
#include <stdlib.h>
#include <dds/version.h>
#include "opaque.h"
*/
import "C"

import (
	"errors"
	"time"
	"unsafe"

	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// Version is the version of Cyclone DDS that the program was built against.
const Version = C.DDS_VERSION

// maxBlocking limits how long a write blocks, so that no peer can hold up a node.
const maxBlocking = 100 * time.Millisecond

type (
	guid     = [16]byte
	instance = C.dds_instance_handle_t
)

// entity is a Cyclone DDS handle, or an error code if negative.
type entity C.dds_entity_t

func check(code C.dds_return_t) (entity, error) {
	if code < 0 {
		return 0, errors.New("DDS: " + C.GoString(C.dds_strretcode(code)))
	}
	return entity(code), nil
}

func (e entity) c() C.dds_entity_t { return C.dds_entity_t(e) }

func (e entity) delete() error {
	_, err := check(C.dds_delete(e.c()))
	return err
}

func (e entity) guid() guid {
	var id C.dds_guid_t
	C.dds_get_guid(e.c(), &id)
	return *(*guid)(unsafe.Pointer(&id))
}

func (e entity) instance() (handle instance) {
	C.dds_get_instance_handle(e.c(), &handle)
	return handle
}

func (e entity) write(data []byte) error {
	_, err := check(C.wend_write(e.c(), unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data))))
	return err
}

// readerCount returns how many readers a writer has.
func (e entity) readerCount() int { return int(C.dds_get_matched_subscriptions(e.c(), nil, 0)) }

// cString returns s as a C string in Go's memory. That is safe because Cyclone copies every string that it is given.
func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }

func newDomain(id uint32, config string) (entity, error) {
	return check(C.dds_create_domain(C.dds_domainid_t(id), cString(config)))
}

func newParticipant(domain uint32, userData string) (entity, error) {
	qos := newQoS(userData)
	defer C.dds_delete_qos(qos)
	return check(C.dds_create_participant(C.dds_domainid_t(domain), qos, nil))
}

// endpointSpec describes an endpoint in DDS's terms.
type endpointSpec struct {
	topic, typ, userData string
	qos                  rmw.QoS
	ignoresLocal         bool // whether it matches no endpoint of its own participant
}

func newQoS(userData string) *C.dds_qos_t {
	qos := C.dds_create_qos()
	C.dds_qset_userdata(qos, unsafe.Pointer(cString(userData)), C.size_t(len(userData)))
	return qos
}

// create makes a reader or a writer by calling newEntity. Each one gets its own topic entity.
func (s endpointSpec) create(participant entity, newEntity func(topic entity, qos *C.dds_qos_t) C.dds_entity_t) (e endpoint, err error) {
	qos := newQoS(s.userData)
	defer C.dds_delete_qos(qos)
	reliability := C.DDS_RELIABILITY_RELIABLE
	history := C.DDS_HISTORY_KEEP_LAST
	if s.qos.BestEffort {
		reliability = C.DDS_RELIABILITY_BEST_EFFORT
	}
	if s.qos.Depth == 0 {
		history = C.DDS_HISTORY_KEEP_ALL
	}
	C.dds_qset_reliability(qos, C.dds_reliability_kind_t(reliability), C.dds_duration_t(maxBlocking))
	C.dds_qset_history(qos, C.dds_history_kind_t(history), C.int32_t(s.qos.Depth))
	C.dds_qset_writer_data_lifecycle(qos, false)
	if s.qos.TransientLocal {
		C.dds_qset_durability(qos, C.DDS_DURABILITY_TRANSIENT_LOCAL)
		// Cyclone takes the depth for late joiners from the durability service, not from the history.
		C.dds_qset_durability_service(qos, 0, C.dds_history_kind_t(history), C.int32_t(s.qos.Depth), -1, -1, -1)
	}
	if s.qos.Lifespan > 0 {
		C.dds_qset_lifespan(qos, C.dds_duration_t(s.qos.Lifespan))
	}
	if s.ignoresLocal {
		C.dds_qset_ignorelocal(qos, C.DDS_IGNORELOCAL_PARTICIPANT)
	}
	e.topic, err = check(C.wend_create_topic(participant.c(), cString(s.topic), cString(s.typ)))
	if err != nil {
		return e, err
	}
	e.entity, err = check(newEntity(e.topic, qos))
	return e, err
}

// endpoint is a DDS reader or writer.
type endpoint struct {
	entity
	topic    entity
	receiver uintptr // a reader's key in receivers
}

func (p endpoint) close() error {
	receivers.Delete(p.receiver)
	return errors.Join(p.delete(), p.topic.delete())
}

func newWriter(participant entity, s endpointSpec) (endpoint, error) {
	return s.create(participant, func(topic entity, qos *C.dds_qos_t) C.dds_entity_t {
		return C.dds_create_writer(participant.c(), topic.c(), qos, nil)
	})
}
