package homeassistant

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseCommand(t *testing.T) {
	for message, want := range map[[2]string]string{
		{basicCommand, " Start\r\n"}:   "start [] ",
		{basicCommand, "locate"}:       `there is no command "locate"`,
		{setMode, "MOP"}:               "mode [] mop",
		{setMode, "polish"}:            `there is no mode "polish"`,
		{cleanRoom, "Küche\n"}:         `clean_rooms ["Küche"] `,
		{cleanSegments, `["Hall", 2]`}: `clean_rooms ["Hall" "2"] `,
		{cleanSegments, `[" ", ""]`}:   "give the rooms as a list",
		{cleanSegments, `[["Hall"]]`}:  "give the rooms as a list",
		{cleanSegments, `null`}:        "give the rooms as a list",
		{customCommand, "clean_rooms"}: "with the params rooms",
		{"emergency_stop", "false"}:    "there is no such topic",

		{customCommand, `{"command":"clean_rooms","rooms":"Hall, Bath","mode":"Both"}`}: `clean_rooms ["Hall" "Bath"] both`,
		{customCommand, `{"command":"clean_rooms","rooms":"Hall","mode":"wet"}`}:        `there is no mode "wet"`,
		{customCommand, `{"command":"clean_rooms","room":"Hall"}`}:                      "with the params rooms",
		{customCommand, `{"command":"clean_rooms"}`}:                                    "give the rooms as a list",
		{customCommand, `{"command":"release","rooms":"Hall"}`}:                         "send the command clean_rooms",
	} {
		c, err := parseCommand(message[0], []byte(message[1]))
		got := fmt.Sprintf("%s %q %s", c.verb, c.rooms, c.mode)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}
