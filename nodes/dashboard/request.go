package dashboard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/coder/websocket"

	"github.com/wend-robotics/wend/ros"
)

// httpError is an error with an HTTP status. Any other error gives 400 Bad Request.
type httpError struct {
	status  int
	message string
}

func (e httpError) Error() string { return e.message }

var errNoAnswer = httpError{http.StatusGatewayTimeout, "the robot does not answer; try again"}

func writeError(w http.ResponseWriter, err error) {
	r, _ := errors.AsType[httpError](err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(r.status, http.StatusBadRequest))
	_ = json.NewEncoder(w).Encode(object{"error": err.Error()}) // An error means that the client has disconnected.
}

func send(w http.ResponseWriter, contentType string, body []byte) error {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // An error means that the client has disconnected.
	return nil
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) (body []byte, err error) {
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	_, truncated := errors.AsType[*http.MaxBytesError](err)
	if truncated || r.ContentLength > limit {
		return nil, httpError{http.StatusRequestEntityTooLarge, fmt.Sprintf("that is over the limit of %d KiB; send less", limit>>10)}
	}
	return body, err
}

func readJSON[Body any](w http.ResponseWriter, r *http.Request, limit int64) (body Body, err error) {
	text, err := readBody(w, r, limit)
	if err != nil || len(text) == 0 {
		return body, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return body, fmt.Errorf("the body is not as /api/openapi.yaml has it: %w", err)
	}
	return body, nil
}

// jsonHandler returns a handler that decodes the JSON body and calls act in a task of the node.
func jsonHandler[Body any](d *Dashboard, act func(*ros.Task, *http.Request, Body) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, err := readJSON[Body](w, r, bodyLimit)
		if err != nil {
			return err
		}
		return d.respondFromTask(w, r, func(t *ros.Task) error { return act(t, r, body) })
	}
}

// respondFromTask calls act in a task of the node, and responds with 204 No Content if it succeeds.
func (d *Dashboard) respondFromTask(w http.ResponseWriter, r *http.Request, act func(*ros.Task) error) error {
	return respondEmpty(w, d.inTask(r.Context(), act))
}

// respondEmpty responds with 204 No Content, unless there is an error to return.
func respondEmpty(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// inTask calls act in a task of the node, and waits for its result for at most requestTimeout.
func (d *Dashboard) inTask(ctx context.Context, act func(*ros.Task) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	done := make(chan error, 1)
	d.node.Post(func() { d.node.Spawn(func(t *ros.Task) { done <- act(t) }) })
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errNoAnswer
	}
}

// fetch calls get in a task of the node. The value that get returns must never be modified afterwards.
func fetch[T any](ctx context.Context, d *Dashboard, get func() T) (value T, err error) {
	values := make(chan T, 1)
	err = d.inTask(ctx, func(*ros.Task) error {
		values <- get()
		return nil
	})
	if err == nil {
		value = <-values
	}
	return value, err
}

func websocketHandler(serve func(context.Context, *websocket.Conn, *http.Request)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return nil // Accept has already written the response.
		}
		serve(r.Context(), conn, r)
		_ = conn.CloseNow() // The connection may already be closed.
		return nil
	}
}
