package msgs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs"
)

func TestADefinitionHasEachNestedTypeOnce(t *testing.T) {
	var nested []string
	for _, match := range regexp.MustCompile(`\n={80}\nMSG: (\S+)\n`).FindAllStringSubmatch(msgs.Definition("nav_msgs/msg/Path"), -1) {
		nested = append(nested, match[1])
	}
	want := []string{
		"std_msgs/Header", "geometry_msgs/PoseStamped", "builtin_interfaces/Time", "geometry_msgs/Pose",
		"geometry_msgs/Point", "geometry_msgs/Quaternion",
	}
	if !slices.Equal(nested, want) {
		t.Errorf("got %q", nested)
	}
	for _, m := range defaults {
		name := m.ROSType()
		if strings.Contains(name, "/msg/") && name != "std_msgs/msg/Empty" && msgs.Definition(name) == "" {
			t.Errorf("%s has no definition", name)
		}
	}
}
