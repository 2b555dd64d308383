package gz

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Partition says where the programs of one simulation find each other.
type Partition struct {
	Name             string
	topics, services netip.AddrPort // the multicast groups of discovery
}

var unusableName = regexp.MustCompile(`[~@\s]|//|:=|^/$`)

// PartitionFromEnvironment follows GZ_PARTITION and GZ_DISCOVERY_*, so that the user's own gz tools find the simulation.
// Without GZ_PARTITION the name is a new one.
func PartitionFromEnvironment() (Partition, error) {
	name := cmp.Or(os.Getenv("GZ_PARTITION"), "wend-"+rand.Text()[:8])
	if unusableName.MatchString(name) {
		return Partition{}, fmt.Errorf(`GZ_PARTITION: Gazebo refuses %q; use a name without spaces, "~", "@", "//" and ":="`, name)
	}
	text := cmp.Or(strings.TrimSpace(os.Getenv("GZ_DISCOVERY_MULTICAST_IP")), "239.255.0.7")
	group, err := netip.ParseAddr(text)
	if err != nil || !group.Is4() || !group.IsMulticast() {
		return Partition{}, fmt.Errorf("GZ_DISCOVERY_MULTICAST_IP: %q is no multicast address, such as 239.255.0.7", text)
	}
	topics, topicErr := port("GZ_DISCOVERY_MSG_PORT", "10317")
	services, serviceErr := port("GZ_DISCOVERY_SRV_PORT", "10318")
	if err := cmp.Or(topicErr, serviceErr); err != nil {
		return Partition{}, err
	}
	// Gazebo's programs part equal ports in this way.
	if services == topics {
		services++
		services = cmp.Or(services, topics-1)
	}
	return Partition{strings.Trim(name, "/"), netip.AddrPortFrom(group, topics), netip.AddrPortFrom(group, services)}, nil
}

func port(variable, usual string) (uint16, error) {
	text := cmp.Or(strings.TrimSpace(os.Getenv(variable)), usual)
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || number == 0 {
		return 0, fmt.Errorf("%s: %q is no port from 1 to 65535", variable, text)
	}
	return uint16(number), nil
}

// environment returns the variables of a program in the partition. It leaves out those that would take
// the program off the loopback interface, or change its protocol to one that [Client] does not speak.
func (p Partition) environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GZ_TRANSPORT_") || strings.HasPrefix(entry, "GZ_RELAY=")
	})
	return append(kept, "GZ_IP=127.0.0.1", "GZ_TRANSPORT_IMPLEMENTATION=zeromq", "GZ_PARTITION="+p.Name,
		"GZ_DISCOVERY_MULTICAST_IP="+p.topics.Addr().String(),
		fmt.Sprint("GZ_DISCOVERY_MSG_PORT=", p.topics.Port()), fmt.Sprint("GZ_DISCOVERY_SRV_PORT=", p.services.Port()))
}
