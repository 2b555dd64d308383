package web

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	home = "testdata/home.yaml"
	// timeout is only reached by a test that fails.
	timeout = time.Minute
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(40 * time.Millisecond) {
		if time.Since(began) > timeout {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

// client speaks the API.
type client struct {
	t       testing.TB
	address string
}

// send takes headers as names and values.
func (c client) send(method, path, body string, headers ...string) (*http.Response, string, error) {
	r, err := http.NewRequestWithContext(c.t.Context(), method, "http://"+c.address+path, strings.NewReader(body))
	must(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return nil, "", err
	}
	text, err := io.ReadAll(response.Body)
	must(c.t, response.Body.Close())
	return response, string(text), err
}

func (c client) expect(status int, method, path, body string, headers ...string) string {
	c.t.Helper()
	response, text, err := c.send(method, path, body, headers...)
	must(c.t, err)
	if response.StatusCode != status {
		c.t.Fatalf("%s %s %.80s %q: got %d %.200s", method, path, body, headers, response.StatusCode, text)
	}
	return text
}

type state struct {
	Features []string
	Settings map[string]any
	Robot    *struct {
		At  [2]float64
		Yaw float64
	}
	Scan    [][2]float64
	Map     *struct{ Width int }
	Mission struct {
		State, Job, Outcome string
		Cleaned, Mapped     float64
		Order               struct {
			Strategy, Mode string
			Rooms          []string
			Zone, Spots    [][2]float64
		}
	}
	Rooms struct {
		List []struct {
			Name   string
			Middle [2]float64
		}
	}
	Zones     []struct{ Kind string }
	Hazards   []struct{ Kind string }
	Notices   []struct{ Text string }
	Schedules []struct {
		Enabled bool
		Next    time.Time
	}
	History  []struct{ Outcome string }
	Modules  struct{ Vacuum, Mop bool }
	Driven   bool
	Stopped  bool `json:"emergency_stop"`
	Delivery struct {
		State, Floor string
		Distance     float64
		Orders       []struct{ Room, State string }
	}
	Commission commissioning
	Maps       []struct {
		Map struct {
			Origin     [2]float64
			Resolution float64
		}
	} `json:"commission_maps"`
}

// stateSchema is that of the OpenAPI file, but takes no field that the file lacks.
var stateSchema = sync.OnceValues(func() (*openapi3.Schema, error) {
	spec, err := openapi3.NewLoader().LoadFromFile("../../nodes/dashboard/openapi.yaml")
	if err != nil {
		return nil, err
	}
	var tighten func(*openapi3.SchemaRef)
	tighten = func(s *openapi3.SchemaRef) {
		if s == nil {
			return
		}
		tighten(s.Value.Items)
		for _, field := range s.Value.Properties {
			s.Value.AdditionalProperties.Has = new(false)
			tighten(field)
		}
	}
	tighten(spec.Components.Schemas["State"])
	return spec.Components.Schemas["State"].Value, nil
})

// await returns the first state that a condition holds for, and checks it against the OpenAPI file.
func (c client) await(what string, holds func(state) bool) (s state) {
	c.t.Helper()
	var text string
	reached := false
	defer func() {
		if !reached {
			c.t.Logf("robot %v, mission %+v, delivery %+v", s.Robot, s.Mission, s.Delivery)
		}
	}()
	eventually(c.t, what, func() bool {
		var err error
		s = state{}
		_, text, err = c.send("GET", "/api/state", "")
		return err == nil && json.Unmarshal([]byte(text), &s) == nil && holds(s)
	})
	reached = true
	var parts any
	schema, err := stateSchema()
	must(c.t, err)
	must(c.t, json.Unmarshal([]byte(text), &parts))
	if err := schema.VisitJSON(parts); err != nil {
		c.t.Errorf("%.400s", err)
	}
	return s
}
