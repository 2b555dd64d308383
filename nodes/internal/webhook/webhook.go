// Package webhook posts events to an HTTP server, in order and at least once. The caller stores them until they are through.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

const (
	timeout = 5 * time.Second
	// The wait after a failure doubles from firstWait to longestWait.
	firstWait   = time.Second
	longestWait = time.Minute
	// An event that the server calls malformed is given up after maxRefusals, so that it does not hold up the rest.
	maxRefusals = 5
	pollPeriod  = 200 * time.Millisecond
)

// Params say where events go.
type Params struct {
	URL        string `param:"webhook" doc:"http or https address to which each change of an order is posted"`
	SecretFile string `param:"webhook_secret_file" doc:"file with the key by which those posts are signed"`
}

// Outbox holds the events that are still to be posted.
type Outbox interface {
	// Oldest returns its id and its JSON, which is nil if there is no event.
	Oldest() (id int, body []byte)
	Remove(id int) error
}

type sender struct {
	Params
	node    *ros.Node
	secret  []byte
	failure string
}

// Start posts the events of an outbox for as long as the node runs. It does nothing without a URL.
func Start(n *ros.Node, p Params, outbox Outbox) error {
	if p.URL == "" {
		return nil
	}
	address, err := url.Parse(p.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return errors.New("webhook: give an address such as https://pms.example/robot")
	}
	s := &sender{Params: p, node: n}
	if p.SecretFile != "" {
		secret, err := input.Read(input.ExpandHome(p.SecretFile), 1)
		if err != nil {
			return fmt.Errorf("webhook_secret_file: %w", err)
		}
		s.secret = bytes.TrimSpace(bytes.TrimPrefix(secret, []byte("\ufeff")))
		if len(s.secret) == 0 {
			return fmt.Errorf("webhook_secret_file: %s is empty; put the key in it", p.SecretFile)
		}
	}
	faults.Warn(n, func() map[string]string { return map[string]string{"webhook": s.failure} })
	n.Spawn(func(t *ros.Task) { s.run(t, outbox) })
	return nil
}

func (s *sender) run(t *ros.Task, outbox Outbox) {
	for t.Err() == nil {
		id, body := outbox.Oldest()
		if body == nil {
			_ = t.Sleep(pollPeriod) // The loop's condition checks for a cancellation.
			continue
		}
		if s.deliver(t, body) && outbox.Remove(id) != nil {
			_ = t.Sleep(longestWait) // The event goes again, but a full disk must not flood the server.
		}
	}
}

// deliver tries until the event is through or given up. It returns false if the task is canceled first.
func (s *sender) deliver(t *ros.Task, body []byte) bool {
	refusals := 0
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		var status int
		var err error
		if t.Compute(func() { status, err = s.post(body) }) != nil {
			return false
		}
		if err == nil {
			s.failure = ""
			return true
		}
		s.failure = "the webhook fails, and its events wait: " + err.Error()
		if status == http.StatusBadRequest || status == http.StatusConflict || status == http.StatusUnprocessableEntity {
			refusals++
		}
		if refusals == maxRefusals {
			s.node.Log().Error("the webhook refuses an event, which is left out: "+err.Error(), "event", string(body))
			s.failure = ""
			return true
		}
		if t.Sleep(wait) != nil {
			return false
		}
	}
}

// post runs in the background. Its errors leave out the URL, which may hold a token.
func (s *sender) post(body []byte) (status int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, bytes.NewReader(body))
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.secret != nil {
		signature := hmac.New(sha256.New, s.secret)
		signature.Write(body)
		request.Header.Set("Wend-Signature", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	}
	// A redirect would turn the post into a get, and lose the event.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	_ = response.Body.Close() // Only the status counts.
	if response.StatusCode/100 != 2 {
		return response.StatusCode, fmt.Errorf("the server answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response.StatusCode, nil
}
