package managed

import (
	"maps"
	"slices"

	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/ros"
)

// ListPlugins offers lists of ids as read-only parameters of one of Nav2's servers, where Nav2's panels in RViz look for them.
// rclcpp's client waits for all these five services, though the panels call only one.
func ListPlugins(n *ros.Node, server string, lists map[string][]string) {
	if n.Resolve(server) == n.FullName() {
		return // A user has given the node that very name, so the services are taken.
	}
	value := func(name string) rcl.ParameterValue {
		if lists[name] == nil {
			return rcl.ParameterValue{}
		}
		return rcl.ParameterValue{Type: rcl.ParameterTypeParameterStringArray, StringArrayValue: lists[name]}
	}
	ros.Serve(n, server+"/list_parameters", rcl.ListParameters, func(*rcl.ListParametersRequest) *rcl.ListParametersResponse {
		return &rcl.ListParametersResponse{Result: rcl.ListParametersResult{Names: slices.Sorted(maps.Keys(lists))}}
	})
	ros.Serve(n, server+"/get_parameters", rcl.GetParameters, func(r *rcl.GetParametersRequest) *rcl.GetParametersResponse {
		response := &rcl.GetParametersResponse{}
		for _, name := range r.Names {
			response.Values = append(response.Values, value(name))
		}
		return response
	})
	ros.Serve(n, server+"/get_parameter_types", rcl.GetParameterTypes, func(r *rcl.GetParameterTypesRequest) *rcl.GetParameterTypesResponse {
		response := &rcl.GetParameterTypesResponse{}
		for _, name := range r.Names {
			response.Types = append(response.Types, value(name).Type)
		}
		return response
	})
	ros.Serve(n, server+"/describe_parameters", rcl.DescribeParameters,
		func(r *rcl.DescribeParametersRequest) *rcl.DescribeParametersResponse {
			response := &rcl.DescribeParametersResponse{}
			for _, name := range r.Names {
				response.Descriptors = append(response.Descriptors, rcl.ParameterDescriptor{Name: name, Type: value(name).Type, ReadOnly: true})
			}
			return response
		})
	ros.Serve(n, server+"/set_parameters", rcl.SetParameters, func(r *rcl.SetParametersRequest) *rcl.SetParametersResponse {
		refusal := rcl.SetParametersResult{Reason: server + " only stands for " + n.FullName() + "; set that node's parameters"}
		return &rcl.SetParametersResponse{Results: slices.Repeat([]rcl.SetParametersResult{refusal}, len(r.Parameters))}
	})
}
