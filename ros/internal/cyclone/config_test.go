package cyclone_test

import (
	"strings"
	"testing"

	"github.com/wend-robotics/wend/ros/internal/cyclone"
)

func configure(variables string) (uint32, string, error) {
	return cyclone.Configure(func(name string) string {
		_, rest, _ := strings.Cut(variables, name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	})
}

func TestEnvironment(t *testing.T) {
	const noMulticast = "<AllowMulticast>false"
	for variables, c := range map[string]struct{ has, lacks string }{
		"":                      {"<ParticipantIndex>auto", noMulticast},
		"ROS_STATIC_PEERS=a;b<": {`<Peer address="a"/><Peer address="b&lt;"/>`, noMulticast},
		"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST":                         {`<Peer address="localhost"/>`, "<Tag>"},
		"ROS_AUTOMATIC_DISCOVERY_RANGE=typo":                              {noMulticast, "<Tag>"},
		"ROS_AUTOMATIC_DISCOVERY_RANGE=OFF":                               {"<Tag>", "<Peer"},
		"ROS_LOCALHOST_ONLY=1 ROS_STATIC_PEERS=a":                         {noMulticast, `"a"`},
		"ROS_LOCALHOST_ONLY=1 ROS_DISTRO=humble":                          {"127.0.0.1", noMulticast},
		"CYCLONEDDS_URI=file://own.xml":                                   {"</CycloneDDS>,file://own.xml", noMulticast},
		"ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT CYCLONEDDS_URI=own": {"own", "<"},
	} {
		if _, config, err := configure(variables); err != nil || !strings.Contains(config, c.has) || strings.Contains(config, c.lacks) {
			t.Errorf("%s: got %s, %v", variables, config, err)
		}
	}
	if domain, _, err := configure("ROS_DOMAIN_ID=42"); domain != 42 || err != nil {
		t.Errorf("got domain %d, %v", domain, err)
	}
	for _, id := range []string{"233", "-1", "one"} {
		if _, _, err := configure("ROS_DOMAIN_ID=" + id); err == nil {
			t.Errorf("domain %s was accepted", id)
		}
	}
}
