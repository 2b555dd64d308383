package main

import (
	"fmt"
	"maps"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// awkward is a folder in the home of [launchHome].
const awkward = `~/Bob's "old" files`

// launchHome gives the test a home with a user's files, and a gz that only tells its version, and an empty rviz2.
func launchHome(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+":"+os.Getenv("PATH"))
	folder := awkward[2:] + "/"
	for name, text := range map[string]string{
		"gz":                  "#!/bin/sh\necho 8.10.0\n",
		"rviz2":               "#!/bin/sh\n",
		folder + "slow.yaml":  "/**: {ros__parameters: {travel_speed: 0.11}}\nslam_toolbox: {ros__parameters: {mode: mapping}}\n",
		folder + "typo.yaml":  "/**/navigator: {ros__parameters: {travel_sped: 0.11}}\n",
		folder + "password":   "secret\n",
		folder + "blind.yaml": "version: 1\nlike: basic\n",
		folder + "map.yaml":   "{image: map.pgm, resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2}\n",
		folder + "map.pgm":    "P5 40 40 255\n" + strings.Repeat("\x00", 40) + strings.Repeat("\xfe", 40*39),
		folder + "simple.urdf": `<robot name="simple"><link name="base_footprint"/><link name="laser"/>
			<joint name="mast" type="fixed"><parent link="base_footprint"/><child link="laser"/></joint></robot>`,
	} {
		file := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(text), 0o700) != nil { //nolint:gosec // gz must run.
			t.Fatal("cannot write", file)
		}
	}
}

// launchLine expands a file's name and its arguments, which are separated by commas. @ stands for the awkward folder.
func launchLine(t *testing.T, line string) *expansion {
	t.Helper()
	words := strings.Split(strings.ReplaceAll(line, "@/", awkward+"/"), ", ")
	return expandLaunch(t, words[0]+".launch.xml", words[1:]...)
}

func describeParameters(n *ros.Node) string {
	var text strings.Builder
	for _, p := range n.Parameters() {
		if p.Name != "explore" { // It follows from use_localizer, and cannot be wrong.
			fmt.Fprintln(&text, p.Name, p.Value())
		}
	}
	return text.String()
}

func graphOf(body string, nodes []string, without ...string) []string {
	return stack.Config{Body: body, Nodes: append(nodes, stack.Dashboard, stack.Markers), Without: without}.Running()
}

