//go:build rclgo

package rcl

// This file holds every direct call into ROS 2, for the things that rclgo lacks: the middleware's name,
// whether a service has a server, and type support by name for services and actions.

/*
#cgo LDFLAGS: -lrcl -lrmw -lrmw_implementation -lrcutils -ldl
#include <dlfcn.h>
#include <stdlib.h>
#include <rcl/graph.h>
#include <rmw/rmw.h>

static void *wend_get(void *f) { return ((void *(*)(void))f)(); }
static void wend_use(void *f, void *message) { ((void (*)(void *))f)(message); }

// Humble has no type hashes.
static const uint8_t *wend_hash(const rosidl_message_type_support_t *t) {
#if __has_include(<rosidl_runtime_c/type_hash.h>)
	return t->get_type_hash_func(t)->value;
#else
	return NULL;
#endif
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"
)

// Implementation names the middleware that ROS 2 has chosen.
func Implementation() string {
	if err := checkSourced(); err != nil {
		return "no middleware, since " + err.Error()
	}
	return C.GoString(C.rmw_get_implementation_identifier())
}

func hasServer(c *rclgo.Client) bool {
	handle := func(owner any, field string) unsafe.Pointer {
		return reflect.ValueOf(owner).Elem().FieldByName(field).UnsafePointer()
	}
	var found C.bool
	node, client := (*C.rcl_node_t)(handle(c.Node(), "rcl_node_t")), (*C.rcl_client_t)(handle(c, "rclClient"))
	return C.rcl_service_server_is_available(node, client, &found) == C.RCL_RET_OK && bool(found)
}

// function is a C function that rosidl has generated for a type.
type function struct{ address unsafe.Pointer }

// find looks up a generated function, whose name is pattern filled in with the type. The type's library stays loaded.
func find(pattern, rosType string) (function, error) {
	pkg, _, _ := strings.Cut(rosType, "/")
	file, name := C.CString("lib"+pkg+"__rosidl_typesupport_c.so"), C.CString(fmt.Sprintf(pattern, strings.ReplaceAll(rosType, "/", "__")))
	defer C.free(unsafe.Pointer(file))
	defer C.free(unsafe.Pointer(name))
	library := C.dlopen(file, C.RTLD_LAZY)
	if library == nil {
		return function{}, notInstalled(pkg, rosType)
	}
	address := C.dlsym(library, name)
	if address == nil {
		return function{}, notInPackage(pkg, rosType)
	}
	return function{address}, nil
}

func (f function) get() unsafe.Pointer        { return C.wend_get(f.address) }
func (f function) use(message unsafe.Pointer) { C.wend_use(f.address, message) }

// typeHash returns "" if ROS 2 has no hashes.
func typeHash(support unsafe.Pointer) string {
	hash := C.wend_hash((*C.rosidl_message_type_support_t)(support))
	if hash == nil {
		return ""
	}
	return fmt.Sprintf("RIHS01_%x", C.GoBytes(unsafe.Pointer(hash), 32))
}

// serialize and deserialize replace rclgo's functions, which do not expose the C struct.
func serialize(message, support unsafe.Pointer) []byte {
	data := C.rmw_serialized_message_t{allocator: C.rcutils_get_default_allocator()}
	defer func() { C.free(unsafe.Pointer(data.buffer)) }()
	if C.rmw_serialize(message, (*C.rosidl_message_type_support_t)(support), &data) != C.RMW_RET_OK {
		return nil
	}
	return C.GoBytes(unsafe.Pointer(data.buffer), C.int(data.buffer_length))
}

func deserialize(bytes []byte, support, message unsafe.Pointer) bool {
	size := C.size_t(len(bytes))
	data := C.rmw_serialized_message_t{buffer: (*C.uint8_t)(C.CBytes(bytes)), buffer_length: size, buffer_capacity: size}
	defer C.free(unsafe.Pointer(data.buffer))
	return C.rmw_deserialize(&data, (*C.rosidl_message_type_support_t)(support), message) == C.RMW_RET_OK
}
