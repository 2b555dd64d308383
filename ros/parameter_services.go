package ros

import (
	"math"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/msgs"
	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
)

func parameterQoS() QoS { return QoS{Depth: 1000} }

// serveParameters offers the six services that ROS 2's tools expect of a node.
func (n *Node) serveParameters() {
	s := &n.settings
	events := Advertise[*rcl.ParameterEvent](n, "/parameter_events", parameterQoS())
	s.changed = func(changed []*Parameter) {
		events.Publish(&rcl.ParameterEvent{Stamp: Stamp(n.ROSTime()), Node: n.FullName(), ChangedParameters: each(changed, (*Parameter).message)})
	}
	events.Publish(&rcl.ParameterEvent{Stamp: Stamp(n.ROSTime()), Node: n.FullName(), NewParameters: each(s.parameters, (*Parameter).message)})

	servePrivately(n, "describe_parameters", rcl.DescribeParameters, func(r *rcl.DescribeParametersRequest) *rcl.DescribeParametersResponse {
		return &rcl.DescribeParametersResponse{Descriptors: each(r.Names, s.describe)}
	})
	servePrivately(n, "get_parameters", rcl.GetParameters, func(r *rcl.GetParametersRequest) *rcl.GetParametersResponse {
		return &rcl.GetParametersResponse{Values: each(r.Names, s.value)}
	})
	servePrivately(n, "get_parameter_types", rcl.GetParameterTypes, func(r *rcl.GetParameterTypesRequest) *rcl.GetParameterTypesResponse {
		return &rcl.GetParameterTypesResponse{Types: each(r.Names, func(name string) uint8 { return s.value(name).Type })}
	})
	servePrivately(n, "list_parameters", rcl.ListParameters, s.list)
	servePrivately(n, "set_parameters", rcl.SetParameters, func(r *rcl.SetParametersRequest) *rcl.SetParametersResponse {
		return &rcl.SetParametersResponse{Results: each(r.Parameters, func(p rcl.Parameter) rcl.SetParametersResult { return s.accept(p) })}
	})
	servePrivately(n, "set_parameters_atomically", rcl.SetParametersAtomically,
		func(r *rcl.SetParametersAtomicallyRequest) *rcl.SetParametersAtomicallyResponse {
			return &rcl.SetParametersAtomicallyResponse{Result: s.accept(r.Parameters...)}
		})
}

func servePrivately[Req, Resp msgs.Message](n *Node, name string, typ msgs.Service[Req, Resp], handle func(Req) Resp) {
	serve(n, "~/"+name, typ.Name, parameterQoS(), func(request Req, reply func(Resp)) { reply(handle(request)) })
}

func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func (p *Parameter) message() rcl.Parameter {
	m := rcl.Parameter{Name: p.Name}
	switch v := p.Value().(type) {
	case bool:
		m.Value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterBool, BoolValue: v}
	case int:
		m.Value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterInteger, IntegerValue: int64(v)}
	case float64:
		m.Value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterDouble, DoubleValue: v}
	case string:
		m.Value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterString, StringValue: v}
	}
	return m
}

// value is "not set" for an unknown name.
func (s *settings) value(name string) rcl.ParameterValue {
	if p := s.find(name); p != nil {
		return p.message().Value
	}
	return rcl.ParameterValue{}
}

func (s *settings) describe(name string) rcl.ParameterDescriptor {
	d, p := rcl.ParameterDescriptor{Name: name, Type: s.value(name).Type}, s.find(name)
	if p == nil {
		return d
	}
	d.Description, d.ReadOnly = p.Doc, !p.Live
	switch {
	case p.Max == math.MaxFloat64:
	case d.Type == rcl.ParameterTypeParameterInteger:
		d.IntegerRange = []rcl.IntegerRange{{FromValue: int64(p.Min), ToValue: int64(p.Max), Step: 1}}
	default:
		d.FloatingPointRange = []rcl.FloatingPointRange{{FromValue: p.Min, ToValue: p.Max}}
	}
	return d
}

func (s *settings) list(r *rcl.ListParametersRequest) *rcl.ListParametersResponse {
	shallow := func(name string) bool { return r.Depth == 0 || uint64(strings.Count(name, ".")) < r.Depth }
	var found rcl.ListParametersResult
	for _, p := range s.parameters {
		under := func(prefix string) bool {
			rest, ok := strings.CutPrefix(p.Name, prefix+".")
			return p.Name == prefix || ok && shallow(rest)
		}
		if len(r.Prefixes) == 0 && shallow(p.Name) || slices.ContainsFunc(r.Prefixes, under) {
			found.Names = append(found.Names, p.Name)
			if dot := strings.LastIndex(p.Name, "."); dot > 0 && !slices.Contains(found.Prefixes, p.Name[:dot]) {
				found.Prefixes = append(found.Prefixes, p.Name[:dot])
			}
		}
	}
	return &rcl.ListParametersResponse{Result: found}
}

// accept sets all the values or none.
func (s *settings) accept(values ...rcl.Parameter) rcl.SetParametersResult {
	err := s.change(each(values, func(p rcl.Parameter) override {
		return override{name: p.Name, value: map[uint8]any{
			rcl.ParameterTypeParameterBool: p.Value.BoolValue, rcl.ParameterTypeParameterInteger: int(p.Value.IntegerValue),
			rcl.ParameterTypeParameterDouble: p.Value.DoubleValue, rcl.ParameterTypeParameterString: p.Value.StringValue,
		}[p.Value.Type]}
	}))
	if err != nil {
		return rcl.SetParametersResult{Reason: err.Error()}
	}
	return rcl.SetParametersResult{Successful: true}
}