func TestLaunchFilesStartOneRobot(t *testing.T) {
	launchHome(t)
	cleaning, delivery := stack.CleaningNodes, stack.DeliveryNodes
	onMap := slices.Concat(cleaning(stack.Simulator), []string{stack.Localizer})
	const renamed = ", namespace:=r2, scan:=/front, odom:=wheels/odom, cmd_vel:=wheels/go, params:=@/slow.yaml"
	for line, want := range map[string]struct {
		body    string
		simTime bool
		nodes   []string
	}{
		"robot, mission:=dock, rviz:=True":                 {"", false, graphOf("", cleaning())},
		"robot, params:=, use_sim_time:=True, use_base:=0": {"", true, graphOf("", cleaning(), "base")},
		"robot, body:=turtlebot3, urdf:=@/simple.urdf":     {"turtlebot3", false, graphOf("", cleaning())},
		"robot, body:=@/blind.yaml":                        {awkward + "/blind.yaml", false, graphOf(stack.Basic, cleaning())},

		"robot, mqtt:=mqtt://wend@127.0.0.1:1, mqtt_password_file:=@/password, mqtt_id:=up-stairs" + renamed: {
			"", false, graphOf("", cleaning(stack.HomeAssistant)),
		},

		"sim, world:=empty, state:=@/state, out:=@/out" + renamed: {stack.Vacuum, true, graphOf("", cleaning(stack.Simulator))},
		"sim, world:=empty, body:=, map:=@/map.yaml":              {stack.Vacuum, true, graphOf("", onMap, stack.Mapper)},
		"sim, world:=empty, body:=Basic, mission:=clean":          {"Basic", true, graphOf(stack.Basic, cleaning(stack.Simulator))},
		"sim, use_simulator:=False, sensors:=harsh, respawn:=yes": {stack.Vacuum, true, graphOf("", cleaning())},

		"gazebo, world:=empty, gui:=False, speed:=2.5, state:=@/state" + renamed: {stack.Vacuum, true, graphOf("", cleaning(stack.Gazebo))},

		"hardware, body:=basic, port:=/dev/null": {stack.Basic, false, graphOf(stack.Basic, cleaning(stack.Serial))},
		"hardware, lidar:=ld19:/dev/null, camera:=/dev/null, use_sim_time:=true" + renamed: {
			stack.Cleaner, true, graphOf("", cleaning(stack.Serial, stack.Lidar, stack.Camera)),
		},

		"hotel, order:=nearest, state:=@/queue" + renamed: {stack.Courier, true, graphOf("", delivery(stack.Simulator))},
		"hotel, robot:=gazebo":                            {stack.Courier, true, graphOf("", delivery(stack.Gazebo))},
		"hotel, robot:=external, body:=":                  {stack.Courier, false, graphOf("", delivery())},
	} {
		t.Run(line, func(t *testing.T) {
			x := launchLine(t, line)
			if x.refusal != nil {
				t.Fatal(x.refusal)
			}
			var names []string
			started := map[string]string{}
			for _, process := range x.nodes {
				if process.pkg != "wend" || process.program == "wend" {
					continue
				}
				n, err := checkCommandLine(t.Context(), append([]string{process.program}, process.args...))
				if err != nil {
					t.Fatalf("%s: %v", process.program, err)
				}
				if !slices.Contains(process.args, "--body="+want.body) || !slices.Contains(process.args, x.vars["params"]) {
					t.Errorf("%s lacks the body or the parameter file: %q", process.program, process.args)
				}
				if isWorld := process.program == stack.Simulator || process.program == stack.Gazebo; process.endsLaunch != isWorld {
					t.Errorf("%s: only the end of the simulation ends the launch", process.program)
				}
				expectWiring(t, n, x.vars, want.simTime)
				names = append(names, process.program)
				started[n.FullName()] = describeParameters(n)
			}
			if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want.nodes))) {
				t.Errorf("got %v, want %v", names, want.nodes)
			}
			if !maps.Equal(started, x.checked) {
				t.Errorf("check-launch has tried %v; it must try the nodes that start, with the same parameters", slices.Sorted(maps.Keys(x.checked)))
			}
		})
	}
}

// expectWiring wants a node to have the launch's namespace, topics and clock.
func expectWiring(t *testing.T, n *ros.Node, arguments map[string]string, simTime bool) {
	t.Helper()
	namespace, name := path.Split(n.FullName())
	if path.Clean(namespace) != path.Join("/", arguments["namespace"]) {
		t.Errorf("%s is in the wrong namespace", n.FullName())
	}
	topics := map[string]string{"/tf": "tf", "/tf_static": "tf_static", "scan": arguments["scan"], "odom": arguments["odom"]}
	if slices.Contains([]string{"base", "calibrator", stack.Simulator, stack.Gazebo, stack.Serial}, name) {
		topics["cmd_vel"] = arguments["cmd_vel"]
	}
	for from, to := range topics {
		if !path.IsAbs(to) {
			to = path.Join(namespace, to)
		}
		if n.Resolve(from) != to {
			t.Errorf("%s has %s on %s, and not on %s", name, from, n.Resolve(from), to)
		}
	}
	if !strings.Contains(describeParameters(n), fmt.Sprintln("use_sim_time", simTime)) {
		t.Errorf("%s is on the wrong clock", name)
	}
}

