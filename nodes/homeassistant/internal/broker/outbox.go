package broker

import (
	"bytes"
	"slices"
	"sync"
)

// outbox holds what the broker should retain. It keeps only the latest payload of each topic, so it does not grow while
// the broker is slow or away.
type outbox struct {
	mutex   sync.Mutex
	entries []entry       // in the order in which their topics first came
	changed chan struct{} // has room for one signal
}

type entry struct {
	topic   string
	payload []byte
	due     bool
}

// Retain has the broker keep a payload for a topic, now and after every reconnection. An empty payload removes the topic.
// It never waits for the broker.
func (o *outbox) Retain(topic string, payload []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	i := slices.IndexFunc(o.entries, func(e entry) bool { return e.topic == topic })
	switch {
	case i < 0:
		o.entries = append(o.entries, entry{topic, payload, true})
	case !bytes.Equal(o.entries[i].payload, payload):
		o.entries[i] = entry{topic, payload, true}
	default:
		return
	}
	o.signal()
}

// Resend publishes all that is retained once more.
func (o *outbox) Resend() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i := range o.entries {
		o.entries[i].due = true
	}
	o.signal()
}

func (o *outbox) signal() {
	select {
	case o.changed <- struct{}{}:
	default:
	}
}

// takeDue returns the entries that are to be published, and counts them as sent.
func (o *outbox) takeDue() (due []entry) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for i, e := range o.entries {
		if e.due {
			due = append(due, e)
			o.entries[i].due = false
		}
	}
	return due
}
