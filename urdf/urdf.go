// Package urdf holds the descriptions of the built-in robots.
package urdf

import _ "embed" // for the files

// Vacuum is the reference lidar vacuum.
//
//go:embed vacuum.urdf
var Vacuum string
