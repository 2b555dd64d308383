package homeassistant

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

const (
	availabilityTopic = "availability"
	// commandTopics is followed by the kind of a command.
	commandTopics = "set/"

	button = "button"
	// unknown is the payload with which Home Assistant shows a state as unknown.
	unknown = "None"
	// maxStateLength is the most characters that Home Assistant takes as a state.
	maxStateLength = 255
)

// options are fields of a discovery message.
type options map[string]any

// entity is one thing that Home Assistant shows of the robot. Its state is on a topic of its own, so it needs no template,
// in which a room's name could be taken for code.
type entity struct {
	component, object string
	options           options // nil to remove the entity
	state             []byte
}

// describe returns the entity's discovery message.
func (i identity) describe(e entity) []byte {
	if e.options == nil {
		return nil
	}
	all := options{
		"unique_id":          i.uniqueName() + "_" + e.object,
		"availability_topic": i.topic(availabilityTopic),
		"device":             options{"identifiers": []string{i.uniqueName()}, "name": i.name, "manufacturer": "Wend"},
		"origin":             options{"name": "Wend"},
	}
	switch e.component {
	case button:
	case "image":
		all["image_topic"] = i.topic(e.object)
	default:
		all["state_topic"] = i.topic(e.object)
	}
	maps.Copy(all, e.options)
	return all.encode()
}

func (o options) encode() []byte {
	text, _ := json.Marshal(o) // Strings, and lists and maps of them, cannot fail.
	return text
}

// entities lists what the robot has, with the present states.
func (b *bridge) entities() []entity {
	r := b.robot
	stops, warnings := r.problems()
	faults := cmp.Or(strings.Join(slices.Concat(stops, warnings), ". "), "OK")
	all := []entity{
		b.vacuum(),
		{"select", "mode", options{"name": "Mode", "options": modes, "command_topic": b.commandTopic(setMode)}, text(r.mode)},
		{"sensor", "status", options{"name": "Status", "icon": "mdi:robot-vacuum"}, text(r.status())},
		{"sensor", "battery", percentage("Battery", "device_class", "battery"), number(100 * r.battery.Level)},
		{"sensor", "progress", percentage("Progress", "icon", "mdi:progress-check"), number(100 * float64(r.mission.Progress))},
		{"sensor", "area", options{"name": "Cleaned area", "unit_of_measurement": "m²"}, number(float64(r.mission.CleanedM2))},
		{"sensor", "last_run", options{"name": "Last run", "icon": "mdi:history"}, text(r.lastRun)},
		{"sensor", "last_command", options{"name": "Last command", "icon": "mdi:message-reply-text"}, text(b.commander.reply)},
		{"sensor", "faults", options{"name": "Faults", "icon": "mdi:alert"}, text(faults)},
		{"binary_sensor", "problem", options{"name": "Problem", "device_class": "problem"}, onOff(len(stops) > 0)},
		{"binary_sensor", "emergency_stop", options{"name": "Emergency stop", "icon": "mdi:alert-octagon"}, onOff(r.hold.Stopped())},
	}
	if r.tank != nil {
		level := number(100 * float64(r.tank.LevelMl/r.tank.CapacityMl))
		all = append(all, entity{"sensor", "water", percentage("Water", "icon", "mdi:water"), level})
	}
	// A room goes by its name, because its id may be that of another room on another floor.
	for _, room := range r.plan.Rooms {
		press := options{"name": "Clean " + room.Name, "command_topic": b.commandTopic(cleanRoom), "payload_press": room.Name}
		all = append(all, entity{button, "room_" + digest(strings.ToLower(room.Name)), press, nil})
	}
	switch {
	case b.painter.period == 0:
		all = append(all, entity{"image", "map", nil, nil}) // An earlier start may have left a picture on the broker.
	case b.painter.png != nil:
		all = append(all, entity{"image", "map", options{"name": "Map", "content_type": "image/png"}, b.painter.png})
	}
	return all
}

var modes = []string{wend_msgs.CleaningOrderVacuum, wend_msgs.CleaningOrderMop, wend_msgs.CleaningOrderBoth}

// vacuum also offers the rooms as segments. A Home Assistant that knows of none ignores those fields.
func (b *bridge) vacuum() entity {
	segments := map[string]string{}
	for _, room := range b.robot.plan.Rooms {
		segments[room.Name] = room.Name
	}
	state := options{"state": nil, "segments": segments}
	if activity := b.robot.activity(); activity != "" {
		state["state"] = activity
	}
	return entity{"vacuum", "vacuum", options{
		"name":                         nil, // It takes the device's name.
		"supported_features":           []string{"start", "pause", "stop", "return_home", "status", "send_command"},
		"command_topic":                b.commandTopic(basicCommand),
		"send_command_topic":           b.commandTopic(customCommand),
		"clean_segments_command_topic": b.commandTopic(cleanSegments),
	}, state.encode()}
}

func (i identity) commandTopic(kind string) string { return i.topic(commandTopics + kind) }

func percentage(name, key, value string) options {
	return options{"name": name, "unit_of_measurement": "%", "state_class": "measurement", key: value}
}

func number(value float64) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) || value < 0 {
		return []byte(unknown)
	}
	return strconv.AppendFloat(nil, value, 'f', 0, 64)
}

func text(value string) []byte {
	letters := []rune(cmp.Or(value, unknown))
	if len(letters) > maxStateLength {
		letters = append(letters[:maxStateLength-1], '…')
	}
	return []byte(string(letters))
}

func onOff(on bool) []byte {
	if on {
		return []byte("ON")
	}
	return []byte("OFF")
}
