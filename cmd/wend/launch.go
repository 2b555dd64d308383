package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// launchVariable is the environment variable in which robot.launch.xml passes its arguments, as NAME:=VALUE with spaces between.
const launchVariable = "WEND_LAUNCH_ARGUMENTS"

// newCheckLaunch returns the command that robot.launch.xml runs before it starts any node.
// Launch cannot tell a node that refuses its arguments from one that crashes, and would start it again for ever.
func newCheckLaunch() *cobra.Command {
	return &cobra.Command{
		Use:    "check-launch",
		Short:  "Check the launch arguments in " + launchVariable + ", and print whether the body has a lidar",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			arguments := parseLaunchArguments(os.Getenv(launchVariable))
			if len(arguments) == 0 {
				return errors.New(launchVariable + " is not set; this command is for Wend's launch files")
			}
			_, err := arguments.check(c.Context())
			if err != nil {
				return err
			}
			if ros.Transport() == "none" {
				return ros.ErrNoMiddleware
			}
			fmt.Print(arguments.hasLidar())
			return nil
		},
	}
}

// launchArguments are the values of the launch files' arguments, by name.
type launchArguments map[string]string

var launchArgumentName = regexp.MustCompile(`(?:^|\s)(\w+):=`)

func parseLaunchArguments(text string) launchArguments {
	arguments := launchArguments{}
	values := launchArgumentName.Split(text, -1)
	for i, name := range launchArgumentName.FindAllStringSubmatch(text, -1) {
		arguments[name[1]] = strings.TrimSpace(values[i+1])
	}
	return arguments
}

// launchFlags lists the arguments that the launch files pass to a node as flags of the same name, beside the body.
var launchFlags = map[string][]string{
	stack.Simulator: {"world", "sensors", "seed", "out", "map", "state"},
	stack.Gazebo:    {"world", "dock", "seed", "out", "map", "state"},
	stack.Serial:    {"port", "driver"},
	stack.Lidar:     {"lidar"},
	stack.Camera:    {"camera"},
	stack.Mapper:    {"state"},
	stack.Localizer: {"map"},
	"hazards":       {"state"},
	"rooms":         {"state"},
	"coverage":      {"state"},
	"cleaner":       {"state"},
	"docking":       {"state"},
	"mission":       {"state"},
	stack.Delivery:  {"world", "state"},
	stack.Dashboard: {"state", "listen"},

	stack.Dispatcher:    {"world", "state"},
	stack.HomeAssistant: {"mqtt", "mqtt_password_file", "mqtt_ca_file", "mqtt_id"},
}

// launchParameters lists the arguments that the launch files pass as parameters.
var launchParameters = []struct {
	argument, node, parameter string
	isText                    bool
}{
	{"speed", stack.Simulator, "real_time_factor", false},
	{"speed", stack.Gazebo, "top_speed", false},
	{"gui", stack.Gazebo, "gui", false},
	{"urdf", stack.Gazebo, "urdf", true},
	{"urdf", "description", "urdf", true},
	{"slam", stack.Mapper, "slam", false},
	{"mission", "mission", "autostart", true},
	{"order", stack.Delivery, "order", true},
	{"fleet", stack.Delivery, "fleet", false},
	{"home_dock", stack.Delivery, "home_dock", false},
	{"lift_supervisor", stack.Delivery, "lift_supervisor", false},
	{"lift_supervisor", stack.Dispatcher, "lift_supervisor", false},
	{"door_supervisor", stack.Delivery, "door_supervisor", false},
}

// commandLine returns what follows "wend node" for a node.
func (a launchArguments) commandLine(node string) []string {
	args := []string{node, "--body=" + a["body"]}
	for _, flag := range launchFlags[node] {
		args = append(args, "--"+strings.ReplaceAll(flag, "_", "-")+"="+a[flag])
	}
	args = append(args, "--ros-args", "--params-file", a["params"], "-r", "__ns:="+a["namespace"], "-p", "use_sim_time:="+a["use_sim_time"])
	for _, topic := range []string{"scan", "odom", "cmd_vel"} {
		args = append(args, "-r", topic+":="+a[topic])
	}
	for _, p := range launchParameters {
		value := a[p.argument]
		if p.isText {
			value = strconv.Quote(value)
		}
		if p.node == node {
			args = append(args, "-p", p.parameter+":="+value)
		}
	}
	return args
}

