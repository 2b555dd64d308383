package sim

import (
	"bytes"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/klauspost/compress/snappy"
)

// traceChunk is in samples.
const traceChunk = 4096

// trace holds a robot's samples. Those of a day would be the largest thing in memory, so all but the latest are compressed.
type trace struct {
	unpacked []State // the oldest, which [trace.all] has returned
	packed   [][]byte
	latest   []State
}

func (t *trace) add(s State) {
	t.latest = append(t.latest, s)
	if len(t.latest) == traceChunk {
		var encoded bytes.Buffer
		_ = gob.NewEncoder(&encoded).Encode(t.latest) // Numbers go into a buffer without fail.
		t.packed = append(t.packed, bytes.Clone(snappy.Encode(nil, encoded.Bytes())))
		t.latest = t.latest[:0]
	}
}

func (t *trace) all() []State {
	if t == nil {
		return nil
	}
	t.unpacked = slices.Grow(t.unpacked, len(t.packed)*traceChunk+len(t.latest))
	for _, packed := range t.packed {
		var chunk []State
		encoded, err := snappy.Decode(nil, packed)
		err = errors.Join(err, gob.NewDecoder(bytes.NewReader(encoded)).Decode(&chunk))
		if err != nil {
			panic(err) // Only [trace.add] writes these bytes.
		}
		t.unpacked = append(t.unpacked, chunk...)
	}
	t.unpacked = append(t.unpacked, t.latest...)
	t.packed, t.latest = nil, t.latest[:0]
	return t.unpacked
}
