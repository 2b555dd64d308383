// Package emulator runs the firmware's compiled image in simavr, among models of the
// parts that are wired to it. It is for tests, and needs the build tag firmware.
package emulator