func (a launchArguments) hasLidar() bool {
	return stack.Config{Body: input.ExpandHome(a["body"])}.Has("navigator")
}

// check gives each node that will start a dry run, and returns those nodes.
func (a launchArguments) check(ctx context.Context) (nodes []*ros.Node, err error) {
	err = cmp.Or(a.checkWords(), a.checkSwaps())
	if err != nil {
		return nil, err
	}
	for _, name := range stack.Names() {
		starts := isTrue(a["use_"+name]) && (name != stack.Bouncer || !a.hasLidar())
		// A map is checked even if another localizer will read it.
		if !starts && (name != stack.Localizer || a["map"] == "") {
			continue
		}
		n, err := checkCommandLine(ctx, a.commandLine(name))
		if _, unused := errors.AsType[unusedNodeError](err); unused {
			continue
		}
		if err != nil {
			return nil, inLaunchTerms(err, name)
		}
		if starts {
			nodes = append(nodes, n)
		}
	}
	return nodes, cmp.Or(a.checkListen(ctx), a.checkRViz())
}

// checkWords checks the arguments that launch reads itself.
func (a launchArguments) checkWords() error {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		words := []string{"true", "false", "1", "0"}
		switch {
		case name == "respawn" || name == "use_sim_time": // These are read as YAML.
			words = append(words, "yes", "no", "on", "off")
		case name != "rviz" && name != "nav2_panel" && !strings.HasPrefix(name, "use_"):
			continue
		}
		if !slices.Contains(words, strings.ToLower(a[name])) {
			return fmt.Errorf("%s:=%s: use true or false", name, a[name])
		}
	}
	robot, inBuilding := a["robot"]
	switch {
	case inBuilding && !slices.Contains([]string{"sim", "gazebo", "external"}, robot):
		return fmt.Errorf("robot:=%s: use sim, gazebo or external", robot)
	case inBuilding && a["mission"] != "none":
		return fmt.Errorf("mission:=%s: in a building the robot delivers; send it orders on delivery/add", a["mission"])
	case inBuilding && isTrue(a["use_"+stack.HomeAssistant]):
		return errors.New("mqtt: " + onlyCleaners)
	}
	return nil
}

func isTrue(condition string) bool { return condition == "1" || strings.EqualFold(condition, "true") }

// checkListen tries the page's address, which a dry run does not open.
func (a launchArguments) checkListen(ctx context.Context) error {
	if a["listen"] == "" || !isTrue(a["use_"+stack.Dashboard]) {
		return nil
	}
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", a["listen"])
	if err != nil {
		return fmt.Errorf("listen:=%s: cannot serve the page: %w; give a free HOST:PORT", a["listen"], err)
	}
	return listener.Close()
}

// checkCommandLine makes the checks with which "wend node" begins.
func checkCommandLine(ctx context.Context, args []string) (*ros.Node, error) {
	own, rosArgs := ros.SplitArgs(args)
	var f liveFlags
	c := f.nodeCommand(rosArgs)
	c.SetContext(ctx)
	err := c.ParseFlags(own)
	err = cmp.Or(err, c.ValidateArgs(c.Flags().Args()))
	if err != nil {
		return nil, err
	}
	return f.checkNode(c, c.Flags().Arg(0), rosArgs)
}

var flagName = regexp.MustCompile(`(^|[ "])--\w[\w-]*`)

// inLaunchTerms rewords a node's error, so that it names launch arguments in place of flags and parameters.
func inLaunchTerms(err error, node string) error {
	message := flagName.ReplaceAllStringFunc(err.Error(), strings.NewReplacer("--", "", "-", "_").Replace)
	for _, p := range launchParameters {
		// What comes before the parameter is its source, which is the argument unless it is a line of a file.
		named := regexp.MustCompile(`^(.*\D: )?` + p.parameter + ": ")
		if p.node == node {
			message = named.ReplaceAllString(message, p.argument+": ")
		}
	}
	return errors.New(strings.TrimPrefix(message, "the command line: "))
}
