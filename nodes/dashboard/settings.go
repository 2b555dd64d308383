package dashboard

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	rcl "github.com/wend-robotics/wend/msgs/rcl_interfaces"
	"github.com/wend-robotics/wend/ros"
)

// settings are the live parameters that the page can change: by setting, by node.
var settings = map[string]map[string]string{
	"speed":       {"simulator": "real_time_factor"},
	"time_lapse":  {"simulator": "time_lapse", "gazebo_bridge": "time_lapse"},
	"lift_wait":   {"simulator": "lift_storey", "gazebo_bridge": "lift_storey", "delivery": "reckoned.storey"},
	"route_order": {"delivery": "order"},
}

// tunable is a node that has some of them.
type tunable struct {
	get    service[*rcl.GetParametersRequest, *rcl.GetParametersResponse]
	set    service[*rcl.SetParametersAtomicallyRequest, *rcl.SetParametersAtomicallyResponse]
	values object // by setting
	asking bool
}

func newTunables(n *ros.Node) map[string]*tunable {
	all := map[string]*tunable{}
	for _, nodes := range settings {
		for node := range nodes {
			if all[node] == nil {
				all[node] = &tunable{get: newService(n, node+"/get_parameters", rcl.GetParameters), set: newService(n, node+"/set_parameters_atomically", rcl.SetParametersAtomically)}
			}
		}
	}
	return all
}

func (d *Dashboard) readSettings() {
	for node, t := range d.tunables {
		if !d.has(t.get.name) {
			t.values = nil
		} else if !t.asking {
			d.ask(node, t)
		}
	}
	d.showSettings()
}

func (d *Dashboard) ask(node string, t *tunable) {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(settings)), func(name string) bool { return settings[name][node] == "" })
	t.asking = true
	t.get.client.Call(&rcl.GetParametersRequest{Names: each(names, func(name string) string { return settings[name][node] })}).Then(
		func(r *rcl.GetParametersResponse, err error) {
			t.asking, t.values = false, object{}
			for i := 0; err == nil && i < min(len(names), len(r.Values)); i++ {
				if v := r.Values[i]; v.Type == rcl.ParameterTypeParameterDouble {
					t.values[names[i]] = number(v.DoubleValue)
				} else if v.Type == rcl.ParameterTypeParameterString {
					t.values[names[i]] = v.StringValue
				}
			}
			d.showSettings()
		})
}

func (d *Dashboard) showSettings() {
	all := object{}
	for _, node := range slices.Sorted(maps.Keys(d.tunables)) {
		maps.Copy(all, d.tunables[node].values)
	}
	d.board.set("settings", all)
}

type newValue struct {
	Value any `json:"value"`
}

func (d *Dashboard) changeSetting(t *ros.Task, r *http.Request, body newValue) error {
	defer d.readSettings()
	var value rcl.ParameterValue
	switch v := body.Value.(type) {
	case float64:
		value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterDouble, DoubleValue: v}
	case string:
		value = rcl.ParameterValue{Type: rcl.ParameterTypeParameterString, StringValue: v}
	default:
		return errors.New("value: give a number or a word")
	}
	nodes := settings[r.PathValue("name")]
	present := slices.DeleteFunc(slices.Sorted(maps.Keys(nodes)), func(node string) bool { return d.need(d.tunables[node].set.name) != nil })
	if len(present) == 0 {
		return refusal{http.StatusNotFound, "this robot has no such setting"}
	}
	// The simulators come last in the alphabet and have the narrower ranges, so they are asked first.
	for _, node := range slices.Backward(present) {
		request := &rcl.SetParametersAtomicallyRequest{Parameters: []rcl.Parameter{{Name: nodes[node], Value: value}}}
		if answer, err := ros.Await(t, d.tunables[node].set.client.Call(request)); err != nil {
			return refusal{http.StatusServiceUnavailable, err.Error()}
		} else if !answer.Result.Successful {
			return errors.New(answer.Result.Reason)
		}
	}
	return nil
}
