// Package python runs a strategy, a controller or an explorer that is a Python class, in lockstep.
// The other end is the package in the folder python.
package python

import (
	"context"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/motion"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// Split returns the two parts of a name of the form FILE.py:CLASS. It returns false for a name that is not Python's.
func Split(name string) (file, class string, ok bool) {
	if strings.HasSuffix(name, ".py") {
		return name, "", true
	}
	colon := strings.LastIndex(name, ":")
	if colon < 0 || !strings.HasSuffix(name[:colon], ".py") {
		return "", "", false
	}
	return name[:colon], name[colon+1:], true
}

// Is reports whether a method's name is that of a Python class.
func Is(name string) bool {
	_, _, ok := Split(name)
	return ok
}

// Methods names a run's methods. Those that are not Python's are ignored.
type Methods struct{ Strategy, Controller, Explorer string }

// Any reports whether one of the methods is Python's.
func (m Methods) Any() bool { return Is(m.Strategy) || Is(m.Controller) || Is(m.Explorer) }

// Session is the interpreters of one run.
type Session struct {
	// Nodes must be given to [run.New].
	Nodes   []run.Node
	methods []*method
}

// Start loads the classes, and puts them in a configuration. What they print goes to the console.
func Start(ctx context.Context, m Methods, c *stack.Config, seed uint64, console io.Writer) (*Session, error) {
	s := &Session{}
	for _, kind := range []struct {
		name, class string
		plugIn      func(*method, *stack.Config) (start func(*ros.Node) error)
	}{{"strategy", m.Strategy, plugInStrategy}, {"controller", m.Controller, plugInController}, {"explorer", m.Explorer, plugInExplorer}} {
		if !Is(kind.class) {
			continue
		}
		loaded, err := load(ctx, kind.name, kind.class, seed, console)
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("%s: %w", kind.class, err)
		}
		start := kind.plugIn(loaded, c)
		s.methods = append(s.methods, loaded)
		s.Nodes = append(s.Nodes, run.Node{Name: "python_" + kind.name, Start: func(n *ros.Node, crash func(error)) error {
			loaded.crash = crash
			if err := loaded.start(n); err != nil {
				return err
			}
			return start(n)
		}})
	}
	return s, nil
}

// Close ends the interpreters.
func (s *Session) Close() {
	for _, m := range s.methods {
		m.process.close()
	}
}

func plugInStrategy(m *method, c *stack.Config) func(*ros.Node) error {
	c.Strategies = map[string]cover.Strategy{strings.ToLower(m.name): strategy{m}}
	return func(*ros.Node) error { return nil }
}

func plugInController(m *method, c *stack.Config) func(*ros.Node) error {
	c.Controllers = map[string]func(motion.Robot) motion.Controller{
		m.name: func(r motion.Robot) motion.Controller { return &controller{method: m, robot: r, revision: -1} },
	}
	return m.listenToScans
}

func plugInExplorer(m *method, c *stack.Config) func(*ros.Node) error {
	c.Without = append(slices.Clip(c.Without), "explorer")
	return func(n *ros.Node) error { return startExplorer(n, m) }
}

// method is a class in its interpreter.
type method struct {
	description
	name    string
	process *process
	scan    *sensor_msgs.LaserScan // the latest

	interrupted func() bool
	crash       func(error)
	err         error // the first
}

// description is what Python says of a class.
type description struct {
	RoomByRoom bool `json:"room_by_room"`
	// Parameters are the class's plain attributes.
	Parameters []struct {
		Name, Type string
		Value      any
	}
}

func load(ctx context.Context, kind, name string, seed uint64, console io.Writer) (*method, error) {
	p, err := startProcess(ctx, console)
	if err != nil {
		return nil, err
	}
	m := &method{name: name, process: p, scan: &sensor_msgs.LaserScan{}, interrupted: func() bool { return ctx.Err() != nil }}
	file, class, _ := Split(name)
	arguments := map[string]any{"version": ProtocolVersion, "kind": kind, "file": file, "name": class, "seed": seed}
	if err := p.call("load", arguments, &m.description, nil); err != nil {
		p.close()
		return nil, err
	}
	return m, nil
}

// start declares the class's attributes as parameters, and makes the instance with their values.
func (m *method) start(n *ros.Node) error {
	types := map[string]any{"bool": false, "int": 0, "float": 0.0, "str": ""}
	values := map[string]any{}
	for _, p := range m.Parameters {
		field := reflect.StructField{Name: "Value", Type: reflect.TypeOf(types[p.Type]), Tag: reflect.StructTag(fmt.Sprintf("param:%q", p.Name))}
		settings := reflect.New(reflect.StructOf([]reflect.StructField{field}))
		value := settings.Elem().Field(0)
		value.Set(reflect.ValueOf(p.Value).Convert(field.Type))
		if err := n.Declare(settings.Interface()); err != nil {
			return err
		}
		values[p.Name] = value.Interface()
	}
	if err := m.process.call("start", map[string]any{"parameters": values}, new(any), nil); err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	return nil
}

// call is [process.call], but an error ends the run. Python is not called again after one.
func (m *method) call(name string, arguments map[string]any, result any, explain func(answer) (any, error)) error {
	if m.err == nil {
		m.fail(m.process.call(name, arguments, result, explain))
	}
	return m.err
}

func (m *method) fail(err error) {
	if err == nil {
		return
	}
	m.err = fmt.Errorf("%s: %w", m.name, err)
	if !m.interrupted() {
		m.crash(m.err)
	}
}

func (m *method) listenToScans(n *ros.Node) error {
	ros.Subscribe(n, "scan", ros.SensorQoS(), func(scan *sensor_msgs.LaserScan) { m.scan = scan })
	return nil
}

// latestScan has an infinite range wherever there is no return, however the driver has said that.
func (m *method) latestScan() map[string]any {
	ranges := slices.Clone(m.scan.Ranges)
	for i, r := range ranges {
		valid := r > 0 && r >= m.scan.RangeMin && r <= m.scan.RangeMax
		if !valid {
			ranges[i] = float32(math.Inf(1))
		}
	}
	return map[string]any{"first": m.scan.AngleMin, "step": m.scan.AngleIncrement, "ranges": Array(ranges)}
}
