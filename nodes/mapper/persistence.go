package mapper

import (
	"encoding/json"
	"fmt"
	"time"
	"weak"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/logodds"
	"github.com/wend-robotics/wend/nav/slam"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// The interval between saves is minSaveInterval, plus one second for every cellsPerSecond cells of the map.
const (
	minSaveInterval = 5 * time.Second
	cellsPerSecond  = 5000
)

// storedMap is the content of the mapper's file in the state folder.
type storedMap struct {
	Occupancy state.Grid[int8] `json:"floor"`
	Graph     *storedGraph     `json:"graph,omitempty"` // nil if the map was made without SLAM
}

// Check implements [state.Content].
func (s storedMap) Check() error { return s.Occupancy.CheckNotEmpty() }

// origin returns the pose at which the map began, or nil if it was made without SLAM.
func (s storedMap) origin() *geom.Pose {
	if s.Graph == nil {
		return nil
	}
	return &s.Graph.restored.Keyframes()[0]
}

// storedGraph is a serialized pose graph. Encoding is slow, so it is put off until the file is written on a background
// goroutine.
type storedGraph struct {
	encode   func() ([]byte, error) // set for writing
	restored *slam.Graph            // set by reading
}

// MarshalJSON implements [json.Marshaler].
func (g *storedGraph) MarshalJSON() ([]byte, error) {
	data, err := g.encode()
	if err != nil {
		return nil, err
	}
	return json.Marshal(state.Gzipped(data))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (g *storedGraph) UnmarshalJSON(text []byte) error {
	var data state.Gzipped
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	graph, err := slam.Restore(data)
	g.restored = graph
	return err
}

// mapStore keeps each floor's map in the state folder up to date.
type mapStore struct {
	*mapper
	file *state.FloorFile[storedMap]

	savedGrid    weak.Pointer[logodds.Map] // SLAM replaces the grid when it redraws the map
	savedVersion int
	savedAt      time.Duration
	settled      *ros.Timer
}

// openMapStore continues the map of the floor that the robot was last on, if there is one.
func openMapStore(m *mapper) (*mapStore, error) {
	file, earlier, err := state.OpenFloorFile[storedMap](m.node, m.stateParams, "map", state.Learnt)
	if err != nil {
		return nil, err
	}
	if earlier != nil && earlier.Graph == nil && m.SLAM {
		return nil, fmt.Errorf("%s: its map was made without SLAM, which cannot go on with it; use ideal sensors, or another state folder",
			m.Folder)
	}
	s := &mapStore{mapper: m, file: file}
	s.load(earlier)
	s.announce()
	file.OnChange = s.change
	file.Autosave(s.snapshotIfDue)
	return s, nil
}

func (s *mapStore) load(stored *storedMap) {
	s.grid = logodds.New(s.Params)
	var graph *storedGraph
	if stored != nil {
		s.grid, graph = logodds.Restore(s.Params, stored.Occupancy.Grid), stored.Graph
	}
	s.method.load(graph)
	s.savedGrid, s.savedVersion = weak.Make(s.grid), s.grid.Version()
	s.publishedVersion = s.grid.Version()
}

// announce publishes a map that has been loaded.
func (s *mapStore) announce() {
	s.settling = false
	if s.grid.Occupancy().Size() > 0 {
		s.publishMap()
		s.method.announce()
	}
}

// change goes on with another floor's map.
func (s *mapStore) change(stored *storedMap) {
	s.load(stored)
	if s.settled != nil {
		s.settled.Stop()
	}
	s.settling = true
	s.settled = s.node.After(settleTime, s.announce)
}

// snapshotIfDue returns the map to save, or nil if the map has not changed. Unless the save is urgent, it also returns nil
// until the save interval has passed.
func (s *mapStore) snapshotIfDue(urgent bool) *storedMap {
	changed := s.grid != s.savedGrid.Value() || s.grid.Version() != s.savedVersion
	interval := minSaveInterval + time.Duration(s.published.Size()/cellsPerSecond)*time.Second
	due := urgent || s.node.Now()-s.savedAt >= interval
	if !changed || !due {
		return nil
	}
	s.savedGrid = weak.Make(s.grid)
	s.savedVersion = s.grid.Version()
	s.savedAt = s.node.Now()
	return &storedMap{Occupancy: state.Grid[int8]{Grid: s.grid.Occupancy()}, Graph: s.method.snapshot()}
}
