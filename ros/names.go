package ros

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var validName = regexp.MustCompile(`^(/[A-Za-z_]\w*)+$`)

const nameRule = "use letters, digits and underscores, and no digit first"

// christen gives the node its name, its namespace and its remappings.
func (n *Node) christen(name string, opts NodeOptions) error {
	own := rulesFor(name, opts.Remap)
	n.name = cmp.Or(own["__node"], own["__name"], name)
	n.namespace = path.Join("/", cmp.Or(own["__ns"], rulesFor(n.name, opts.Remap)["__ns"], opts.Namespace))
	if n.name == "" || strings.Contains(n.name, "/") || !validName.MatchString(n.FullName()) {
		return fmt.Errorf("node %q in %q: %s", n.name, n.namespace, nameRule)
	}
	n.remap = map[string]string{}
	rules := rulesFor(n.name, opts.Remap)
	for _, from := range slices.Sorted(maps.Keys(rules)) {
		if strings.HasPrefix(from, "__") {
			continue
		}
		to := n.expand(rules[from])
		if !validName.MatchString(to) || !validName.MatchString(n.expand(from)) {
			return fmt.Errorf("remapping %s:=%s: %s", from, rules[from], nameRule)
		}
		n.remap[n.expand(from)] = to
	}
	return nil
}

// rulesFor returns the rules that hold for a node. Those that name it win.
func rulesFor(node string, remap map[string]string) map[string]string {
	rules := map[string]string{}
	for key, to := range remap {
		if only, from, limited := strings.Cut(key, ":"); limited && only == node {
			rules[from] = to
		} else if !limited && rules[key] == "" {
			rules[key] = to
		}
	}
	return rules
}

func (n *Node) expand(name string) string {
	if private, ok := strings.CutPrefix(name, "~"); ok {
		return path.Join(n.FullName(), private)
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join(n.namespace, name)
}

// Resolve turns a relative, private or absolute name into the graph's name.
func (n *Node) Resolve(name string) string {
	name = n.expand(name)
	return cmp.Or(n.remap[name], name)
}
