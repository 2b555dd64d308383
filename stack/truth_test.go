package stack_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

const module = "github.com/wend-robotics/wend/"

// A file that starts a navigation node may name neither the Stack, which holds the truth, nor anything
// of the simulation but the reader of building files. All that it has then is the Config.
func TestNavigationIsWiredWithoutTheTruth(t *testing.T) {
	others := []string{
		"nodes/simulator", "nodes/bridge/gazebo", "nodes/bridge/serial", "nodes/bridge/lidar", "nodes/camera", "nodes/dashboard", "nodes/markers",
	}
	files, _ := filepath.Glob("*.go")
	var wired []string
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		var nodes []string
		forbidden := []string{"Stack", "simulator", "gazebo", "record"}
		for _, spec := range file.Imports {
			imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module)
			switch {
			case strings.HasPrefix(imported, "nodes/") && !slices.Contains(others, imported):
				nodes = append(nodes, path.Base(imported))
			case imported == "sim" || strings.HasPrefix(imported, "sim/"):
				forbidden = append(forbidden, path.Base(imported))
			}
		}
		wired = append(wired, nodes...)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				return n.Sel.Name != "LoadFleetBuilding"
			case *ast.Ident:
				if len(nodes) > 0 && slices.Contains(forbidden, n.Name) {
					t.Errorf("%s starts %s, and names %s", name, nodes[0], n.Name)
				}
			}
			return true
		})
	}
	if !slices.Contains(wired, "delivery") || !slices.Contains(wired, "navigator") {
		t.Errorf("found the wiring of only %v", wired)
	}
}

func TestAConfigCannotHoldTheTruth(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		if seen[kind] {
			return
		}
		seen[kind] = true
		if strings.HasPrefix(kind.PkgPath(), module+"sim") {
			t.Errorf("a Config can hold a %v", kind)
		}
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map, reflect.Chan:
			visit(kind.Elem())
		case reflect.Struct:
			for field := range kind.Fields() {
				visit(field.Type)
			}
		default:
		}
	}
	visit(reflect.TypeFor[stack.Config]())
}

func TestAHarshCourierDrivesOnItsOwnMaps(t *testing.T) {
	c := stack.Config{Nodes: stack.DeliveryNodes(stack.Simulator), World: "hotel"}
	c.Options.Parameters = &ros.Overrides{}
	c.Options.Parameters.Set("/**", "state_folder", t.TempDir())
	c.Options.Parameters.Set("/**/simulator", "sensors", "harsh")
	c, err := c.Survey(t.Context(), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	graph := ros.NewLockstep(1)
	defer graph.Close()
	s, err := stack.Start(graph, c)
	if err != nil {
		t.Fatal(err)
	}
	if s.Routes.Building == &s.Site.Building {
		t.Fatal("the delivery node has the simulator's own building")
	}
	for i, floor := range s.Routes.Floors {
		free := grid.Convert(floor.Map, grid.IsFree)
		all := free.Count(true)
		grid.Keep(free, s.Site.Worlds[i].Solid, true)
		if floor.Map.Count(grid.Unknown) == 0 || all == 0 || 50*free.Count(true) > all {
			t.Errorf("floor %s: of %d free cells, %d are solid in truth; %d are unknown",
				floor.Name, all, free.Count(true), floor.Map.Count(grid.Unknown))
		}
	}
}
