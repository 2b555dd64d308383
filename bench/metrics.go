package bench

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// metric is the name of a number in report.json.
type metric string

const wallTime metric = "wall_time_s"

var (
	defaultMetrics = map[string][]metric{
		clean:        {"own_coverage", "coverage", "sim_time_s", "distance_m", "energy_wh", "contacts"},
		explore:      {"mapped", "sim_time_s", "distance_m", "pose_error_m", "contacts"},
		run.Navigate: {"travel_time_s", "tracking_error_m", "least_clearance_m", "jerk_mps3", "contacts"},
		run.Deliver:  {"delivered", "sim_time_s", "distance_m", "energy_wh", "lift_rides", "people_hit"},
	}

	// A run without a report has achieved nothing. Leaving it out would reward a method for crashing on hard worlds.
	achievements = []metric{
		"own_coverage", "coverage", "coverage_tight", "mapped", "mopped", "dust_removed", "film_removed",
		"arrived", "delivered", "docked", "home",
	}
	// A cost counts only if the run has finished. Otherwise failing early would look fast.
	costs = []metric{
		"sim_time_s", "travel_time_s", "docked_time_s", wallTime, "distance_m", "energy_wh", "path_ratio", "repeated_m2",
		"water_ml", "mean_speed_mps", "lift_rides", "recharges", "mean_waiting_s", "p95_waiting_s", "max_waiting_s",
	}

	notMeasured = []string{"version", "seed", "start", "goal", "within_m", "navigator_error_code", "orders", "robots"}

	units = map[string]string{
		"s": "s", "m": "m", "m2": "m²", "wh": "Wh", "ml": "mL", "rad": "rad", "mps": "m/s", "mps2": "m/s²", "mps3": "m/s³", "radps2": "rad/s²",
	}
)

// of returns what a run counts as in a mean. It returns false if the run is left out.
func (m metric) of(r Result) (float64, bool) {
	value, measured := r.Metrics[string(m)]
	switch {
	case slices.Contains(achievements, m):
		return value, true
	case slices.Contains(costs, m):
		return value, measured && (r.Done() || r.Outcome == wend_msgs.RunMissionResultIncomplete)
	}
	return value, measured
}

// heading returns the name in words, with its unit.
func (m metric) heading() string {
	words := strings.Split(strings.TrimPrefix(string(m), "sim_"), "_")
	last := len(words) - 1
	if unit := units[words[last]]; unit != "" {
		words[last] = "(" + unit + ")"
	}
	return strings.Join(words, " ")
}

// measure returns the metrics of a report, in its order. A list counts its entries. One that the report lacks is NaN.
func measure(report run.Report) (metrics []metric, values []float64) {
	whole := reflect.ValueOf(report)
	for _, field := range reflect.VisibleFields(whole.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		v, absent := whole.FieldByIndexErr(field.Index)
		if name == "" || absent != nil || slices.Contains(notMeasured, name) {
			continue
		}
		value := math.NaN()
		v = reflect.Indirect(v)
		switch v.Kind() {
		case reflect.String:
			continue
		case reflect.Float64:
			value = v.Float()
		case reflect.Int:
			value = float64(v.Int())
		case reflect.Slice:
			value = float64(v.Len())
		case reflect.Bool:
			value = map[bool]float64{true: 1}[v.Bool()]
		}
		metrics, values = append(metrics, metric(name)), append(values, value)
	}
	return metrics, values
}

// allMetrics lists those that a job's report has.
func allMetrics(job string) []metric {
	metrics, _ := measure(map[string]run.Report{
		clean:        {Mapping: &run.Mapping{}, Cleaning: &run.Cleaning{}},
		explore:      {Mapping: &run.Mapping{}},
		run.Navigate: {Trip: &run.Trip{}},
		run.Deliver:  {Delivery: &run.Delivery{}},
	}[job])
	return metrics
}

func chooseMetrics(e Experiment) (chosen []metric, err error) {
	if len(e.Metrics) == 0 {
		chosen = defaultMetrics[e.Job]
		if len(e.Days)+len(e.Robots) > 0 {
			return []metric{"mean_waiting_s", "p95_waiting_s", "delivered", "late", "distance_m", "robot_contacts"}, nil
		}
		switch e.Mode {
		case wend_msgs.CleaningOrderMop:
			return append([]metric{"mopped"}, chosen[2:]...), nil
		case wend_msgs.CleaningOrderBoth:
			return slices.Insert(slices.Clone(chosen), 2, "mopped"), nil
		}
		return chosen, nil
	}
	var known []string
	for _, m := range allMetrics(e.Job) {
		known = append(known, string(m))
	}
	for _, name := range e.Metrics {
		name = strings.ToLower(name)
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("metrics: the job %s has no %.40q; %s", e.Job, name, input.Suggest(name, known))
		}
		chosen = append(chosen, metric(name))
	}
	return chosen, checkDistinct("metrics", e.Metrics)
}
