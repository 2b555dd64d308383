package ros_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/msgs/std_srvs"
	"github.com/wend-robotics/wend/ros"
)

func TestEachClientGetsItsOwnAnswersOnceTheServerIsThere(t *testing.T) {
	conform(t, func(r rig) {
		server := r.start("server", ros.NodeOptions{}, func(*ros.Node) {})
		r.play(func(n *ros.Node, t *ros.Task) {
			one, other := ros.NewClient(n, "s", std_srvs.SetBool), ros.NewClient(n, "s", std_srvs.SetBool)
			var answers []*ros.Future[*std_srvs.SetBoolResponse]
			for i := range 3 {
				answers = append(answers, one.Call(&std_srvs.SetBoolRequest{Data: i%2 == 0}), other.Call(&std_srvs.SetBoolRequest{Data: i%2 == 1}))
			}
			meet(t)
			server.Post(func() {
				ros.Serve(server, "s", std_srvs.SetBool, func(q *std_srvs.SetBoolRequest) *std_srvs.SetBoolResponse {
					return &std_srvs.SetBoolResponse{Message: fmt.Sprint(q.Data)[:1]}
				})
			})
			got := ""
			for _, answer := range answers {
				got += ask(r, t, answer).Message
			}
			if got != "tffttf" {
				r.Errorf("got %q", got)
			}
		})
	})
}

func TestParameterServices(t *testing.T) {
	speed := func(v float64) rcl.Parameter {
		return rcl.Parameter{Name: "speed", Value: rcl.ParameterValue{Type: rcl.ParameterTypeParameterDouble, DoubleValue: v}}
	}
	fixed := rcl.Parameter{Name: "enabled", Value: rcl.ParameterValue{Type: rcl.ParameterTypeParameterBool}}
	conform(t, func(r rig) {
		r.start("nav", ros.NodeOptions{}, func(n *ros.Node) { _ = n.Declare(&settings{Speed: 0.5}) })
		r.play(func(n *ros.Node, t *ros.Task) {
			var events []float64
			ros.Subscribe(n, "/parameter_events", ros.DefaultQoS(), func(m *rcl.ParameterEvent) {
				for _, p := range m.ChangedParameters {
					events = append(events, p.Value.DoubleValue)
				}
			})
			meet(t)
			check := func(what string, got any, want string) {
				if text := fmt.Sprintf("%+v", got); !strings.Contains(text, want) {
					r.Errorf("%s: got %s, want %s", what, text, want)
				}
			}
			names := []string{"speed", "lidar.rays", "nothing"}
			list := ros.NewClient(n, "nav/list_parameters", rcl.ListParameters)
			check("list", ask(r, t, list.Call(&rcl.ListParametersRequest{})), "Names:[use_sim_time speed enabled name lidar.rays] Prefixes:[lidar]")
			check("list a prefix", ask(r, t, list.Call(&rcl.ListParametersRequest{Prefixes: []string{"lidar"}})), "Names:[lidar.rays]")
			check("types", ask(r, t, ros.NewClient(n, "nav/get_parameter_types", rcl.GetParameterTypes).Call(&rcl.GetParameterTypesRequest{Names: names})), "[3 2 0]")
			check("describe", ask(r, t, ros.NewClient(n, "nav/describe_parameters", rcl.DescribeParameters).Call(&rcl.DescribeParametersRequest{Names: names})),
				"ReadOnly:true DynamicTyping:false FloatingPointRange:[] IntegerRange:[{FromValue:1 ToValue:100 Step:1}]")
			check("set", ask(r, t, ros.NewClient(n, "nav/set_parameters", rcl.SetParameters).Call(&rcl.SetParametersRequest{Parameters: []rcl.Parameter{speed(1), speed(9)}})),
				"[{Successful:true Reason:} {Successful:false Reason:speed: cannot use")
			check("set all or none", ask(r, t, ros.NewClient(n, "nav/set_parameters_atomically", rcl.SetParametersAtomically).
				Call(&rcl.SetParametersAtomicallyRequest{Parameters: []rcl.Parameter{speed(2), fixed}})), "Successful:false Reason:enabled: fixed")
			check("get", ask(r, t, ros.NewClient(n, "nav/get_parameters", rcl.GetParameters).Call(&rcl.GetParametersRequest{Names: names})), "DoubleValue:1 ")
			r.expect(t, "one event", func() bool { return slices.Equal(events, []float64{1}) })
		})
	})
}
