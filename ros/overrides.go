package ros

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/input"
)

const parametersKey = "ros__parameters"

// Overrides are the values of a ROS 2 parameter file. Nil holds none.
type Overrides struct {
	file     string
	sections []*section
}

// section holds the values for the nodes that match a pattern.
type section struct {
	pattern string
	line    int
	values  []override
}

type override struct {
	name  string
	value any
	line  int
}

// ReadOverrides reads a ROS 2 parameter file. In its node names, "*" stands
// for one segment and "**" for any number. Of two values the later one wins.
func ReadOverrides(file string) (*Overrides, error) {
	data, err := input.Read(file, input.YAMLLimitMB)
	if err != nil {
		return nil, err
	}
	return ParseOverrides(file, data)
}

// ParseOverrides is [ReadOverrides] for text; file names it in errors.
func ParseOverrides(file string, data []byte) (*Overrides, error) {
	root, err := input.ParseYAML(file, data)
	if err != nil {
		return nil, err
	}
	o := &Overrides{file: file}
	return o, o.addNodes("/", root)
}

func (o *Overrides) addNodes(pattern string, mapping *yaml.Node) error {
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		var err error
		switch {
		case key.Value == parametersKey && value.Tag == "!!null":
		case value.Kind != yaml.MappingNode || key.Value == parametersKey && pattern == "/":
			err = fmt.Errorf("%s:%d: %s: out of place; indent a node's name, then %q, then its parameters",
				o.file, key.Line, key.Value, parametersKey+":")
		case key.Value == parametersKey:
			err = o.addValues(o.section(pattern, key.Line-1), "", value)
		default:
			err = o.addNodes(path.Join(pattern, key.Value), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// section merges sections with one pattern at the place of the first, as ROS 2 does.
func (o *Overrides) section(pattern string, line int) *section {
	for _, s := range o.sections {
		if s.pattern == pattern {
			return s
		}
	}
	s := &section{pattern: pattern, line: max(line, 1)}
	o.sections = append(o.sections, s)
	return s
}

func (o *Overrides) addValues(s *section, prefix string, mapping *yaml.Node) error {
	for pair := range slices.Chunk(mapping.Content, 2) {
		entry, value := override{name: prefix + pair[0].Value, line: pair[0].Line}, pair[1]
		if value.Kind == yaml.MappingNode {
			if err := o.addValues(s, entry.name+".", value); err != nil {
				return err
			}
			continue
		}
		if value.Decode(&entry.value) != nil || entry.value == nil {
			return fmt.Errorf("%s:%d: %s: has no usable value; give one or remove the line", o.file, entry.line, entry.name)
		}
		// ROS 2 reads YAML 1.1, in which unquoted words such as "on" and "no" are bools.
		var flag bool
		if _, isText := entry.value.(string); isText && value.Style == 0 && value.Decode(&flag) == nil {
			entry.value = flag
		}
		s.values = append(s.values, entry)
	}
	return nil
}

func (o *Overrides) apply(node string, p *Parameter) error {
	if o == nil {
		return nil
	}
	for _, s := range o.sections {
		for _, entry := range s.values {
			if entry.name != p.Name || !s.matches(node) {
				continue
			}
			if err := p.set(entry.value); err != nil {
				return fmt.Errorf("%s:%d: %w", o.file, entry.line, err)
			}
		}
	}
	return nil
}

// CheckUsed returns an error for the first value that none of the nodes has
// declared. ROS 2 ignores those, which hides every misspelling.
func (o *Overrides) CheckUsed(nodes []*Node) error {
	if o == nil {
		return nil
	}
	for _, s := range o.sections {
		var nodeNames, declared []string
		for _, n := range nodes {
			nodeNames = append(nodeNames, n.FullName()[1:])
			if s.matches(n.FullName()) {
				for _, p := range n.parameters {
					declared = append(declared, p.Name)
				}
			}
		}
		if !slices.ContainsFunc(nodes, func(n *Node) bool { return s.matches(n.FullName()) }) {
			return fmt.Errorf("%s:%d: %s: no such node; %s", o.file, s.line, s.pattern[1:], input.Suggest(s.pattern[1:], nodeNames))
		}
		for _, entry := range s.values {
			if !slices.Contains(declared, entry.name) {
				return fmt.Errorf("%s:%d: %s: unknown parameter of %s; %s",
					o.file, entry.line, entry.name, s.pattern, input.Suggest(entry.name, declared))
			}
		}
	}
	return nil
}

func (s *section) matches(node string) bool {
	return matchSegments(strings.Split(s.pattern, "/"), strings.Split(node, "/"))
}

func matchSegments(pattern, name []string) bool {
	switch {
	case len(pattern) == 0:
		return len(name) == 0
	case pattern[0] == "**":
		return matchSegments(pattern[1:], name) || len(name) > 0 && matchSegments(pattern, name[1:])
	}
	return len(name) > 0 && (pattern[0] == "*" || pattern[0] == name[0]) && matchSegments(pattern[1:], name[1:])
}
