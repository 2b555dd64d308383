package run_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// bistro is the inn's ground floor alone.
const bistro = `version: 1
floors:
- {name: 1, plan: %s, dock: [0.45, 1.6, 3.1416],
   rooms: [{name: kitchen, at: [2, 2.3, 1.57]}, {name: a, at: [3.5, 0.7, -1.57]}, {name: b, at: [5, 2.3, 1.57]}]}
absent: [%s]
`

func startInBistro(t *testing.T, absent, parameters string) *courier {
	t.Helper()
	c := startCourier(t, fmt.Sprintf(bistro, write(t, "floor.yaml", innPlan), absent), parameters, 1)
	c.awaitState("idle")
	return c
}

func (c *courier) place(request wend_msgs.PlaceOrderRequest) *wend_msgs.PlaceOrderResponse {
	return askCourier(c, ros.NewClient(c.Operator, "delivery/place", wend_msgs.PlaceOrder), &request)
}

// tell calls a service with the first order's id, and returns why it refuses.
func (c *courier) tell(service string) string {
	return askCourier(c, ros.NewClient(c.Operator, "delivery/"+service, wend_msgs.CloseOrder), &wend_msgs.CloseOrderRequest{ID: "1"}).Message
}

func (c *courier) awaitOrder(id, state string) {
	c.t.Helper()
	c.await("order "+id+" to be "+state, 5*time.Minute, func() bool { return c.listed(id).State == state })
}

func TestADayIsLoadedWithinTheCompartments(t *testing.T) {
	t.Parallel()
	c := startInBistro(t, "", "compartments: 3")
	const day = "time,from,to,size,priority,pin\n0,kitchen,a,2\n0,kitchen,a,2\n0,kitchen,b,2,urgent,0042\n0,,a\n200,b,kitchen,3\n"
	orders, _, err := run.ReadDay(write(t, "day.csv", day), c.Stack)
	if err != nil {
		t.Fatal(err)
	}
	c.Place(c.Operator, orders)
	r := c.Execute(t.Context(), run.Deliver, nil)
	c.expect(r, "done", "a a a b kitchen", "")
	first, urgent, last := r.Orders[0], r.Orders[2], r.Orders[4]
	if r.Overfilled+r.DeliveredTwice > 0 || urgent.Waited >= first.Waited || last.Loaded < 200 || last.Waited <= 0 || r.MaxWait < r.MeanWait {
		t.Errorf("%+v", *r.Delivery)
	}
}

func TestBadOrdersAreRefused(t *testing.T) {
	t.Parallel()
	c := startInBistro(t, "", "")
	for want, request := range map[string]wend_msgs.PlaceOrderRequest{
		`no room "cellar"`:    {Room: "a", PickUp: "cellar"},
		"name two places":     {Room: "a", PickUp: " A"},
		"has 4 compartments":  {Room: "a", PickUp: "b", Size: 5},
		"needs a compartment": {Room: "a", Pin: "1234"},
		"4 to 12 digits":      {Room: "a", PickUp: "b", Pin: "12"},
		"from -10 to 10":      {Room: "a", Priority: 11},
		"seconds from now":    {Room: "a", DeadlineS: 1.8e9},
	} {
		if answer := c.place(request); answer.Success || !strings.Contains(answer.Message, want) {
			t.Errorf("%+v: got %+v, want %s", request, answer, want)
		}
	}
}

func TestAPINOutlastsARestartAndAllowsFiveAttempts(t *testing.T) {
	t.Parallel()
	c := startInBistro(t, "", "")
	collect := func(id, pin string) string {
		client := ros.NewClient(c.Operator, "delivery/collect", wend_msgs.CollectOrder)
		return askCourier(c, client, &wend_msgs.CollectOrderRequest{ID: id, Pin: pin}).Message
	}
	expectRefusal := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	c.place(wend_msgs.PlaceOrderRequest{ID: "1", Room: "a", PickUp: "kitchen", Pin: "0042"})
	c.place(wend_msgs.PlaceOrderRequest{ID: "2", Room: "b", PickUp: "kitchen", Pin: "7777"})
	expectRefusal(c.tell("load"), "is not waiting at kitchen")
	expectRefusal(c.tell("confirm"), "has not been loaded")
	c.awaitOrder("1", "at_door")

	expectRefusal(c.tell("confirm"), "needs its PIN")
	for range 3 {
		expectRefusal(collect("1", "42"), "the PIN is wrong")
	}
	c.restart(time.Second)
	c.Graph.Run(2 * time.Second)
	c.awaitOrder("1", "at_door")
	expectRefusal(collect("1", "7777"), "attempts left: 1")
	expectRefusal(collect("1", "7777"), "goes back to kitchen")
	expectRefusal(collect("1", "0042"), "is not waiting at the door")
	c.awaitOrder("2", "at_door")
	if refusal := collect("2", " 7777 "); refusal != "" {
		t.Error(refusal)
	}
	c.await("the end", 3*time.Minute, func() bool { return c.status.Outcome != "" })
	if c.listed("1").State != "returned" || c.listed("2").State != "delivered" || c.status.Outcome != "incomplete" {
		t.Errorf("%+v", c.status)
	}
}

func TestAnOrderThatNobodyTakesOutKeepsItsCompartment(t *testing.T) {
	t.Parallel()
	c := startInBistro(t, "kitchen", "compartments: 1, load_timeout: 10")
	c.place(wend_msgs.PlaceOrderRequest{ID: "1", Room: "b", PickUp: "kitchen"})
	c.awaitOrder("1", "loading")
	c.tell("load")
	c.cancel("1")
	c.awaitOrder("1", "failed")
	c.place(wend_msgs.PlaceOrderRequest{ID: "2", Room: "b", PickUp: "a"})
	c.awaitOrder("2", "failed")
	if !strings.Contains(c.listed("1").Message, "left in compartment 1") || !strings.Contains(c.listed("2").Message, "only 0 can be used") {
		t.Errorf("%+v", c.status)
	}
	c.tell("unload")
	c.place(wend_msgs.PlaceOrderRequest{ID: "3", Room: "b", PickUp: "a"})
	c.awaitOrder("3", "delivered")
}

func TestTheWebhookGetsEachChangeInOrderThroughAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	var states []string
	down := true
	// In lockstep the graph stands still during a post, so nothing here races.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signature := hmac.New(sha256.New, []byte("open sesame"))
		signature.Write(body)
		var e struct {
			Sequence  int
			ID, State string
		}
		err := json.Unmarshal(body, &e)
		switch {
		case err != nil, r.Header.Get("Wend-Signature") != fmt.Sprintf("sha256=%x", signature.Sum(nil)),
			strings.Contains(string(body), "90210"):
			t.Errorf("got %s, %v", body, r.Header)
		case down:
			w.WriteHeader(http.StatusServiceUnavailable)
		case e.Sequence == len(states)+1:
			states = append(states, e.State)
		}
	}))
	t.Cleanup(server.Close)
	secret := write(t, "secret", "open sesame\r\n")
	c := startInBistro(t, "b", fmt.Sprintf("webhook: %q, webhook_secret_file: %q, pick_up_timeout: 5", server.URL, secret))
	c.place(wend_msgs.PlaceOrderRequest{ID: "1", Room: "b", PickUp: "kitchen", Pin: "90210"})
	c.awaitOrder("1", "returned")
	c.restart(time.Second)
	down = false
	c.Graph.Run(10 * time.Second)
	want := []string{"queued", "fetching", "loading", "on_board", "under_way", "at_door", "returning", "unloading", "returned"}
	if !slices.Equal(states, want) {
		t.Errorf("got %v", states)
	}
}
