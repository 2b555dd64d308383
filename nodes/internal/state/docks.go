package state

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/wend-robotics/wend/nav/geom"
)

// storedDocks is the poses in dock.json. The docking node owns that file, but it publishes only the nearest dock,
// and does not run while the folder of a robot that is switched off is edited.
type storedDocks struct {
	Docks []storedDock `json:"docks"`
}

type storedDock struct {
	Pose [3]float64 `json:"pose"`
	// PutDown marks a place that is no dock. The robot may be put down elsewhere next time.
	PutDown bool `json:"put_down"`
}

// Version returns the latest version of the file that can be read.
func (storedDocks) Version() int { return 2 }

// Check implements [state.Content].
func (storedDocks) Check() error { return nil }

// UnmarshalJSON also reads version 1, which is one pose.
func (s *storedDocks) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte(`{"docks": [{"pose": `), text, []byte("}]}"))
	}
	type plain storedDocks
	return json.Unmarshal(text, (*plain)(s))
}

// DockPoses returns the docks that are stored in a floor's folder. It returns none if the folder is "".
func DockPoses(folder string) (docks []geom.Pose) {
	if folder == "" {
		return nil
	}
	file := Store[storedDocks]{Folder: folder, Name: "dock"}
	stored, _ := file.Load() // The docking node reports a damaged file.
	if stored == nil {
		return nil
	}
	for _, d := range stored.Docks {
		if !d.PutDown {
			docks = append(docks, geom.NewPose(d.Pose[0], d.Pose[1], d.Pose[2]))
		}
	}
	return docks
}