func TestAParameterFileGoesOverTheCouriersBody(t *testing.T) {
	launchHome(t)
	got := launchLine(t, "hotel, robot:=external, params:=@/slow.yaml").checked["/navigator"]
	plain := launchLine(t, "hotel, robot:=external").checked["/navigator"]
	vacuum := launchLine(t, "robot").checked["/navigator"]
	radius := func(parameters string) string {
		_, rest, _ := strings.Cut(parameters, "\nradius ")
		return strings.Fields(rest)[0]
	}
	if !strings.Contains(got, "\ntravel_speed 0.11\n") || radius(got) != radius(plain) || radius(got) == radius(vacuum) {
		t.Errorf("the navigator has\n%s", got)
	}
}

func TestABadLaunchArgumentStartsNothing(t *testing.T) {
	launchHome(t)
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close() //nolint:errcheck // nothing was sent on it
	for line, want := range map[string]string{
		"robot, mission:=dance, respawn:=true":    `mission: there is no job "dance"`,
		"robot, mission:=True":                    `mission: there is no job "True"`,
		"robot, map:=gone.yaml":                   "gone.yaml: no such file",
		"robot, map:=gone.yaml, use_localizer:=0": "gone.yaml: no such file",
		"robot, map:=@/map.yaml, body:=basic":     "has no lidar",
		"robot, params:=gone.yaml":                "gone.yaml: no such file",
		"robot, params:=@/typo.yaml":              "travel_sped: unknown parameter",
		"robot, body:=vacum":                      `there is no body "vacum"`,
		"robot, urdf:=gone.urdf":                  "gone.urdf: no such file",
		"robot, state:=@/map.pgm":                 "map.pgm",
		"robot, slam:=maybe":                      "slam: cannot use",
		"robot, rviz:=yes":                        "rviz:=yes: use true or false",
		"robot, rviz:=1, rviz_config:=gone.rviz":  "gone.rviz: no such file",
		"robot, use_base:=":                       "use_base:=: use true or false",
		"robot, respawn:=always":                  "respawn:=always: use true or false",
		"robot, use_sim_time:=1":                  "use_sim_time: cannot use",
		"robot, scan:=my scan":                    "scan:=my scan: use letters",
		"robot, odom:=":                           "odom:=",
		"robot, namespace:=2nd":                   "no digit first",
		"robot, listen:=8080":                     "listen:=8080: cannot serve",
		"robot, listen:=" + taken.Addr().String(): "address already in use",
		"robot, mqtt:=mqtt://a:b@127.0.0.1:1":     "give that as mqtt_password_file",
		"robot, use_home_assistant:=true":         "mqtt: is missing",
		"hotel, mqtt:=mqtt://127.0.0.1:1":         "shows a robot that cleans",
		"sim, world:=flta":                        "flta",
		"sim, sensors:=good":                      "use ideal or realistic or harsh",
		"sim, seed:=one":                          `"seed"`,
		"sim, speed:=-1":                          "speed: cannot use",
		"sim, out:=@/map.pgm":                     "map.pgm",
		"gazebo, body:=basic":                     "has no lidar",
		"gazebo, dock:=here":                      "X,Y,YAW",
		"gazebo, gui:=maybe":                      "gui: cannot use",
		"hardware, driver:=roomba":                "roomba",
		"hardware, lidar:=ld99:/dev/null":         "ld99",
		"hotel, body:=basic":                      "has no lidar",
		"hotel, body:=basic, robot:=external":     "has no lidar",
		"hotel, robot:=real":                      "use sim, gazebo or external",
		"hotel, order:=random, robot:=external":   "random",
		"hotel, mission:=clean":                   "in a building the robot delivers",
		"hotel, world:=flat":                      "flat",
	} {
		x := launchLine(t, line)
		if x.refusal == nil || !strings.Contains(x.refusal.Error(), want) || len(x.nodes) > 0 {
			t.Errorf("%s: %d nodes start, and the message is %v; want none, and %s", line, len(x.nodes), x.refusal, want)
		}
	}
}
