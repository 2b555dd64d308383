package ros

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
)

// Parameter is a declared setting of a node.
type Parameter struct {
	Name     string
	Doc      string
	Min, Max float64 // the range of a number, inclusive
	Live     bool    // whether it can be set while the node runs
	field    reflect.Value
	formerly string // a deprecated name that still works, or Name if there is none
	warning  string
	isList   bool // its text is a list, which a user may also write without quotes
}

// parameterSet holds a node's parameters.
type parameterSet struct {
	log        *slog.Logger
	overrides  *Overrides
	parameters []*Parameter
	checks     []func() error
	changed    func([]*Parameter) // publishes a parameter event; nil until the node has started
}

// Warning returns what the node logged because the parameter was set by a former name. It is empty otherwise.
func (p *Parameter) Warning() string { return p.warning }

// Value returns the current value: a bool, int, float64 or string.
func (p *Parameter) Value() any { return p.field.Interface() }

// Declare makes parameters of the tagged fields of the struct that settings
// points to. The fields' values are the defaults; the node's overrides replace
// them.
//
//	Speed float64 `param:"speed,live" range:"0.01 2" doc:"m/s"`
//
// Fields are bool, int, float64 or string. A tagged struct puts its name and a
// dot before those of its fields; an embedded one adds nothing. If settings has
// a method Check() error, it is called to validate the values together. The tag
// formerly:"NAME" keeps an earlier name working, with a warning. A string with the tag
// format:"list" also takes a YAML list, and holds it as JSON. A bool with the tag
// true_since:"kilted" is true by default in the ROS 2 graph of that distribution or a later one.
func (n *Node) Declare(settings any) error {
	if err := n.declare("", "", reflect.ValueOf(settings).Elem()); err != nil {
		return err
	}
	if checked, ok := settings.(interface{ Check() error }); ok {
		n.params.checks = append(n.params.checks, checked.Check)
		if err := checked.Check(); err != nil {
			return fmt.Errorf("%s: %w", n.params.overrides.describe(), err)
		}
	}
	return nil
}

func (n *Node) declare(prefix, formerPrefix string, v reflect.Value) error {
	for field, value := range v.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("param"), ",")
		formerly := formerPrefix + cmp.Or(field.Tag.Get("formerly"), name)
		var err error
		switch {
		case field.Anonymous && name == "":
			err = n.declare(prefix, formerPrefix, value)
		case name == "":
		case value.Kind() == reflect.Struct:
			err = n.declare(prefix+name+".", formerly+".", value)
		default:
			p := &Parameter{Name: prefix + name, Live: option == "live", field: value, formerly: formerly}
			err = n.declareOne(p, field.Tag)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) declareOne(p *Parameter, tag reflect.StructTag) error {
	p.Doc = tag.Get("doc")
	p.isList = tag.Get("format") == "list"
	p.Min, p.Max = -math.MaxFloat64, math.MaxFloat64
	if limits, ok := tag.Lookup("range"); ok {
		if _, err := fmt.Sscan(limits, &p.Min, &p.Max); err != nil {
			return fmt.Errorf("the range of %s: %w", p.Name, err)
		}
	}
	if since, ok := tag.Lookup("true_since"); ok && n.distro() >= since {
		p.field.SetBool(true)
	}
	n.params.parameters = append(n.params.parameters, p)
	return n.params.overrides.apply(n, p)
}

// Parameters lists the node's parameters in the order of their declaration.
func (n *Node) Parameters() []*Parameter { return n.params.parameters }

// SetParameter changes a live parameter. It fails if the value has the wrong type or is out of range.
func (n *Node) SetParameter(name string, value any) error {
	return n.params.setAtomically([]override{{name: name, value: value}})
}

func (s *parameterSet) names() []string {
	return each(s.parameters, func(p *Parameter) string { return p.Name })
}

func (s *parameterSet) find(name string) *Parameter {
	for _, p := range s.parameters {
		if p.hasName(name) {
			return p
		}
	}
	return nil
}

func (p *Parameter) hasName(name string) bool { return name == p.Name || name == p.formerly }

// warnIfRenamed logs the parameter's current name if used is its former name.
func (s *parameterSet) warnIfRenamed(p *Parameter, used string) {
	if used != p.Name {
		p.warning = fmt.Sprintf("the parameter %s is now called %s; the old name still works", used, p.Name)
		s.log.Warn(p.warning)
	}
}

// setAtomically sets all the values, or none if one of them is invalid.
func (s *parameterSet) setAtomically(values []override) (err error) {
	var changed []*Parameter
	for _, v := range values {
		p := s.find(v.name)
		if p == nil {
			return fmt.Errorf("%s: unknown parameter; %s", v.name, input.Suggest(v.name, s.names()))
		}
		if !p.Live {
			return fmt.Errorf("%s: fixed while the node runs; set it at the start", v.name)
		}
		defer func(old any) {
			if err != nil {
				p.field.Set(reflect.ValueOf(old))
			}
		}(p.Value())
		if err := p.set(v.value); err != nil {
			return err
		}
		s.warnIfRenamed(p, v.name)
		changed = append(changed, p)
	}
	for _, check := range s.checks {
		if err := check(); err != nil {
			return err
		}
	}
	if s.changed != nil {
		s.changed(changed)
	}
	return nil
}

func (p *Parameter) set(value any) error {
	if value == nil {
		return fmt.Errorf("%s: cannot use a list or nothing; give %s", p.Name, p.expected())
	}
	if p.isList {
		value = listText(value)
	}
	v := reflect.ValueOf(value)
	if v.CanInt() && p.field.CanFloat() {
		v = v.Convert(p.field.Type())
	}
	valid := v.Kind() == p.field.Kind()
	if valid && (v.CanInt() || v.CanFloat()) {
		number := v.Convert(reflect.TypeFor[float64]()).Float()
		valid = number >= p.Min && number <= p.Max
	}
	if !valid && v.Kind() == reflect.String {
		return fmt.Errorf("%s: cannot use the text %.40q; give %s, without quotes", p.Name, value, p.expected())
	}
	if !valid {
		return fmt.Errorf("%s: cannot use %.40s; give %s", p.Name, strconv.Quote(fmt.Sprint(value)), p.expected())
	}
	p.field.Set(v.Convert(p.field.Type()))
	return nil
}

// expected describes the values that the parameter accepts, for an error message.
func (p *Parameter) expected() string {
	kind := "a number"
	switch p.field.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text, in quotes"
	case reflect.Int:
		kind = "a whole number"
	}
	if p.Max == math.MaxFloat64 {
		return kind
	}
	return fmt.Sprintf("%s from %g to %g", kind, p.Min, p.Max)
}
