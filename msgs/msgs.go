// Package msgs holds the ROS 2 interface definitions that Wend uses, one
// folder a ROS package, and the Go types generated from them. The standard
// ones have the fields of ROS 2 Jazzy. The folder distros holds what other
// distributions have in their place, to and from which [cdr.Layout] translates.
package msgs

import (
	"cmp"
	"strings"

	"github.com/wend-robotics/wend/msgs/cdr"
)

//go:generate go run ./internal/msggen .

// Message is a pointer to a generated message type.
type Message interface {
	// ROSType returns a name such as "std_msgs/msg/Bool". It works on nil.
	ROSType() string
	cdr.Value
}

// TypeHash returns the hash by which ROS 2 tells the versions of a message type
// apart, or "" for a type that was not generated here.
func TypeHash(rosType string) string { return hashes[rosType] }

// TypeHashIn is [TypeHash] for any distribution, and the name that the type has there. Humble has no hashes.
func TypeHashIn(layout cdr.Layout, rosType string) string {
	if layout == cdr.Humble {
		return ""
	}
	return cmp.Or(otherHashes[layout][rosType], hashes[rosType])
}

// TypeNameIn returns the name that a distribution has for a type, or for a part of a service or an action.
// It differs only if the type is in another package there.
func TypeNameIn(layout cdr.Layout, rosType string) string {
	for ours, theirs := range otherNames[layout] {
		part, found := strings.CutPrefix(rosType, ours)
		if found && (part == "" || part[0] == '_') {
			return theirs + part
		}
	}
	return rosType
}

// Service names a service type and ties its request to its response.
type Service[Request, Response Message] struct{ Name string }

// Action names an action type and ties its three messages together.
type Action[Goal, Result, Feedback Message] struct{ Name string }
