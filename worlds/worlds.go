// Package worlds holds the built-in world files.
package worlds

import "embed"

// Files has NAME.yaml for each built-in world.
//
//go:embed *.yaml buildings/*.yaml
var Files embed.FS
