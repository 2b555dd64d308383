package rmw

import (
	"fmt"
	"os"
	"strings"

	"github.com/wend-robotics/wend/msgs/cdr"
)

// Distro returns the ROS 2 distribution that ROS_DISTRO names, or "".
func Distro() string { return strings.ToLower(strings.TrimSpace(os.Getenv("ROS_DISTRO"))) }

// Layout returns the message layout for [Distro]. Rolling, and whatever else is later than the
// newest that is known, gets that one. Any other unknown name gets Jazzy's.
func Layout() cdr.Layout {
	known := cdr.Layouts()
	for _, layout := range known {
		if layout.String() == Distro() {
			return layout
		}
	}
	if newest := known[len(known)-1]; Distro() > newest.String() {
		return newest
	}
	return cdr.Jazzy
}

// DistroWarning says that ROS_DISTRO is set to an unknown name. It is empty otherwise.
func DistroWarning() string {
	if Distro() == "" || Distro() == Layout().String() {
		return ""
	}
	return fmt.Sprintf("ROS_DISTRO is %q, but Wend knows only %v; using the layouts of %s, so messages that differ from those will be misread",
		os.Getenv("ROS_DISTRO"), cdr.Layouts(), Layout())
}
