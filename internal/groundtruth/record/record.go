// Package record stores ground truth in a robot's state folder, so that a run that resumes an order can be scored.
// It holds the pose of the robot's map frame in the world, and the true paths cleaned for the unfinished order.
// No node reads it.
//
// The file has a line of JSON for each entry. Appending a line is so cheap that the record
// is never behind what the robot has stored, whenever the two are killed.
package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/geom"
)

const (
	fileName = "simulation.jsonl"
	version  = 1
	limitMB  = 512
)

// header is the first line.
type header struct {
	Version   int        `json:"version"`
	MapOrigin [3]float64 `json:"map_origin"`
	// Floor is the one that the robot was last on, or 0 for the first. Origins has the map_origin of the others.
	Floor   uint16                `json:"floor,omitempty"`
	Origins map[uint16][3]float64 `json:"other_origins,omitempty"`
	Order   string                `json:"order,omitempty"` // a key that shows whether the next order is the same
}

// entry is any later line.
type entry struct {
	Path   [][2]float64 `json:"path,omitempty"`
	Vacuum bool         `json:"vacuum,omitempty"`
	Mop    bool         `json:"mop,omitempty"`
	Gap    bool         `json:"gap,omitempty"` // the order began before the folder had a record
}

// Record is the content of one state folder's file.
type Record struct {
	// MapOrigin is the pose in the world of the frame that the map and the places of Floor are in.
	MapOrigin geom.Pose
	// Floor is the one that the robot was last on.
	Floor uint16
	// Folder is empty if nothing is kept.
	Folder string

	// origins has the MapOrigin of each other floor.
	origins map[uint16]geom.Pose
	// predatesRecords is true of a folder in which a robot cleaned before there were records.
	predatesRecords bool
	order           string
	// earlier are the entries of past runs. They outlast their order's end, since that run is scored after it.
	earlier []entry
}

// Read returns a folder's record. Without the file, or without a folder, the map frame is the world's.
func Read(folder string) (*Record, error) {
	r := &Record{Folder: folder, Floor: floordir.First, origins: map[uint16]geom.Pose{}}
	if !r.Holds(fileName) {
		r.predatesRecords = r.Holds("progress.json")
		return r, nil
	}
	text, err := input.Read(r.path(), limitMB)
	if err != nil {
		return nil, err
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var h header
	err = json.Unmarshal(first, &h)
	switch {
	case h.Version > version:
		return nil, fmt.Errorf("%s: has version %d, from a later Wend; upgrade, or use another state folder", r.path(), h.Version)
	case err != nil:
	case h.Version != version:
		err = errors.New("no version")
	default:
		r.earlier, err = readEntries(rest)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: is damaged (%w); restore it, or use another state folder", r.path(), err)
	}
	r.order = h.Order
	r.MapOrigin = geom.NewPose(h.MapOrigin[0], h.MapOrigin[1], h.MapOrigin[2])
	r.Floor = cmp.Or(h.Floor, floordir.First)
	for floor, origin := range h.Origins {
		r.origins[floor] = geom.NewPose(origin[0], origin[1], origin[2])
	}
	return r, nil
}

// Origin returns the pose in the world of a floor's map frame.
func (r *Record) Origin(floor uint16) geom.Pose {
	if floor == r.Floor {
		return r.MapOrigin
	}
	return r.origins[floor]
}

// Turned reports whether the map frame of any floor is not the world's.
func (r *Record) Turned() bool {
	return slices.ContainsFunc(floordir.All(r.Folder), func(floor uint16) bool { return r.holdsMap(floor) && r.Origin(floor) != geom.Pose{} })
}

// HasMap reports whether the folder has a map of any floor.
func (r *Record) HasMap() bool { return slices.ContainsFunc(floordir.All(r.Folder), r.holdsMap) }

func (r *Record) holdsMap(floor uint16) bool {
	return r.Holds(filepath.Join(floordir.Path("", floor), "map.json"))
}

func readEntries(text []byte) (entries []entry, err error) {
	const maxPathLength = 1e4 // m
	for line := range bytes.Lines(text) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // The simulation was killed while it wrote this line.
		}
		var e entry
		err = json.Unmarshal(line, &e)
		if err != nil {
			return nil, err
		}
		if e.path().Length() > maxPathLength {
			return nil, errors.New("a path is too long")
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (e entry) path() (path geom.Path) {
	for _, p := range e.Path {
		path = append(path, geom.Point{X: p[0], Y: p[1]})
	}
	return path
}

func (r *Record) path() string { return filepath.Join(r.Folder, fileName) }

// Holds reports whether the folder has a file of that name.
func (r *Record) Holds(name string) bool {
	_, err := os.Stat(filepath.Join(r.Folder, name))
	return r.Folder != "" && !errors.Is(err, fs.ErrNotExist)
}

// Earlier returns the true paths along which past runs vacuumed and mopped for the latest order.
func (r *Record) Earlier() (vacuumed, mopped []geom.Path) {
	for _, e := range r.earlier {
		if e.Vacuum {
			vacuumed = append(vacuumed, e.path())
		}
		if e.Mop {
			mopped = append(mopped, e.path())
		}
	}
	return vacuumed, mopped
}
