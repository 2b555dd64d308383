package conventions

import (
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/wend-robotics/wend/"

// A layer is a folder with all below it, unless a deeper folder is a layer too. Its packages may import one another.
// In a folder that ends in "/*", each subfolder stands alone and may not import its siblings.
type layer struct {
	folder  string
	imports []string
}

var (
	forAnyNode = []string{"nav", "msgs", "internal/file", "internal/format", "ros", "convert", "nodes/internal"}
	forTruth   = []string{"sim", "internal/groundtruth", "nodes/internal/simulated"}
)

// layers lists the layers from the bottom up. A layer imports only layers that come before it.
var layers = []layer{
	{"nav", nil},
	{"msgs", nil},
	{"bodies", nil},
	{"config", nil},
	{"worlds", nil},
	{"internal/file", nil},
	{"urdf", []string{"nav", "internal/file"}},
	{"internal/format", []string{"nav", "internal/file"}},
	{"ros", []string{"msgs", "internal/file"}},
	{"convert", []string{"nav", "msgs", "ros"}},
	{"nodes/internal", []string{"nav", "msgs", "internal/file", "urdf", "ros", "convert"}},
	{"nodes/*", forAnyNode},
	{"internal/device", []string{"nav", "msgs", "ros"}},
	{"sim", []string{"nav", "worlds", "internal/file", "internal/format"}},
	{"internal/groundtruth", []string{"nav", "msgs", "internal/file", "ros", "sim"}},
	{"nodes/internal/simulated", slices.Concat(forAnyNode, []string{"sim", "internal/groundtruth"})},
	{"nodes/bridge/*", slices.Concat(forAnyNode, []string{"internal/device"})},
	{"nodes/bridge/gazebo", slices.Concat(forAnyNode, forTruth, []string{"internal/device"})},
	{"nodes/simulator", slices.Concat(forAnyNode, forTruth, []string{"internal/device"})},
}

// upperLayers follow the others, and may import all that comes before them.
var upperLayers = []string{
	"stack", "internal/app", "bench", "internal/app/compare", "internal/app/lab", "cmd", "examples", "internal/testkit", "test",
}

func allLayers() []layer {
	all := slices.Clone(layers)
	for _, folder := range upperLayers {
		upper := layer{folder: folder}
		for _, lower := range all {
			upper.imports = append(upper.imports, lower.folder)
		}
		all = append(all, upper)
	}
	return all
}

// locate returns the layer of a package, and the folder within which imports are free. That is empty if no layer has it.
func locate(pkg string) (layer, string) {
	all := allLayers()
	for folder := pkg; folder != "."; folder = path.Dir(folder) {
		for _, name := range []string{folder, path.Dir(folder) + "/*"} {
			if i := slices.IndexFunc(all, func(l layer) bool { return l.folder == name }); i >= 0 {
				return all[i], folder
			}
		}
	}
	return layer{}, ""
}

func mayImport(importer, imported string) bool {
	from, fromFolder := locate(importer)
	to, toFolder := locate(imported)
	return fromFolder != "" && (fromFolder == toFolder || slices.Contains(from.imports, to.folder))
}

func TestImportsRunDown(t *testing.T) {
	for _, file := range sources(t) {
		if strings.HasSuffix(file.path, "_test.go") {
			continue
		}
		for _, spec := range file.syntax.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && !mayImport(path.Dir(file.path), imported) {
				t.Errorf("%s imports %s, which its layer may not", file.path, imported)
			}
		}
	}
}

func TestLayersImportOnlyLowerLayers(t *testing.T) {
	var lower []string
	for _, l := range allLayers() {
		for _, imported := range l.imports {
			if !slices.Contains(lower, imported) {
				t.Errorf("%s may import %s, which is not below it", l.folder, imported)
			}
		}
		lower = append(lower, l.folder)
	}
}

func TestTheLayersForbid(t *testing.T) {
	for _, forbidden := range [][2]string{
		{"nav/slam", "ros"},
		{"nodes/navigator", "nodes/mapper"},
		{"nodes/navigator", "sim"},
		{"nodes/navigator", "nodes/internal/simulated"},
		{"nodes/internal/sense", "nodes/internal/simulated"},
		{"nodes/bridge/serial", "sim/world"},
		{"ros", "internal/app/run"},
		{"unlisted", "nav/geom"},
	} {
		if mayImport(forbidden[0], forbidden[1]) {
			t.Errorf("%s may import %s", forbidden[0], forbidden[1])
		}
	}
}
