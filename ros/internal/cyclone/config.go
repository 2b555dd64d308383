// Package cyclone implements the rmw interface on Cyclone DDS, compatibly with rmw_cyclonedds.
// Everything but [Configure] needs the build tag dds.
package cyclone

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"strconv"
	"strings"
)

// maxDomain is the highest domain id whose UDP ports fit in 16 bits.
const maxDomain = 232

// Configure returns the domain and Cyclone's configuration that ROS 2's
// environment variables ask for.
func Configure(getenv func(string) string) (domain uint32, config string, err error) {
	id, err := strconv.ParseUint(cmp.Or(strings.TrimSpace(getenv("ROS_DOMAIN_ID")), "0"), 10, 32)
	if err != nil || id > maxDomain {
		return 0, "", fmt.Errorf("ROS_DOMAIN_ID: cannot use %q; give a whole number from 0 to %d",
			getenv("ROS_DOMAIN_ID"), maxDomain)
	}
	if own := domainConfig(getenv); own != "" {
		config = "<CycloneDDS><Domain>" + own + "</Domain></CycloneDDS>,"
	}
	return uint32(id), config + getenv("CYCLONEDDS_URI"), nil
}

func domainConfig(getenv func(string) string) string {
	const noMulticast = "<General><AllowMulticast>false</AllowMulticast></General>"
	peers := strings.FieldsFunc(getenv("ROS_STATIC_PEERS"), func(r rune) bool { return r == ';' || r == ' ' })
	localOnly := getenv("ROS_LOCALHOST_ONLY") == "1"
	scope := getenv("ROS_AUTOMATIC_DISCOVERY_RANGE")
	switch {
	case strings.EqualFold(strings.TrimSpace(getenv("ROS_DISTRO")), "humble") && localOnly:
		return `<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces></General>`
	case localOnly:
		return noMulticast + discovery("localhost")
	case scope == "" || scope == "SUBNET":
		return discovery(peers...)
	case scope == "OFF":
		return noMulticast +
			fmt.Sprintf("<Discovery><ParticipantIndex>none</ParticipantIndex><Tag>wend_%d</Tag></Discovery>", os.Getpid())
	case scope == "SYSTEM_DEFAULT":
		return ""
	}
	// ROS 2 takes an invalid range as LOCALHOST.
	return noMulticast + discovery(append(peers, "localhost")...)
}

func discovery(peers ...string) string {
	list := ""
	for _, address := range peers {
		list += `<Peer address="` + html.EscapeString(address) + `"/>`
	}
	// Each process on a computer takes an index, and a robot has up to twenty. ROS 2's own 32 would not do for two.
	return "<Discovery><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>100</MaxAutoParticipantIndex>" +
		"<Peers>" + list + "</Peers></Discovery>"
}
