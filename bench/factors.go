package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/cover"
	"github.com/wend-robotics/wend/nav/order"
	"github.com/wend-robotics/wend/sim"
)

const (
	clean   = wend_msgs.RunMissionGoalClean
	explore = wend_msgs.RunMissionGoalExplore
)

// These names stand for what Wend does unless it is told otherwise.
const (
	wendsExplorer = "frontier"
	wendsNodes    = "wend"
	wendsChoice   = "default"
)

// factor is something that an experiment varies, apart from worlds and seeds.
type factor struct {
	name     string
	values   []string
	isMethod bool
	isSwept  bool
	set      func(t *trial, value string)
}

// condition has a value of each factor.
type condition []string

// listedFactor is one of an experiment's lists.
type listedFactor struct {
	factor
	field string
	// jobs are those for which it may be listed. An experiment on the first that lists no methods shows this factor.
	jobs []string
	// known are its values. If there are none, the nodes check them.
	known       []string
	takesPython bool
}

func (e Experiment) lists(m Methods) []listedFactor {
	// An empty field of a trial leaves the choice to Wend.
	list := func(name string, values []string, isMethod bool, field func(*trial) *string) factor {
		return factor{name: name, values: values, isMethod: isMethod, set: func(t *trial, value string) {
			if value != wendsExplorer && value != wendsNodes && value != wendsChoice {
				*field(t) = value
			}
		}}
	}
	anyJob := []string{"", clean, explore, run.Navigate, run.Deliver}
	return []listedFactor{
		{list("strategy", e.Strategies, true, func(t *trial) *string { return &t.Strategy }), "strategies", []string{clean},
			append(names(cover.Strategies()), names(m.Strategies)...), true},
		{list("explorer", e.Explorers, true, func(t *trial) *string { return &t.Explorer }), "explorers", []string{explore, clean},
			[]string{wendsExplorer}, true},
		{list("planner", e.Planners, true, func(t *trial) *string { return &t.Planner }), "planners", anyJob,
			append([]string{wendsChoice, "grid", "hybrid"}, names(m.Planners)...), false},
		{list("controller", e.Controllers, true, func(t *trial) *string { return &t.Controller }), "controllers",
			[]string{run.Navigate, clean, explore, run.Deliver},
			append([]string{wendsChoice, "pure_pursuit", "mppi"}, names(m.Controllers)...), true},
		{list("order", e.Orders, true, func(t *trial) *string { return &t.Order }), "orders", []string{run.Deliver}, order.Methods, false},
		{list("node", e.Nodes, true, func(t *trial) *string { return &t.Node }), "nodes", anyJob,
			append([]string{wendsNodes}, names(m.Nodes)...), false},
		{list("body", e.Bodies, false, func(t *trial) *string { return &t.Body }), "bodies", anyJob, nil, false},
		{list("sensors", e.Sensors, false, func(t *trial) *string { return &t.Sensors }), "sensors", anyJob,
			[]string{sim.Ideal, sim.Realistic, sim.Harsh}, false},
	}
}

func names[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// factors returns the methods, then the robots, then the swept parameters.
func (e Experiment) factors(m Methods) (all []factor, err error) {
	for _, l := range e.lists(m) {
		l.values, err = l.checkedValues(e.Job)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.field, err)
		}
		if err := checkDistinct(l.field, l.values); err != nil {
			return nil, err
		}
		if len(l.values) > 0 {
			all = append(all, l.factor)
		}
	}
	if !slices.ContainsFunc(all, func(f factor) bool { return f.isMethod }) {
		usual := e.lists(m)[slices.IndexFunc(e.lists(m), func(l listedFactor) bool { return l.jobs[0] == e.Job })]
		all = slices.Insert(all, 0, factor{name: usual.name, values: []string{wendsChoice}, isMethod: true, set: usual.set})
	}
	if len(e.Robots) > 0 {
		fleets := e.fleets()
		if err := checkDistinct(fleets.name, fleets.values); err != nil {
			return nil, err
		}
		all = append(all, fleets)
	}
	for _, name := range names(e.Sweep) {
		f, err := e.swept(name)
		if err != nil {
			return nil, err
		}
		all = append(all, f)
	}
	return all, nil
}

// fleets is swept like a parameter, so that the figures have the number of robots along an axis.
func (e Experiment) fleets() factor {
	f := factor{name: "robots", isSwept: true, set: func(t *trial, value string) { t.Robots, _ = strconv.Atoi(value) }}
	for _, count := range e.Robots {
		f.values = append(f.values, strconv.Itoa(count))
	}
	return f
}

// checkedValues returns the values in the spelling in which they are known.
func (l listedFactor) checkedValues(job string) (values []string, err error) {
	if len(l.values) > 0 && !slices.Contains(l.jobs, job) {
		return nil, fmt.Errorf("the job %s has none; leave them out", job)
	}
	for _, value := range l.values {
		i := slices.IndexFunc(l.known, func(known string) bool { return strings.EqualFold(known, value) })
		isFile := l.known == nil || l.takesPython && python.Is(value)
		if i >= 0 {
			value = l.known[i]
		} else if !isFile {
			return nil, fmt.Errorf("there is no %.40q; %s", value, input.Suggest(value, slices.Compact(slices.Sorted(slices.Values(l.known)))))
		}
		values = append(values, value)
	}
	return values, nil
}

func (e Experiment) swept(name string) (factor, error) {
	f := factor{name: name, isSwept: true, set: func(t *trial, value string) {
		t.Parameters = append(slices.Clip(t.Parameters), name+":="+value)
	}}
	_, fixed := e.Parameters[name]
	switch {
	case fixed:
		return f, fmt.Errorf("sweep: %s is under parameters too; remove one", name)
	case len(e.Sweep[name]) == 0:
		return f, fmt.Errorf("sweep: %s has no values; list them in [ ]", name)
	case name == "sensors" || name == "robots":
		return f, fmt.Errorf("sweep: %s has a list of its own; write it outside sweep", name)
	}
	for _, value := range e.Sweep[name] {
		text, err := parameterText(value)
		if err != nil {
			return f, fmt.Errorf("sweep: %s: %w", name, err)
		}
		f.values = append(f.values, text)
	}
	return f, checkDistinct("sweep: "+name, f.values)
}

var plainWord = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

// parameterText returns a value as -p takes it. Text has quotes only if it would otherwise be read as something else.
func parameterText(value any) (string, error) {
	if word, ok := value.(string); ok && plainWord.MatchString(word) {
		return word, nil
	}
	text, err := json.Marshal(value)
	if err != nil || value == nil || text[0] == '{' {
		return "", fmt.Errorf("cannot use %v; give a number, text, true or false. Write a nested name with dots", value)
	}
	return string(text), nil
}

func checkDistinct(field string, values []string) error {
	seen := map[string]bool{}
	for _, value := range values {
		if seen[value] {
			return fmt.Errorf("%s: %s is there twice; remove one", field, value)
		}
		seen[value] = true
	}
	return nil
}

// cross returns every combination of the factors' values. The first factor changes fastest.
func cross(factors []factor) []condition {
	all := []condition{{}}
	for _, f := range factors {
		var longer []condition
		for _, value := range f.values {
			for _, c := range all {
				longer = append(longer, append(slices.Clip(c), value))
			}
		}
		all = longer
	}
	return all
}
