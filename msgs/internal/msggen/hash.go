package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// These are the type ids of type_description_interfaces/FieldType, besides those of the primitives.
const (
	nestedID        = 1
	boundedStringID = 21
	arrayID         = 48
	boundedID       = 96
	sequenceID      = 144
)

// wireTypes returns every message that a definition puts on the wire, by its full name.
func wireTypes(def definition) map[string]message {
	name := def.rosName()
	types := map[string]message{}
	for i, part := range partNames[def.kind] {
		types[strings.TrimSuffix(name+"_"+part, "_")] = def.parts[i]
	}
	if def.kind != "action" {
		return types
	}
	id := field{typ: "unique_identifier_msgs/UUID", name: "goal_id"}
	for suffix, fields := range map[string][]field{
		"_SendGoal_Request":   {id, {typ: name + "_Goal", name: "goal"}},
		"_SendGoal_Response":  {{typ: "bool", name: "accepted"}, {typ: "builtin_interfaces/Time", name: "stamp"}},
		"_GetResult_Request":  {id},
		"_GetResult_Response": {{typ: "int8", name: "status"}, {typ: name + "_Result", name: "result"}},
		"_FeedbackMessage":    {id, {typ: name + "_Feedback", name: "feedback"}},
	} {
		types[name+suffix] = message{fields: fields}
	}
	return types
}

// hash returns the RIHS01 type hash of REP 2011. The JSON's spaces are part of what is hashed.
func (c catalogue) hash(name string) string {
	described := map[string]string{}
	c.describe(name, described)
	own := described[name]
	delete(described, name)
	var referenced []string
	for _, other := range slices.Sorted(maps.Keys(described)) {
		referenced = append(referenced, described[other])
	}
	text := fmt.Appendf(nil, `{"type_description": %s, "referenced_type_descriptions": [%s]}`, own, strings.Join(referenced, ", "))
	return fmt.Sprintf("RIHS01_%x", sha256.Sum256(text))
}

func (c catalogue) describe(name string, described map[string]string) {
	fields := c[name].fields
	if len(fields) == 0 {
		fields = []field{{typ: "uint8", name: "structure_needs_at_least_one_member"}}
	}
	var lines []string
	for _, f := range fields {
		id := primitives[f.typ].id
		nested := ""
		if f.stringBound > 0 {
			id = boundedStringID
		} else if id == 0 {
			id = nestedID
			nested = f.typ
			if strings.Count(nested, "/") == 1 {
				nested = strings.Replace(nested, "/", "/msg/", 1)
			}
			c.describe(nested, described)
		}
		switch {
		case f.array == "[]" && f.length > 0:
			id += boundedID
		case f.array == "[]":
			id += sequenceID
		case f.array != "":
			id += arrayID
		}
		lines = append(lines, fmt.Sprintf(
			`{"name": %q, "type": {"type_id": %d, "capacity": %d, "string_capacity": %d, "nested_type_name": %q}}`,
			f.name, id, f.length, f.stringBound, nested))
	}
	described[name] = fmt.Sprintf(`{"type_name": %q, "fields": [%s]}`, name, strings.Join(lines, ", "))
}
