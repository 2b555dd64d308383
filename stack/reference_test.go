package stack_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

var update = flag.Bool("update", false, "rewrite the files that are generated from the nodes")

// startAll starts each node by itself, so that it has its own defaults.
func startAll(t *testing.T, opts ros.NodeOptions) (nodes []*ros.Node) {
	t.Helper()
	t.Setenv("HOME", t.TempDir()) // for the queue of delivery
	for _, name := range stack.Names() {
		graph := ros.NewLockstep(1)
		t.Cleanup(graph.Close)
		c := stack.Config{Nodes: []string{name}, World: "hotel", Body: stack.Vacuum, Options: opts}
		if name == stack.Bouncer {
			c.Body = stack.Basic
		}
		s, err := stack.Start(graph, c)
		if err != nil {
			t.Fatal(err)
		}
		nodes = append(nodes, s.Nodes...)
	}
	return nodes
}

func keepCurrent(t *testing.T, file, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile("../"+file, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile("../" + file); string(got) != want {
		t.Errorf("%s is out of date; run make generate", file)
	}
}

const referenceHead = `# Nodes

<!-- "make generate" writes this page from the running nodes. -->

Names without a leading slash are in the robot's namespace. Topics are reliable and volatile unless
marked; *latched* is transient local. A *live* parameter can be set while the node runs. Give a parameter
that several nodes have the same value for all, under ` + "`/**`" + `.

Every node also has the six parameter services, publishes ` + "`/rosout` and `/parameter_events`" + `, and reads
` + "`/clock` if its parameter `use_sim_time` is true. With that parameter, the simulator publishes `/clock`" + `.
`

// row describes an endpoint, or returns "" for one that every node or every action has.
func row(e ros.Endpoint) string {
	verb := map[ros.Role]string{
		ros.RolePublisher: "publishes", ros.RoleSubscription: "subscribes", ros.RoleServer: "serves", ros.RoleClient: "calls",
	}[e.Role]
	name, isAction := strings.CutSuffix(strings.TrimPrefix(e.Name, "/robot/"), "/_action/send_goal")
	if strings.HasPrefix(e.Type, "rcl_interfaces/") || !isAction && strings.Contains(name, "/_action/") {
		return ""
	}
	notes := ""
	if e.QoS.BestEffort {
		notes += ", best effort"
	}
	if e.QoS.TransientLocal {
		notes += ", latched"
	}
	return fmt.Sprintf("| %s | `%s` | `%s`%s |\n", verb, name, strings.TrimSuffix(e.Type, "_SendGoal"), notes)
}

func TestTheReferenceIsCurrent(t *testing.T) {
	page := referenceHead
	for _, n := range startAll(t, ros.NodeOptions{Namespace: "robot"}) {
		rows := map[string]bool{}
		for _, e := range n.Graph() {
			if e.Node == n.FullName() {
				rows[row(e)] = true
			}
		}
		page += "\n## " + path.Base(n.FullName()) + "\n\n| | Name | Type |\n|---|---|---|\n"
		page += strings.Join(slices.Sorted(maps.Keys(rows)), "")
		page += "\n| Parameter | Default | Meaning |\n|---|---|---|\n"
		for _, p := range n.Parameters()[1:] {
			page += fmt.Sprintf("| `%s`%s | `%s` | %s |\n", p.Name, map[bool]string{true: ", live"}[p.Live], yamlValue(p), meaning(p))
		}
	}
	keepCurrent(t, "docs/nodes.md", page)
}
