// Package floordir says where in a state folder the files of each floor are.
package floordir

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// First is the id of the floor that a robot maps first.
const First uint16 = 1

const parent = "floors"

// Path returns the folder of a floor. That of the first is the state folder itself, so a home with one floor has no others.
func Path(stateFolder string, floor uint16) string {
	if floor == First {
		return stateFolder
	}
	return filepath.Join(stateFolder, parent, strconv.Itoa(int(floor)))
}

// All returns the first floor, and each other that has a folder.
func All(stateFolder string) []uint16 {
	floors := []uint16{First}
	entries, _ := os.ReadDir(filepath.Join(stateFolder, parent)) // A home with one floor has no such folder.
	for _, entry := range entries {
		id, err := strconv.ParseUint(entry.Name(), 10, 16)
		if err == nil && id > uint64(First) {
			floors = append(floors, uint16(id))
		}
	}
	slices.Sort(floors)
	return slices.Compact(floors)
}
