//go:build mqtt

package homeassistant_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// This file restates the rules of homeassistant/components/mqtt in Home Assistant's source, for the fields that Wend may use.
// Home Assistant drops a field that it does not know. Here that is an error, since it would be a misspelling.

type rule func(value any) bool

type schema map[string]rule

func (s schema) check(fields map[string]any, required ...string) error {
	for _, name := range required {
		if _, given := fields[name]; !given {
			return fmt.Errorf("%s is missing", name)
		}
	}
	for name, value := range fields {
		if s[name] == nil || !s[name](value) {
			return fmt.Errorf("%s cannot be %v", name, value)
		}
	}
	return nil
}

func matching(pattern string) rule {
	return func(value any) bool {
		text, isText := value.(string)
		return isText && regexp.MustCompile(pattern).MatchString(text)
	}
}

func oneOf(words ...string) rule { return matching("^(" + strings.Join(words, "|") + ")$") }

func listOf(item rule) rule {
	return func(value any) bool {
		items, _ := value.([]any)
		return len(items) > 0 && !slices.ContainsFunc(items, func(v any) bool { return !item(v) })
	}
}

func object(s schema, required ...string) rule {
	return func(value any) bool {
		fields, isObject := value.(map[string]any)
		return isObject && s.check(fields, required...) == nil
	}
}

var (
	anyText        = matching(".")
	plainTopic     = matching(`^[^+#\pC]+$`)
	discoveryTopic = regexp.MustCompile(`^homeassistant/(\w+)/([\w-]+)/([\w-]+)/config$`)

	common = schema{
		"name":               func(value any) bool { return value == nil || anyText(value) },
		"unique_id":          anyText,
		"icon":               matching(":"),
		"availability_topic": plainTopic,
		"device":             object(schema{"identifiers": listOf(anyText), "name": anyText, "manufacturer": anyText}, "identifiers"),
		"origin":             object(schema{"name": anyText}, "name"),
	}

	components = map[string]struct {
		schema
		required []string
	}{
		"vacuum": {schema{
			"state_topic": plainTopic, "command_topic": plainTopic, "send_command_topic": plainTopic, "clean_segments_command_topic": plainTopic,
			"supported_features": listOf(oneOf("start", "pause", "stop", "return_home", "fan_speed", "status", "send_command", "locate")),
		}, nil},
		"sensor": {schema{
			"state_topic": plainTopic, "device_class": oneOf("battery"), "unit_of_measurement": anyText, "state_class": oneOf("measurement"),
		}, []string{"state_topic"}},
		"binary_sensor": {schema{"state_topic": plainTopic, "device_class": oneOf("problem")}, []string{"state_topic"}},
		"select": {
			schema{"state_topic": plainTopic, "command_topic": plainTopic, "options": listOf(anyText)}, []string{"command_topic", "options"},
		},
		"button": {schema{"command_topic": plainTopic, "payload_press": anyText}, []string{"command_topic"}},
		"image":  {schema{"image_topic": plainTopic, "content_type": matching("^image/")}, []string{"image_topic"}},
	}
)

func checkDiscovery(topic string, fields map[string]any) error {
	match := discoveryTopic.FindStringSubmatch(topic)
	if match == nil || components[match[1]].schema == nil {
		return fmt.Errorf("%s is no discovery topic", topic)
	}
	component := components[match[1]]
	all := maps.Clone(common)
	maps.Copy(all, component.schema)
	// An entity belongs to its device only if it has an id.
	return all.check(fields, append(component.required, "unique_id", "device")...)
}

func TestTheSchemasRefuse(t *testing.T) {
	const topic = "homeassistant/button/a/b/config"
	good := map[string]any{"unique_id": "a", "device": map[string]any{"identifiers": []any{"a"}}, "command_topic": "a/b"}
	check(t, checkDiscovery(topic, good))
	for name, value := range map[string]any{"command_topic": "a/#", "state_topic": "a", "icon": "broom", "device": map[string]any{}} {
		bad := maps.Clone(good)
		bad[name] = value
		if checkDiscovery(topic, bad) == nil {
			t.Errorf("%s may be %v", name, value)
		}
	}
	if checkDiscovery("homeassistant/button/a/küche/config", good) == nil {
		t.Error("a topic may have any letter")
	}
}
