//go:build rclgo

package rcl

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo/types"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// messageType presents a type to rclgo as CDR. The middleware converts that to
// and from the C struct, so no type needs code of its own.
type messageType struct {
	name            string
	support         unsafe.Pointer
	create, destroy function
}

type message struct {
	*messageType
	data []byte
}

func (m *message) CloneMsg() types.Message                  { return new(*m) }
func (m *message) SetDefaults()                             {}
func (m *message) GetTypeSupport() types.MessageTypeSupport { return m.messageType }

func (t *messageType) New() types.Message             { return &message{messageType: t} }
func (t *messageType) TypeSupport() unsafe.Pointer    { return t.support }
func (t *messageType) PrepareMemory() unsafe.Pointer  { return t.create.get() }
func (t *messageType) ReleaseMemory(p unsafe.Pointer) { t.destroy.use(p) }

func (t *messageType) AsCStruct(to unsafe.Pointer, from types.Message) {
	deserialize(from.(*message).data, t.support, to)
}

func (t *messageType) AsGoStruct(to types.Message, from unsafe.Pointer) {
	to.(*message).data = serialize(from, t.support)
}

// wrap checks that data converts to the C struct. AsCStruct cannot report a failure, and half a goal must not be sent.
func (t *messageType) wrap(data []byte) (*message, error) {
	trial := t.PrepareMemory()
	defer t.ReleaseMemory(trial)
	if !deserialize(data, t.support, trial) {
		return nil, differs(t.name)
	}
	return &message{t, data}, nil
}

func (n *node) loadMessage(name string) (*messageType, error) {
	support, supportErr := find("rosidl_typesupport_c__get_message_type_support_handle__%s", name)
	create, createErr := find("%s__create", name)
	destroy, destroyErr := find("%s__destroy", name)
	if err := cmp.Or(supportErr, createErr, destroyErr); err != nil {
		return nil, err
	}
	t := &messageType{name, support.get(), create, destroy}
	own, installed := msgs.TypeHashIn(rmw.Layout(), name), typeHash(t.support)
	if own != "" && installed != "" && own != installed {
		n.warn(differs(name))
	}
	return t, nil
}

type serviceType struct {
	request, response *messageType
	support           unsafe.Pointer
}

func (t serviceType) Request() types.MessageTypeSupport  { return t.request }
func (t serviceType) Response() types.MessageTypeSupport { return t.response }
func (t serviceType) TypeSupport() unsafe.Pointer        { return t.support }

func (n *node) loadService(name string) (serviceType, error) {
	support, supportErr := find("rosidl_typesupport_c__get_service_type_support_handle__%s", name)
	request, requestErr := n.loadMessage(name + "_Request")
	response, responseErr := n.loadMessage(name + "_Response")
	if err := cmp.Or(supportErr, requestErr, responseErr); err != nil {
		return serviceType{}, err
	}
	return serviceType{request, response, support.get()}, nil
}

func notInstalled(pkg, rosType string) error {
	if pkg == "wend_msgs" {
		return fmt.Errorf("ROS 2 does not know %s; run colcon build, and source install/setup.bash", rosType)
	}
	distro := cmp.Or(rmw.Distro(), "jazzy")
	return fmt.Errorf("ROS 2 does not know %s; install ros-%s-%s", rosType, distro, strings.ReplaceAll(pkg, "_", "-"))
}

// notInPackage is the error for a type that its installed package lacks. Wend's own package has all, unless it is stale.
func notInPackage(pkg, rosType string) error {
	if pkg == "wend_msgs" {
		return notInstalled(pkg, rosType)
	}
	typeName, _, _ := strings.Cut(path.Base(rosType), "_")
	return fmt.Errorf("ROS 2 does not know %s/%s; %w", path.Dir(rosType), typeName, rmw.ErrNotInRelease)
}

func differs(rosType string) error {
	return fmt.Errorf("the installed %s has other fields than Wend expects of %s; check ROS_DISTRO, or update or rebuild its package",
		rosType, rmw.Layout())
}
