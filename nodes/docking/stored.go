package docking

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/wend-robotics/wend/nav/geom"
)

// stored is the content of dock.json.
type stored struct {
	Docks []storedDock `json:"docks"`
	// Away is true while a robot without a dock is not at the place where it was put down.
	Away bool `json:"away,omitempty"`
}

type storedDock struct {
	ID        string     `json:"id"`
	Pose      [3]float64 `json:"pose"` // x, y and yaw
	Confirmed bool       `json:"sure"`
	PutDown   bool       `json:"put_down,omitempty"`
}

// Version returns the version of the file's format.
func (stored) Version() int { return 2 }

// UnmarshalJSON also reads version 1, which is the pose of one dock or parking place.
func (s *stored) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		s.Docks = []storedDock{{ID: docks{}.unusedID()}}
		return json.Unmarshal(text, &s.Docks[0].Pose)
	}
	type plain stored
	return json.Unmarshal(text, (*plain)(s))
}

// Check returns an error if the list is missing, or an id is empty or not unique.
func (s stored) Check() error {
	if s.Docks == nil {
		return errors.New("no docks")
	}
	all := s.docks()
	for i, p := range all {
		if p.id == "" || all.index(p.id) != i {
			return errors.New("a dock has no id of its own")
		}
	}
	return nil
}

func (s stored) docks() (all docks) {
	for _, d := range s.Docks {
		all = append(all, entry{Pose: geom.NewPose(d.Pose[0], d.Pose[1], d.Pose[2]), id: d.ID, confirmed: d.Confirmed, putDown: d.PutDown})
	}
	return all
}

// newStored leaves out the configured docks, so that they disappear when the parameter is removed.
func newStored(all docks, away bool) stored {
	s := stored{Docks: []storedDock{}, Away: away}
	for _, p := range all {
		if !p.configured {
			s.Docks = append(s.Docks, storedDock{ID: p.id, Pose: [3]float64{p.X, p.Y, p.Yaw}, Confirmed: p.confirmed, PutDown: p.putDown})
		}
	}
	return s
}
