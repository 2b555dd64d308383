package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// partNames lists the messages that each kind of file defines, between "---" lines.
var partNames = map[string][]string{
	"msg":    {""},
	"srv":    {"Request", "Response"},
	"action": {"Goal", "Result", "Feedback"},
}

// primitives have a Go type, an id in type descriptions, and a minimum size on the wire.
var primitives = map[string]struct {
	goType   string
	id, size int
}{
	"int8": {"int8", 2, 1}, "uint8": {"uint8", 3, 1}, "char": {"uint8", 3, 1},
	"int16": {"int16", 4, 2}, "uint16": {"uint16", 5, 2}, "int32": {"int32", 6, 4}, "uint32": {"uint32", 7, 4},
	"int64": {"int64", 8, 8}, "uint64": {"uint64", 9, 8}, "float32": {"float32", 10, 4}, "float64": {"float64", 11, 8},
	"bool": {"bool", 15, 1}, "byte": {"byte", 16, 1}, "string": {"string", 17, 4},
}

// definition is one .msg, .srv or .action file.
type definition struct {
	pkg, kind, name, doc string
	parts                []message
	variants             []variant
}

func (def definition) rosName() string { return def.pkg + "/" + def.kind + "/" + def.name }

type message struct {
	fields, constants []field
	elsewhere         []message // what other distributions have in its place
}

type field struct {
	typ   string // a primitive, or "package/Name"
	array string // "", "[]" or "[N]"
	name  string
	value string // a Go literal, or empty
	doc   string

	length      int // of an array, or the bound of a sequence
	stringBound int
}

func named(fields []field, name string) (field, bool) {
	for _, f := range fields {
		if f.name == name {
			return f, true
		}
	}
	return field{}, false
}

// catalogue finds messages by "package/Name".
type catalogue map[string]message

// has reports whether typ is a primitive or one of the messages.
func (c catalogue) has(typ string) bool {
	_, ok := c[typ]
	return ok || primitives[typ].id != 0
}

var fieldLine = regexp.MustCompile(
	`^([\w/]+)(?:<=(\d+))?(?:(\[(?:<=)?)(\d*)\])?\s+(\w+)\s*(=?)\s*("(?:[^"\\]|\\.)*"|[^#]*?)\s*(?:#\s*(.*))?$`)

func parse(pkg, kind, name, text string) (definition, error) {
	def := definition{pkg: pkg, kind: kind, name: name, parts: []message{{}}}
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
	f := field{typ: match[1], name: match[5], value: match[7], doc: match[8]}
	f.stringBound, _ = strconv.Atoi(match[2]) // 0 if there is none
	f.length, _ = strconv.Atoi(match[4])
	if match[3] == "[" {
		f.array = "[" + match[4] + "]"
	} else if match[3] != "" {
		f.array = "[]"
	}
	if primitives[f.typ].id == 0 && !strings.Contains(f.typ, "/") {
		f.typ = pkg + "/" + f.typ
	}
	if match[6] == "=" {
		m.constants = append(m.constants, f)
	} else {
		m.fields = append(m.fields, f)
	}
	return nil
}
