// Package mcap reads and writes MCAP, the container in which rosbag2 keeps messages. The specification is at mcap.dev/spec.
package mcap

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"
)

// A file begins and ends with the magic. Between them are records: an opcode, a length of eight bytes, and the fields.
const (
	magic      = "\x89MCAP0\r\n"
	prefixSize = 9
)

const (
	opHeader        = 0x01
	opFooter        = 0x02
	opSchema        = 0x03
	opChannel       = 0x04
	opMessage       = 0x05
	opChunk         = 0x06
	opMessageIndex  = 0x07
	opChunkIndex    = 0x08
	opStatistics    = 0x0B
	opMetadata      = 0x0C
	opMetadataIndex = 0x0D
	opSummaryOffset = 0x0E
	opDataEnd       = 0x0F
)

// Channel is a topic.
type Channel struct {
	Topic, Type string
	// Definition and Metadata are only written.
	Definition string
	Metadata   map[string]string
}

// Message is a serialized message, and the time at which it was recorded.
type Message struct {
	Channel *Channel
	Time    time.Duration
	Data    []byte
}

// fields is the content of a record. Its methods append to it.
type fields []byte

func (f fields) uint16(v int) fields { return binary.LittleEndian.AppendUint16(f, uint16(v)) }

func (f fields) uint32(v uint32) fields { return binary.LittleEndian.AppendUint32(f, v) }

func (f fields) uint64(v int64) fields { return binary.LittleEndian.AppendUint64(f, uint64(v)) }

func (f fields) time(t time.Duration) fields { return f.uint64(int64(t)) }

func (f fields) bytes(data []byte) fields { return append(f.uint32(uint32(len(data))), data...) }

func (f fields) text(s string) fields { return f.bytes([]byte(s)) }

func (f fields) table(m map[string]string) fields {
	var entries fields
	for _, key := range slices.Sorted(maps.Keys(m)) {
		entries = entries.text(key).text(m[key])
	}
	return f.bytes(entries)
}

func (f fields) record(opcode byte, content fields) fields {
	return append(append(f, opcode).uint64(int64(len(content))), content...)
}
