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

// remapRule is one of the rules of [NodeOptions.Remap], without its node.
type remapRule struct{ from, to string }

// setName sets the node's name, its namespace and its remapping rules.
// As in rcl, the name is remapped first, and a rule that is limited to a node then goes by the new name.
func (n *Node) setName(name string, opts NodeOptions) error {
	n.name = firstReplacement(opts.remapRulesFor(name), name, "__node", "__name")
	rules := opts.remapRulesFor(n.name)
	n.namespace = path.Join("/", firstReplacement(rules, opts.Namespace, "__ns"))
	if n.name == "" || strings.Contains(n.name, "/") || !validName.MatchString(n.FullName()) {
		return fmt.Errorf("node %q in %q: %s", n.name, n.namespace, nameRule)
	}
	n.remap = map[string]string{}
	for _, rule := range rules {
		if strings.HasPrefix(rule.from, "__") {
			continue
		}
		from, to := n.expand(rule.from), n.expand(rule.to)
		if !validName.MatchString(from) || !validName.MatchString(to) {
			return fmt.Errorf("remapping %s:=%s: %s", rule.from, rule.to, nameRule)
		}
		n.remap[from] = cmp.Or(n.remap[from], to)
	}
	return nil
}

// remapRulesFor returns the rules that apply to a node, in the order in which they are tried.
func (o NodeOptions) remapRulesFor(node string) (rules []remapRule) {
	general := slices.Sorted(maps.Keys(o.Remap))
	limited := slices.DeleteFunc(slices.Clone(general), func(key string) bool { return !strings.Contains(key, ":") })
	// A key that comes again can no longer win.
	for _, key := range slices.Concat(o.remapOrder, limited, general) {
		to, present := o.Remap[key]
		from := strings.TrimPrefix(key, node+":")
		if present && !strings.Contains(from, ":") {
			rules = append(rules, remapRule{from, to})
		}
	}
	return rules
}

// firstReplacement returns what the first rule for one of the names puts in its place, or else fallback.
func firstReplacement(rules []remapRule, fallback string, names ...string) string {
	for _, rule := range rules {
		if slices.Contains(names, rule.from) && rule.to != "" {
			return rule.to
		}
	}
	return fallback
}

// expand turns a relative or private name into a fully qualified one, without remapping.
func (n *Node) expand(name string) string {
	if private, ok := strings.CutPrefix(name, "~"); ok {
		return path.Join(n.FullName(), private)
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join(n.namespace, name)
}

// Resolve expands a relative, private or absolute name to a fully qualified one, and applies the remapping rules.
func (n *Node) Resolve(name string) string {
	name = n.expand(name)
	return cmp.Or(n.remap[name], name)
}
