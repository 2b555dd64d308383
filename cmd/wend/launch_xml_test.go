package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// This file expands launch files as ROS 2's launch does. It knows only the tags and substitutions that Wend uses, and fails on others.

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
}

func (e element) attr(name string) (value string, given bool) {
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return strings.ReplaceAll(a.Value, "\n", " "), true
		}
	}
	return "", false
}

// launchedNode is a process that launch would start.
type launchedNode struct {
	pkg, program string
	args         []string
	endsLaunch   bool
}

// scope is what a group keeps to itself.
type scope struct {
	vars, env      map[string]string
	params, remaps []string // as ROS 2 arguments
}

type expansion struct {
	scope
	t       *testing.T
	nodes   []launchedNode
	checked map[string]string // the parameters of each node that check-launch tried
	refusal error
}

func expandLaunch(t *testing.T, file string, arguments ...string) *expansion {
	t.Helper()
	x := &expansion{t: t, scope: scope{vars: map[string]string{}, env: map[string]string{}}}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, ":=")
		x.vars[name] = value
	}
	x.visit(readLaunch(t, file).Children)
	return x
}

func readLaunch(t *testing.T, file string) (root element) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../launch", filepath.Base(file)))
	if err == nil {
		err = xml.Unmarshal(text, &root)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func (x *expansion) visit(elements []element) {
	for _, e := range elements {
		if x.refusal == nil && x.enabled(e) {
			x.execute(e)
		}
	}
}

func (x *expansion) enabled(e element) bool {
	if _, given := e.attr("if"); given {
		return x.truth(x.get(e, "if"))
	}
	_, given := e.attr("unless")
	return !given || !x.truth(x.get(e, "unless"))
}

func (x *expansion) truth(text string) bool {
	if !slices.Contains([]string{"true", "false", "1", "0"}, strings.ToLower(text)) {
		x.t.Fatalf("launch would take %q for a condition", text)
	}
	return isTrue(text)
}

func (x *expansion) execute(e element) {
	switch name := x.get(e, "name"); e.XMLName.Local {
	case "arg":
		if _, given := x.vars[name]; !given {
			x.vars[name] = x.get(e, "default")
		}
	case "let":
		x.vars[name] = x.get(e, "value")
	case "set_env":
		x.env[name] = x.get(e, "value")
	case "unset_env":
		delete(x.env, name)
	case "push_ros_namespace":
		x.vars["ros_namespace"] = path.Join("/", x.vars["ros_namespace"], x.get(e, "namespace"))
	case "set_parameter":
		x.params = append(x.params, "-p", name+":="+x.get(e, "value"))
	case "set_parameters_from_file":
		x.params = append(x.params, "--params-file", x.get(e, "filename"))
	case "set_remap":
		x.remaps = append(x.remaps, x.remap(e)...)
	case "group":
		outer := scope{maps.Clone(x.vars), maps.Clone(x.env), slices.Clone(x.params), slices.Clone(x.remaps)}
		x.visit(e.Children)
		if x.get(e, "scoped") != "false" {
			x.scope = outer
		}
	case "include":
		for _, arg := range e.Children {
			x.vars[x.get(arg, "name")] = x.get(arg, "value")
		}
		if file := x.get(e, "file"); strings.HasSuffix(file, ".py") {
			x.nodes = append(x.nodes, launchedNode{program: path.Base(file), args: slices.Concat(x.params, x.remaps)})
		} else {
			x.visit(readLaunch(x.t, file).Children)
		}
	case "node":
		x.start(e)
	default:
		x.t.Fatalf("this test does not know <%s>", e.XMLName.Local)
	}
}

func (x *expansion) remap(e element) []string {
	return []string{"-r", x.get(e, "from") + ":=" + x.get(e, "to")}
}

func (x *expansion) start(e element) {
	name := x.get(e, "name")
	namespace := path.Join("/", x.vars["ros_namespace"])
	args := slices.Concat(x.words(e, "args"), []string{"--ros-args"}, x.words(e, "ros_args"),
		[]string{"--ros-args", "-r", "__node:=" + name, "-r", "__ns:=" + namespace}, x.params)
	remaps := slices.Clone(x.remaps)
	for _, child := range e.Children {
		switch _, isFile := child.attr("from"); {
		case child.XMLName.Local == "remap":
			remaps = append(remaps, x.remap(child)...)
		case x.get(child, "allow_substs") == "true":
			args = append(args, "--params-file", x.substituteFile(x.get(child, "from")))
		case isFile:
			args = append(args, "--params-file", x.get(child, "from"))
		default:
			args = append(args, "--params-file", x.parameterFile(path.Join(namespace, name), child))
		}
	}
	x.nodes = append(x.nodes, launchedNode{x.get(e, "pkg"), x.get(e, "exec"), append(args, remaps...), x.get(e, "on_exit") == "shutdown"})
}

func (x *expansion) parameterFile(node string, param element) string {
	value := x.get(param, "value")
	if x.get(param, "type") == "str" {
		value = strconv.Quote(value)
	}
	var decoded any
	err := yaml.Unmarshal([]byte(value), &decoded)
	text, _ := json.Marshal(map[string]any{node: map[string]any{"ros__parameters": map[string]any{x.get(param, "name"): decoded}}})
	file := filepath.Join(x.t.TempDir(), "launch_params")
	if err != nil || os.WriteFile(file, text, 0o600) != nil {
		x.t.Fatalf("cannot write the parameter %s: %v", value, err)
	}
	return file
}

func (x *expansion) substituteFile(file string) string {
	text, err := os.ReadFile(file)
	value, _ := x.substitute(string(text), "")
	copied := filepath.Join(x.t.TempDir(), "launch_params")
	if err != nil || os.WriteFile(copied, []byte(value), 0o600) != nil {
		x.t.Fatalf("cannot fill in %s: %v", file, err)
	}
	return copied
}

func (x *expansion) get(e element, attribute string) string {
	text, _ := e.attr(attribute)
	value, _ := x.substitute(text, "")
	return value
}

// words splits a command line. Spaces that come from a substitution do not split it.
func (x *expansion) words(e element, attribute string) (words []string) {
	text, _ := e.attr(attribute)
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var word string
		word, text = x.substitute(text, " ")
		words = append(words, word)
	}
	return words
}

