package rmw

import (
	"fmt"
	"os"
	"strings"

	"github.com/wend-robotics/wend/msgs/cdr"
)

// Distro returns the ROS 2 distribution that ROS_DISTRO names, or "".
func Distro() string { return strings.ToLower(strings.TrimSpace(os.Getenv("ROS_DISTRO"))) }

// Layout returns the message layout for [Distro], or Jazzy's if that is unknown.
func Layout() cdr.Layout {
	for _, layout := range cdr.Layouts() {
		if layout.String() == Distro() {
			return layout
		}
	}
	return cdr.Jazzy
}

// DistroWarning says that ROS_DISTRO is set to an unknown name. It is empty otherwise.
func DistroWarning() string {
	if Distro() == "" || Distro() == Layout().String() {
		return ""
	}
	return fmt.Sprintf("ROS_DISTRO is %q, but Wend knows only %v; messages whose fields differ from %s's will be misread, "+
		"so set it to the nearest of those", os.Getenv("ROS_DISTRO"), cdr.Layouts(), Layout())
}
