package dashboard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

// layerPeriod is the least wall time between two versions of a large part.
const layerPeriod = time.Second

// board holds the latest value of each part of the state, and nothing older. A value is
// encoded once for all viewers, by the first who asks, so the node never waits for that.
type board struct {
	mutex sync.Mutex
	parts map[string]*part
}

type part struct {
	shown, next func() []byte
	shownAt     time.Time
	period      time.Duration
}

// set takes a value that nobody will change.
func (b *board) set(name string, value any) { b.setLazily(name, 0, func() any { return value }) }

func (b *board) setLazily(name string, period time.Duration, value func() any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.parts == nil {
		b.parts = map[string]*part{}
	}
	if b.parts[name] == nil {
		b.parts[name] = &part{period: period}
	}
	b.parts[name].next = sync.OnceValue(func() []byte {
		text, _ := json.Marshal(value()) // no type of a part can fail
		return text
	})
}

func (b *board) latest() map[string]func() []byte {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	latest := map[string]func() []byte{}
	for name, p := range b.parts {
		if p.next != nil && time.Since(p.shownAt) >= p.period {
			p.shown, p.next, p.shownAt = p.next, nil, time.Now()
		}
		latest[name] = p.shown
	}
	return latest
}

// reader follows a board.
type reader struct {
	*board
	without string // a part
	seen    map[string][]byte
}

func (b *board) follow(without string) *reader { return &reader{b, without, map[string][]byte{}} }

// news returns a JSON object of the parts that have changed since the last call.
func (r *reader) news() (text []byte, some bool) {
	text = []byte("{")
	for name, encode := range r.latest() {
		if name == r.without {
			continue
		}
		if value := encode(); !bytes.Equal(value, r.seen[name]) {
			r.seen[name], text = value, fmt.Appendf(text, "%q:%s,", name, value)
		}
	}
	return append(bytes.TrimSuffix(text, []byte(",")), '}'), len(text) > 1
}