// substitute expands text up to the first of the stop characters, and returns the rest too.
func (x *expansion) substitute(text, stops string) (value, rest string) {
	var out strings.Builder
	for text != "" && !strings.ContainsAny(text[:1], stops) {
		call, isCall := strings.CutPrefix(text, "$(")
		if !isCall {
			out.WriteByte(text[0])
			text = text[1:]
			continue
		}
		var words []string
		for !strings.HasPrefix(call, ")") {
			var word string
			word, call = x.argument(strings.TrimPrefix(call, " "))
			words = append(words, word)
		}
		out.WriteString(x.perform(words[0], words[1:]))
		text = call[1:]
	}
	return out.String(), text
}

func (x *expansion) argument(text string) (value, rest string) {
	if text == "" {
		x.t.Fatal("a substitution is not closed")
	}
	if quote := text[:1]; quote == "'" || quote == `"` {
		value, rest = x.substitute(text[1:], quote)
		return value, strings.TrimPrefix(rest, quote)
	}
	return x.substitute(text, " )")
}

func (x *expansion) perform(substitution string, args []string) string {
	switch substitution {
	case "var":
		if value, declared := x.vars[args[0]]; declared {
			return value
		}
		if len(args) < 2 {
			x.t.Fatalf("$(var %s) is not declared", args[0])
		}
		return args[1]
	case "equals", "not-equals":
		return fmt.Sprint((args[0] == args[1]) == (substitution == "equals"))
	case "not":
		return fmt.Sprint(!x.truth(args[0]))
	case "and":
		return fmt.Sprint(x.truth(args[0]) && x.truth(args[1]))
	case "or":
		return fmt.Sprint(x.truth(args[0]) || x.truth(args[1]))
	case "dirname":
		return "../../launch"
	case "find-pkg-share", "find-pkg-prefix":
		return "../.."
	case "command":
		if name, isValue := strings.CutPrefix(args[0], `"../../bin/wend" `+newLaunchValue().Name()+" "); isValue {
			return x.launchValue(name)
		}
		return x.checkLaunch(args[0])
	}
	x.t.Fatalf("this test does not know $(%s)", substitution)
	return ""
}

func (x *expansion) launchValue(name string) string {
	value, err := parseLaunchArguments(x.env[launchVariable]).value(x.t.Context(), name)
	if err != nil {
		x.t.Fatal(err)
	}
	return value
}

func (x *expansion) checkLaunch(command string) string {
	if command != `"../../bin/wend" `+newCheckLaunch().Name() {
		x.t.Fatalf("this test does not know the command %s", command)
	}
	arguments := parseLaunchArguments(x.env[launchVariable])
	nodes, err := arguments.check(x.t.Context())
	x.refusal = err
	x.checked = map[string]string{}
	for _, n := range nodes {
		x.checked[n.FullName()] = describeParameters(n)
	}
	return fmt.Sprint(arguments.hasLidar())
}
