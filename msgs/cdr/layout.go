package cdr

import "fmt"

// Layout is the ROS 2 distribution whose fields a message has on the wire.
type Layout int

// These are the supported ROS 2 distributions. Each but Jazzy has a folder in msgs/distros.
const (
	Jazzy Layout = iota
	Humble
	Kilted
	Lyrical
)

var layoutNames = [...]string{Jazzy: "jazzy", Humble: "humble", Kilted: "kilted", Lyrical: "lyrical"}

// Layouts returns every layout, oldest first.
func Layouts() []Layout { return []Layout{Humble, Jazzy, Kilted, Lyrical} }

// String returns the distribution's name as in ROS_DISTRO. A later distribution is later in the alphabet.
func (l Layout) String() string {
	if l < 0 || int(l) >= len(layoutNames) {
		return fmt.Sprintf("Layout(%d)", int(l))
	}
	return layoutNames[l]
}
