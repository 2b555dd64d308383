package main

import (
	"fmt"
	"regexp"
	"strings"
)

// partNames lists the messages that each kind of file defines, between "---" lines.
var partNames = map[string][]string{
	"msg":    {""},
	"srv":    {"Request", "Response"},
	"action": {"Goal", "Result", "Feedback"},
}

var primitives = map[string]string{
	"bool": "bool", "byte": "byte", "char": "uint8", "string": "string",
	"int8": "int8", "int16": "int16", "int32": "int32", "int64": "int64",
	"uint8": "uint8", "uint16": "uint16", "uint32": "uint32", "uint64": "uint64",
	"float32": "float32", "float64": "float64",
}

// definition is one .msg, .srv or .action file.
type definition struct {
	kind, name, doc string
	parts           []message
}

type message struct {
	fields, constants []field
}

type field struct {
	typ   string // a primitive, or "package/Name"
	array string // "", "[]" or "[N]"
	name  string
	value string // a Go literal, or empty
	doc   string
}

// catalogue finds messages by "package/Name".
type catalogue map[string]message

var fieldLine = regexp.MustCompile(
	`^([\w/]+)(?:<=\d+)?(?:(\[)(?:<=\d+|(\d+))?\])?\s+(\w+)\s*(=?)\s*("(?:[^"\\]|\\.)*"|[^#]*?)\s*(?:#\s*(.*))?$`)

func parse(pkg, kind, name, text string) (definition, error) {
	def := definition{kind: kind, name: name, parts: []message{{}}}
	inHeading := true
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		comment, isComment := strings.CutPrefix(line, "#")
		inHeading = inHeading && isComment
		switch {
		case inHeading:
			def.doc += comment
		case line == "" || isComment:
		case line == "---":
			def.parts = append(def.parts, message{})
		default:
			if err := def.parts[len(def.parts)-1].add(pkg, line); err != nil {
				return def, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	if want := len(partNames[kind]); len(def.parts) != want {
		return def, fmt.Errorf("has %d parts, but a .%s file needs %d", len(def.parts), kind, want)
	}
	return def, nil
}

func (m *message) add(pkg, line string) error {
	match := fieldLine.FindStringSubmatch(line)
	if match == nil {
		return fmt.Errorf("%q is not TYPE NAME, TYPE NAME DEFAULT or TYPE NAME=VALUE", line)
	}
	f := field{typ: match[1], name: match[4], value: match[6], doc: match[7]}
	if match[2] != "" {
		f.array = "[" + match[3] + "]"
	}
	if primitives[f.typ] == "" && !strings.Contains(f.typ, "/") {
		f.typ = pkg + "/" + f.typ
	}
	if match[5] == "=" {
		m.constants = append(m.constants, f)
	} else {
		m.fields = append(m.fields, f)
	}
	return nil
}
