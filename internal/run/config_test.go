package run_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/run"
	"github.com/wend-robotics/wend/ros"
)

var update = flag.Bool("update", false, "rewrite config/vacuum.yaml")

const (
	configPath = "../../config/vacuum.yaml"
	configHead = `# Every parameter, with its default and range. Copy what you want to change,
# and pass your file with --params. Those under /** are read by several nodes.
# "make generate" writes this file from the code.
`
)

func line(p *ros.Parameter) string {
	value := fmt.Sprint(p.Value())
	if _, isFloat := p.Value().(float64); isFloat && !strings.Contains(value, ".") {
		value += ".0" // to ROS 2, 1 is never a double
	}
	text := fmt.Sprintf("    %-27s # %s", p.Name+": "+value, p.Doc)
	if p.Max < math.MaxFloat64 {
		text += fmt.Sprintf(" (%g to %g)", p.Min, p.Max)
	}
	return text + "\n"
}

func TestConfigListsEveryParameter(t *testing.T) {
	r := start(t, room, "", 1)
	uses, first := map[string]int{}, map[string]string{}
	for _, n := range r.Nodes {
		for _, p := range n.Parameters() {
			if uses[p.Name]++; uses[p.Name] == 1 {
				first[p.Name] = line(p)
			} else if first[p.Name] != line(p) {
				t.Errorf("%s disagrees with another node:\n%s%s", n.FullName(), line(p), first[p.Name])
			}
		}
	}
	shared, own := "", ""
	for _, n := range r.Nodes {
		lines := ""
		for _, p := range n.Parameters() {
			if uses[p.Name] == 1 {
				lines += line(p)
			} else if !strings.Contains(shared, line(p)) {
				shared += line(p)
			}
		}
		if lines != "" {
			own += "\n/**" + n.FullName() + ":\n  ros__parameters:\n" + lines
		}
	}
	want := configHead + "\n/**:\n  ros__parameters:\n" + shared + own
	if *update {
		if err := os.WriteFile(configPath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(configPath); string(got) != want {
		t.Error("config/vacuum.yaml is out of date; run make generate")
	}
	overrides, err := ros.ReadOverrides(configPath)
	if err == nil {
		_, err = run.New(run.Config{World: "empty", Parameters: overrides})
	}
	if err != nil {
		t.Error(err)
	}
}
