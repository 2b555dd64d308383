package ros

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
)

// SplitArgs parts a program's own arguments from those of ROS 2, which run from
// each "--ros-args" up to the next "--".
func SplitArgs(args []string) (own, rosArgs []string) {
	inside := false
	for _, arg := range args {
		switch {
		case arg == "--ros-args", inside && arg == "--":
			inside = arg != "--"
		case inside:
			rosArgs = append(rosArgs, arg)
		default:
			own = append(own, arg)
		}
	}
	return own, rosArgs
}

// ParseArgs reads the ROS 2 arguments that [SplitArgs] gives. The options log to standard error.
func ParseArgs(args []string) (opts NodeOptions, err error) {
	opts = NodeOptions{Remap: map[string]string{}, Parameters: &Overrides{}, LogLevels: map[string]slog.Level{}, Console: os.Stderr}
	for ; len(args) > 0 && err == nil; args = args[1:] {
		switch arg := args[0]; {
		case opts.toggle(arg):
		case valueFlags[arg] == nil:
			err = fmt.Errorf("%s: not a ROS argument; use -r FROM:=TO, -p NAME:=VALUE, --params-file FILE or --log-level LEVEL, or put it before --ros-args", arg)
		case len(args) == 1:
			err = fmt.Errorf("%s: its value is missing; add one", arg)
		default:
			args = args[1:]
			err = valueFlags[arg](&opts, args[0])
		}
	}
	return opts, err
}

var valueFlags = map[string]func(*NodeOptions, string) error{
	"-r": (*NodeOptions).addRemap, "--remap": (*NodeOptions).addRemap,
	"-p": (*NodeOptions).addParameter, "--param": (*NodeOptions).addParameter,
	"--params-file": func(o *NodeOptions, file string) error { return o.Parameters.Read(file) },
	"--log-level":   (*NodeOptions).addLogLevel,
	// Wend has neither security enclaves nor a logging library to configure.
	"-e": ignoreValue, "--enclave": ignoreValue, "--log-config-file": ignoreValue, "--log-file-name": ignoreValue,
}

func ignoreValue(*NodeOptions, string) error { return nil }

func (o *NodeOptions) toggle(arg string) bool {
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

// addRemap lets the first rule for a name stand, as ROS 2 does.
func (o *NodeOptions) addRemap(rule string) error {
	from, to, _ := strings.Cut(strings.NewReplacer("rostopic://", "", "rosservice://", "").Replace(rule), ":=")
	if from == "" || to == "" {
		return fmt.Errorf("-r %s: write FROM:=TO", rule)
	}
	if o.Remap[from] == "" {
		o.Remap[from] = to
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
		pattern, name = everyNode+"/"+node, own
	}
	return o.Parameters.addText(pattern, name, value)
}

func (o *NodeOptions) addLogLevel(rule string) error {
	logger, word, named := strings.Cut(rule, ":=")
	if !named {
		logger, word = "", rule
	}
	var level slog.Level
	if level.UnmarshalText([]byte(strings.Replace(strings.ToLower(word), "fatal", "error+4", 1))) != nil {
		return fmt.Errorf("--log-level %s: use debug, info, warn, error or fatal", rule)
	}
	o.LogLevels[logger] = level
	return nil
}
