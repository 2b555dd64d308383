package homeassistant

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// These are the kinds of command. Each has a topic of its own.
const (
	basicCommand  = "command"
	customCommand = "custom"
	cleanSegments = "segments"
	cleanRoom     = "room"
	setMode       = "mode"
)

// These are the verbs, beside setMode. The first four are Home Assistant's default payloads.
const (
	start      = "start"
	pause      = "pause"
	stop       = "stop"
	goHome     = "return_to_base"
	cleanRooms = "clean_rooms"
)

const maxCommandSize = 16 << 10

// command is what a message asks for.
type command struct {
	verb  string
	rooms []string // at least one, for cleanRooms
	mode  string
}

// String returns the command in short, for a reply.
func (c command) String() string {
	return fmt.Sprintf("%.80s", strings.Join(strings.Fields(c.verb+" "+strings.Join(c.rooms, ", ")+" "+c.mode), " "))
}

// halts reports whether the command can only make the robot stand still.
func (c command) halts() bool { return c.verb == pause || c.verb == stop }

// parseCommand returns a command with a verb even if it fails, so that the reply can name it.
func parseCommand(kind string, payload []byte) (c command, err error) {
	word := strings.ToLower(string(bytes.TrimSpace(payload[:min(len(payload), maxCommandSize)])))
	c.verb = cleanRooms
	switch {
	case len(payload) > maxCommandSize:
		return command{verb: kind}, fmt.Errorf("it is longer than %d kB", maxCommandSize>>10)
	case kind == basicCommand && slices.Contains([]string{start, pause, stop, goHome}, word):
		return command{verb: word}, nil
	case kind == basicCommand:
		return command{verb: kind}, fmt.Errorf("there is no command %.40q; use start, pause, stop or return_to_base", word)
	case kind == setMode:
		return command{verb: setMode, mode: word}, checkMode(word)
	case kind == cleanRoom:
		c.rooms = []string{strings.TrimSpace(string(payload))}
	case kind == cleanSegments:
		c.rooms, err = parseRooms(payload)
	case kind == customCommand:
		c, err = parseCustom(payload)
	default:
		return command{verb: kind}, errors.New("there is no such topic")
	}
	return c, err
}

// parseCustom reads what the action vacuum.send_command makes of a command and its params.
// It refuses unknown fields, since a misspelt one would change what is cleaned.
func parseCustom(payload []byte) (c command, err error) {
	var fields struct {
		Command, Mode string
		Rooms         json.RawMessage
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&fields)
	if err != nil || !strings.EqualFold(fields.Command, cleanRooms) {
		return command{verb: customCommand}, errors.New("send the command clean_rooms, with the params rooms and, if you like, mode")
	}
	c = command{verb: cleanRooms, mode: strings.ToLower(strings.TrimSpace(fields.Mode))}
	c.rooms, err = parseRooms(fields.Rooms)
	if err == nil && c.mode != "" {
		err = checkMode(c.mode)
	}
	return c, err
}

// parseRooms reads a JSON list of names and numbers, or a single one. No name has a comma, so that separates names too.
// It refuses an empty list, which the mission would take for the whole floor.
func parseRooms(list []byte) (names []string, err error) {
	errNoRooms := errors.New(`give the rooms as a list, such as ["Kitchen", "Hall"]`)
	var value any
	if json.Unmarshal(list, &value) != nil {
		return nil, errNoRooms
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			for name := range strings.SplitSeq(item, ",") {
				names = append(names, strings.TrimSpace(name))
			}
		case float64:
			names = append(names, strconv.FormatFloat(item, 'g', -1, 64))
		default:
			return nil, errNoRooms
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if len(names) == 0 {
		return nil, errNoRooms
	}
	return names, nil
}

func checkMode(mode string) error {
	if !slices.Contains(modes, mode) {
		return fmt.Errorf("there is no mode %.40q; use vacuum, mop or both", mode)
	}
	return nil
}
