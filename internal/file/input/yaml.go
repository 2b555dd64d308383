package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAMLLimitMB is the largest size of a YAML file, in megabytes.
const YAMLLimitMB = 1

// ParseYAML returns the top mapping of a YAML file.
func ParseYAML(path string, data []byte) (*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s; fix the YAML syntax: close every bracket, "+
				"and use plain spaces, not tabs, to indent and after a colon", path, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if doc.Content[0].Tag != "!!null" {
			documents = append(documents, doc.Content[0])
		}
	}
	switch {
	case len(documents) == 0:
		return nil, fmt.Errorf("%s: the file is empty; fill it in or leave it out", path)
	case len(documents) > 1:
		return nil, fmt.Errorf("%s:%d: a second YAML document starts here; remove the \"---\" before it", path, documents[1].Line)
	case documents[0].Kind != yaml.MappingNode:
		return nil, fmt.Errorf("%s:%d: no fields found; write lines of the form \"name: value\"", path, documents[0].Line)
	}
	return documents[0], nil
}

// Has reports whether a mapping has a key, in any letter case.
func Has(mapping *yaml.Node, key string) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return true
		}
	}
	return false
}

// CheckVersion returns an error unless a file has the given version.
// Call it before decoding, since a later version may have fields that are unknown here.
func CheckVersion(path string, root *yaml.Node, kind string, version int) error {
	var head struct {
		Version int `yaml:"version"`
	}
	if err := (Decoder{Path: path, IgnoreUnknown: true}).Decode(root, &head); err != nil {
		return err
	}
	if head.Version != version {
		return fmt.Errorf("%s: version: this Wend reads only %s files that say \"version: %d\"; "+
			"write that, or upgrade for a later one", path, kind, version)
	}
	return nil
}

// Decoder fills structs from YAML by their yaml tags, in any letter case.
// Unlike yaml's own, its errors name the field, and it refuses numbers that
// are not finite. A field tagged need:"" is required.
type Decoder struct {
	Path          string
	IgnoreUnknown bool
	// ScalarsAsLists takes a single value where a list is wanted.
	ScalarsAsLists bool
}

// Decode fills the struct that target points to.
func (d Decoder) Decode(node *yaml.Node, target any) error {
	return d.decode(node, "", reflect.ValueOf(target).Elem())
}

func (d Decoder) errorf(node *yaml.Node, field, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s: %s", d.Path, node.Line, strings.TrimPrefix(field, "."), fmt.Sprintf(format, args...))
}

func (d Decoder) decode(node *yaml.Node, field string, v reflect.Value) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(node, field, v.Elem())
	case reflect.Struct:
		return d.decodeStruct(node, field, v)
	case reflect.Slice, reflect.Array:
		return d.decodeList(node, field, v)
	case reflect.Map:
		return d.decodeMap(node, field, v)
	}
	return d.decodeScalar(node, field, v)
}

func (d Decoder) decodeScalar(node *yaml.Node, field string, v reflect.Value) error {
	if node.Kind == yaml.ScalarNode && v.Kind() != reflect.String && v.Kind() != reflect.Interface {
		// A number is accepted in quotes too.
		node.Tag = ""
		node.Style = 0
	}
	wanted := map[reflect.Kind]string{
		reflect.Float64: "a number such as 1.5", reflect.Int: "a whole number",
		reflect.Bool: "true or false", reflect.String: "text", reflect.Interface: "a value",
	}[v.Kind()]
	err := node.Decode(v.Addr().Interface())
	if err != nil || node.ShortTag() == "!!null" || v.CanFloat() && !(math.Abs(v.Float()) < 1e9) {
		return d.errorf(node, field, "cannot use %.40q; write %s", node.Value, wanted)
	}
	return nil
}

func (d Decoder) decodeList(node *yaml.Node, field string, v reflect.Value) error {
	if d.ScalarsAsLists && node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		node = &yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Content: []*yaml.Node{node}}
	}
	switch {
	case v.Kind() == reflect.Array && (node.Kind != yaml.SequenceNode || len(node.Content) != v.Len()):
		return d.errorf(node, field, "needs %d numbers; write them in [ ] with commas between", v.Len())
	case node.Kind != yaml.SequenceNode && node.Tag != "!!null":
		return d.errorf(node, field, "is not a list; start each entry with \"- \"")
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(node.Content), len(node.Content)))
	}
	for i, item := range node.Content {
		if err := d.decode(item, fmt.Sprintf("%s[%d]", field, i), v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// decodeMap fills a map whose keys are text. They keep their letter case.
func (d Decoder) decodeMap(node *yaml.Node, field string, v reflect.Value) error {
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		return d.errorf(node, field, "has no names; write {name: value, …}")
	}
	v.Set(reflect.MakeMap(v.Type()))
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := reflect.ValueOf(pair[0].Value), reflect.New(v.Type().Elem()).Elem()
		name := field + "." + pair[0].Value
		if v.MapIndex(key).IsValid() {
			return d.errorf(pair[0], name, "given twice; remove one")
		}
		if err := d.decode(pair[1], name, value); err != nil {
			return err
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

func (d Decoder) decodeStruct(node *yaml.Node, field string, v reflect.Value) error {
	fields := reflect.VisibleFields(v.Type())
	fields = slices.DeleteFunc(fields, func(f reflect.StructField) bool { return f.Tag.Get("yaml") == "" })
	var names []string
	for _, f := range fields {
		names = append(names, f.Tag.Get("yaml"))
	}
	if node.Kind != yaml.MappingNode {
		return d.errorf(node, field, "has no fields; write {name: value, …} with: %s", strings.Join(names, ", "))
	}
	seen := make([]bool, len(fields))
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		name := field + "." + key.Value
		i := slices.Index(names, strings.ToLower(key.Value))
		switch {
		case i < 0 && d.IgnoreUnknown:
		case i < 0:
			return d.errorf(key, name, "unknown field; %s", Suggest(key.Value, names))
		case seen[i]:
			return d.errorf(key, name, "given twice; remove one")
		default:
			seen[i] = true
			if err := d.decode(pair[1], name, v.FieldByIndex(fields[i].Index)); err != nil {
				return err
			}
		}
	}
	for i, f := range fields {
		if _, needed := f.Tag.Lookup("need"); needed && !seen[i] {
			return d.errorf(node, field+"."+names[i], "missing; add it")
		}
	}
	return nil
}
