//go:build python

// Package python_test runs the Python package and its examples, in the interpreter that "make python" makes.
package python_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs is a folder with wend in it.
var programs string

func absolute(path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		panic(err)
	}
	return path
}

var interpreter = absolute("../../bin/python/bin/python")

func TestMain(m *testing.M) {
	var err error
	programs, err = os.MkdirTemp("", "wend-python")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(programs) }()
	printed, err := exec.CommandContext(context.Background(), "go", "build", "-o", programs, "../../cmd/wend").CombinedOutput()
	if err != nil {
		panic(fmt.Sprint(err, string(printed)))
	}
	m.Run()
}

func TestScripts(t *testing.T) {
	// Go's cache of test results must know that these matter.
	if err := os.CopyFS(t.TempDir(), os.DirFS("../../python/src")); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PATH", strings.Join([]string{programs, filepath.Dir(interpreter), env.Getenv("PATH")}, ":"))
		return os.CopyFS(env.WorkDir, os.DirFS("../../examples/python"))
	}})
}

// BenchmarkGym holds Python and the simulator to one core together.
func BenchmarkGym(b *testing.B) {
	const target = 5000
	command := exec.CommandContext(b.Context(), interpreter, "testdata/speed.py")
	command.Env = append(os.Environ(), "WEND="+filepath.Join(programs, "wend"))
	printed, err := command.CombinedOutput()
	rate, _ := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, "steps/s")
	if err != nil || rate < target {
		b.Errorf("%v: %s; want %d steps a second", err, printed, target)
	}
}
