package recording

import (
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// The notes are the entry notesKey of the metadata record notesRecord.
const (
	notesRecord, notesKey = "wend", "notes"
	notesVersion          = 1
)

// Notes are what a recording says of the robot, so that a replay can start the same nodes.
type Notes struct {
	Version   int    `yaml:"version"`
	Seed      uint64 `yaml:"seed"`
	Namespace string `yaml:"namespace"`
	// Start is the time of stamps at which the nodes started, in nanoseconds. It is nil unless they ran in lockstep.
	Start *int64 `yaml:"start,omitempty"`
	// Remapped has the recorded name of each topic that did not have its usual one.
	Remapped map[string]string `yaml:"remapped,omitempty"`
	// MapOrigin is x, y and yaw of the map's frame in a simulated world.
	MapOrigin [3]float64 `yaml:"map_origin,flow"`
	// Remembered is true if the robot had a state folder, whose content is not recorded.
	Remembered bool `yaml:"remembered"`
	// Parameters has each node's values at the start.
	Parameters map[string]map[string]any `yaml:"parameters,omitempty"`
}

// NotesOn describes a stack that is not running on another goroutine.
func NotesOn(s *stack.Stack, seed uint64) Notes {
	notes := Notes{Seed: seed, Parameters: map[string]map[string]any{}}
	if s.Truth != nil {
		origin := s.Truth.MapOrigin
		notes.MapOrigin = [3]float64{origin.X, origin.Y, origin.Yaw}
	}
	for _, n := range s.Nodes {
		name := path.Base(n.FullName())
		notes.Parameters[name] = map[string]any{}
		for _, p := range n.Parameters() {
			if p.Name != "state_folder" {
				notes.Parameters[name][p.Name] = p.Value()
			} else if name != stack.Delivery && p.Value() != "" {
				notes.Remembered = true
			}
		}
	}
	return notes
}

// ReadNotes returns the notes in a bag's metadata. Their version is 0 if another program has recorded it.
func ReadNotes(metadata map[string]map[string]string) (notes Notes, err error) {
	err = yaml.Unmarshal([]byte(metadata[notesRecord][notesKey]), &notes)
	if err != nil || notes.Version > notesVersion {
		return notes, fmt.Errorf("its notes on the robot are damaged, or later than version %d; upgrade Wend", notesVersion)
	}
	return notes, nil
}

// Overrides returns the parameters, for nodes of the same names.
func (notes Notes) Overrides() *ros.Overrides {
	var o ros.Overrides
	for node, values := range notes.Parameters {
		for name, value := range values {
			o.Set("/**/"+node, name, value)
		}
	}
	return &o
}

// Frame returns the pose of the map's frame in the world.
func (notes Notes) Frame() geom.Pose {
	return geom.NewPose(notes.MapOrigin[0], notes.MapOrigin[1], notes.MapOrigin[2])
}

// furtherSensors returns the topics of the navigator's observation sources, by their types.
func (notes Notes) furtherSensors() (sensors []topics) {
	values := notes.Parameters["navigator"]
	names, _ := values["observation_sources"].(string)
	for name := range strings.FieldsSeq(names) {
		t, known := TypeNamed(fmt.Sprint("sensor_msgs/msg/", values[name+".data_type"]))
		if known {
			sensors = append(sensors, topics{Type: t, names: []string{fmt.Sprint(values[name+".topic"])}})
		}
	}
	return sensors
}
