package ros

import (
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/wend-robotics/wend/internal/file/input"
)

// SplitArgs separates a program's own arguments from the ROS 2 arguments, which run from
// each "--ros-args" up to the next "--".
func SplitArgs(args []string) (own, rosArgs []string) {
	inside := false
	for _, arg := range args {
		switch {
		case arg == "--ros-args":
			inside = true
		case inside && arg == "--":
			inside = false
		case inside:
			rosArgs = append(rosArgs, arg)
		default:
			own = append(own, arg)
		}
	}
	return own, rosArgs
}

// ParseArgs parses the ROS 2 arguments that [SplitArgs] returns. The resulting options log to standard error.
func ParseArgs(args []string) (opts NodeOptions, err error) {
	opts = NodeOptions{
		Remap:      map[string]string{},
		Parameters: &Overrides{},
		LogLevels:  map[string]slog.Level{},
		Console:    os.Stderr,
	}
	for len(args) > 0 {
		flag := args[0]
		args = args[1:]
		isSwitch := opts.applySwitch(flag)
		if isSwitch {
			continue
		}
		apply := valueFlags[flag]
		if apply == nil {
			return opts, fmt.Errorf("%s: not a ROS argument; use -r FROM:=TO, -p NAME:=VALUE, --params-file FILE "+
				"or --log-level LEVEL, or put it before --ros-args", flag)
		}
		if len(args) == 0 {
			return opts, fmt.Errorf("%s: its value is missing; add one", flag)
		}
		if err := apply(&opts, args[0]); err != nil {
			return opts, err
		}
		args = args[1:]
	}
	return opts, nil
}

// valueFlags holds the ROS 2 flags that take a value, each with the function that applies the value.
var valueFlags = map[string]func(*NodeOptions, string) error{
	"-r": (*NodeOptions).addRemap, "--remap": (*NodeOptions).addRemap,
	"-p": (*NodeOptions).addParameter, "--param": (*NodeOptions).addParameter,
	"--params-file": func(o *NodeOptions, file string) error { return o.Parameters.Read(input.ExpandHome(file)) },
	"--log-level":   (*NodeOptions).addLogLevel,
	// Wend has neither security enclaves nor a logging library to configure.
	"-e": ignoreValue, "--enclave": ignoreValue, "--log-config-file": ignoreValue, "--log-file-name": ignoreValue,
}

func ignoreValue(*NodeOptions, string) error { return nil }

// applySwitch applies a flag that takes no value, and reports whether arg is such a flag.
func (o *NodeOptions) applySwitch(arg string) bool {
	switch arg {
	case "--enable-rosout-logs", "--disable-rosout-logs":
		o.NoRosout = arg == "--disable-rosout-logs"
	case "--enable-stdout-logs":
		o.Console = os.Stderr
	case "--disable-stdout-logs":
		o.Console = nil
	case "--enable-external-lib-logs", "--disable-external-lib-logs":
	default:
		return false
	}
	return true
}

// addRemap adds a remapping rule, after those so far.
func (o *NodeOptions) addRemap(rule string) error {
	withoutScheme := strings.NewReplacer("rostopic://", "", "rosservice://", "").Replace(rule)
	from, to, _ := strings.Cut(withoutScheme, ":=")
	if from == "" || to == "" {
		return fmt.Errorf("-r %s: write FROM:=TO", rule)
	}
	if o.Remap[from] == "" {
		o.Remap[from] = to
		o.remapOrder = append(o.remapOrder, from)
	}
	return nil
}

func (o *NodeOptions) addParameter(rule string) error {
	name, value, ok := strings.Cut(rule, ":=")
	if !ok || name == "" {
		return fmt.Errorf("-p %s: write NAME:=VALUE", rule)
	}
	pattern := everyNode
	if node, own, limited := strings.Cut(name, ":"); limited {
		pattern = everyNode + "/" + node
		name = own
	}
	return o.Parameters.addText(pattern, name, value)
}

func (o *NodeOptions) addLogLevel(rule string) error {
	logger, word, named := strings.Cut(rule, ":=")
	if !named {
		logger = ""
		word = rule
	}
	var level slog.Level
	// ROS 2's level "fatal" is one step above slog's "error".
	slogName := strings.Replace(strings.ToLower(word), "fatal", "error+4", 1)
	if err := level.UnmarshalText([]byte(slogName)); err != nil {
		return fmt.Errorf("--log-level %s: use debug, info, warn, error or fatal", rule)
	}
	o.LogLevels[logger] = level
	return nil
}
