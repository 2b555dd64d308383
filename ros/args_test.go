package ros_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/ros"
)

func TestACommandLineAsLaunchWritesIt(t *testing.T) {
	file := filepath.Join(t.TempDir(), "p.yaml")
	const params = "/robot/nav:\n  ros__parameters:\n    speed: 1.5\n    others: !!python/tuple\n    - 1\n"
	if err := os.WriteFile(file, []byte(params), 0o600); err != nil {
		t.Fatal(err)
	}
	own, args := ros.SplitArgs(strings.Fields("--own x --ros-args --log-level debug -- y --ros-args -r __node:=nav -r __ns:=/robot " +
		"-p enabled:=True -p other:speed:=0.1 --params-file " + file + " -r scan:=/base_scan -r scan:=/later -e /enclave --ros-args"))
	opts, err := ros.ParseArgs(args)
	if err != nil || !slices.Equal(own, []string{"--own", "x", "y"}) || opts.LogLevels[""] != slog.LevelDebug {
		t.Fatal(own, opts, err)
	}
	n := node(t, ros.NewLockstep(1), "navigator", opts)
	s := &settings{}
	err = n.Declare(s)
	if err != nil || n.FullName() != "/robot/nav" || n.Resolve("scan") != "/base_scan" || !s.On || s.Speed != 1.5 {
		t.Errorf("%s reads %s with %+v: %v", n.FullName(), n.Resolve("scan"), s, err)
	}
}

// remapCases gives the full name of the node nav, and of its topic scan, under each command line.
var remapCases = map[string]string{
	"-r scan:=all -r nav:scan:=own":                        "/nav /all",
	"-r nav:scan:=own -r scan:=all":                        "/nav /own",
	"-r other:scan:=theirs -r scan:=all":                   "/nav /all",
	"-r scan:=relative -r /scan:=absolute":                 "/nav /relative",
	"-r /scan:=absolute -r scan:=relative":                 "/nav /absolute",
	"-r scan:=b -r b:=c":                                   "/nav /b",
	"-r __ns:=/all -r nav:__ns:=/own":                      "/all/nav /all/scan",
	"-r __name:=first -r __node:=second":                   "/first /scan",
	"-r __node:=all -r nav:__node:=own":                    "/all /scan",
	"-r nav:__ns:=/old -r nav:__node:=new -r new:__ns:=/r": "/r/new /r/scan",
	"-r nav:scan:=old -r __node:=new -r new:scan:=~/lidar": "/new /new/lidar",
	"-r /scan:=unmatched -r /r/scan:=/matched -r __ns:=/r": "/r/nav /matched",
}

func TestTheFirstRemappingWins(t *testing.T) {
	for args, want := range remapCases {
		opts, err := ros.ParseArgs(strings.Fields(args))
		if err != nil {
			t.Fatal(err)
		}
		n := node(t, ros.NewLockstep(1), "nav", opts)
		if got := n.FullName() + " " + n.Resolve("scan"); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"--world flat":            "put it before --ros-args",
		"-r":                      "value is missing",
		"-r scan=x":               "write FROM:=TO",
		"-p speed=1":              "write NAME:=VALUE",
		"-p speed:=":              "no usable value",
		"--log-level loud":        "use debug",
		"--params-file gone.yaml": "gone.yaml: no such file",
	} {
		if _, err := ros.ParseArgs(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}
