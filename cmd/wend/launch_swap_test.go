package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestASwapStartsTheOtherProgramInPlaceOfOurs(t *testing.T) {
	launchHome(t)
	for line, want := range map[string]struct{ starts, replaced string }{
		"sim, mapper:=slam_toolbox":               {"async_slam_toolbox_node slam_adapter navigator", "mapper localizer"},
		"sim, localizer:=amcl, map:=@/map.yaml":   {"map_server amcl lifecycle_manager navigator", "mapper localizer"},
		"robot, navigator:=nav2":                  {"controller_server planner_server bt_navigator nav2_adapter mapper", "navigator"},
		"sim, navigator:=nav2, map:=@/map.yaml":   {"behavior_server localizer docking base", "navigator mapper slam_adapter"},
		"sim, use_navigator:=0, use_mapper:=True": {"mapper", "navigator nav2_adapter controller_server"},
	} {
		x := launchLine(t, line)
		for _, program := range strings.Fields(want.starts + " " + want.replaced) {
			starts := slices.ContainsFunc(x.nodes, func(n launchedNode) bool { return n.program == program })
			if starts != slices.Contains(strings.Fields(want.starts), program) {
				t.Errorf("%s: whether %s starts is %v; the check said %v", line, program, starts, x.refusal)
			}
		}
	}
}

// givenParameters returns the parameters of a launched program, from all sections of its files.
func givenParameters(t *testing.T, x *expansion, program string) map[string]any {
	t.Helper()
	i := slices.IndexFunc(x.nodes, func(n launchedNode) bool { return n.program == program })
	if i < 0 {
		t.Fatalf("%s does not start; the check said %v", program, x.refusal)
	}
	all := map[string]any{}
	for k, arg := range x.nodes[i].args {
		if arg != "--params-file" {
			continue
		}
		var sections map[string]map[string]map[string]any
		text, _ := os.ReadFile(x.nodes[i].args[k+1])
		err := yaml.Unmarshal(text, &sections)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		for _, section := range sections {
			for name, value := range section["ros__parameters"] {
				all[name] = value
			}
		}
	}
	return all
}

func TestSwappedProgramsAreToldOfTheRobot(t *testing.T) {
	launchHome(t)
	x := launchLine(t, "robot, body:=jackal, namespace:=r1, scan:=front/scan, navigator:=nav2, localizer:=amcl, map:=@/map.yaml, "+
		"initial_pose:=1,-2,0")
	nav2 := givenParameters(t, x, "controller_server")
	scan := nav2["obstacle_layer"].(map[string]any)["scan"].(map[string]any)["topic"]
	turnRate := nav2["FollowPath"].(map[string]any)["rotate_to_heading_angular_vel"]
	if scan != "/r1/front/scan" || turnRate != 4.0 || !strings.Contains(nav2["footprint"].(string), "0.254") {
		t.Errorf("Nav2 has %v", nav2)
	}
	amcl := givenParameters(t, x, "amcl")
	if amcl["set_initial_pose"] != true || amcl["initial_pose"].(map[string]any)["y"] != -2.0 {
		t.Errorf("AMCL has %v", amcl)
	}
	// A guessed pose would have the robot drive off while it is lost.
	amcl = givenParameters(t, launchLine(t, "robot, localizer:=amcl, map:=@/map.yaml"), "amcl")
	if amcl["set_initial_pose"] != false {
		t.Errorf("without a pose, AMCL has %v", amcl)
	}
}

func TestABadSwapStartsNothing(t *testing.T) {
	launchHome(t)
	for line, want := range map[string]string{
		"sim, mapper:=cartographer":                                "use wend or slam_toolbox",
		"sim, localizer:=amcl":                                     "give it a map",
		"sim, mapper:=slam_toolbox, map:=@/map.yaml":               "leave out map",
		"sim, mapper:=slam_toolbox, state:=@/state":                "leave out state",
		"sim, initial_pose:=1,2,3":                                 "only localizer:=amcl",
		"sim, localizer:=amcl, map:=@/map.yaml, initial_pose:=1,2": "three numbers",
		"sim, navigator:=nav2, swap_params:=gone.yaml":             "gone.yaml: no such file",
		"sim, navigator:=nav2, body:=basic":                        "no lidar",
		"hotel, navigator:=nav2":                                   "delivery needs",
	} {
		x := launchLine(t, line)
		if x.refusal == nil || !strings.Contains(x.refusal.Error(), want) || len(x.nodes) > 0 {
			t.Errorf("%s: %d nodes start, and the message is %v; want none, and %s", line, len(x.nodes), x.refusal, want)
		}
	}
}
