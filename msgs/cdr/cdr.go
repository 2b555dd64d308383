// Package cdr serializes ROS 2 messages as DDS does: plain CDR (Common Data Representation) after an
// encapsulation header of four bytes.
//
// A type lists its fields once, in its CDR method, which serves both directions. To pass a field is to
// write it when encoding, and to read it when decoding.
package cdr

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// ErrMalformed is wrapped by every error of this package.
var ErrMalformed = errors.New("malformed message")

const headerSize = 4

// hostOrder is the header's second byte for this machine: 1 if it is little-endian.
var hostOrder = binary.NativeEndian.AppendUint16(nil, 1)[0]

// Value is a pointer to a message.
type Value interface {
	// CDR passes each field to the stream, in order.
	CDR(*Stream)
}

// Stream reads or writes one message. After an error it does nothing.
type Stream struct {
	Layout Layout
	// Unsupported is set by a message that has read a request which its Go type cannot hold, and which must
	// not be ignored. It says what that was.
	Unsupported string

	data    []byte
	at      int // when reading
	reading bool
	swap    bool
	err     error
}

// Marshal encodes v, and leaves it unchanged. It fails only if a field is over its bound.
func Marshal(v Value, layout Layout) ([]byte, error) {
	s := Stream{Layout: layout, data: append(make([]byte, 0, 256), 0, hostOrder, 0, 0)}
	v.CDR(&s)
	return s.data, s.err
}

// Unmarshal decodes data of either byte order into v, and ignores trailing
// bytes. It allocates no more than a small multiple of the data's length.
func Unmarshal(data []byte, v Value, layout Layout) error {
	if len(data) < headerSize || data[0] != 0 || data[1] > 1 {
		return fmt.Errorf("%w: not plain CDR", ErrMalformed)
	}
	s := Stream{Layout: layout, data: data, at: headerSize, reading: true, swap: data[1] != hostOrder}
	v.CDR(&s)
	return s.err
}

// Reading reports whether the stream decodes. A message must not change itself otherwise.
func (s *Stream) Reading() bool { return s.reading }

func (s *Stream) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
}

// padding returns the bytes from an offset to the next aligned one. Alignment is a power of two,
// and counts from the end of the header.
func padding(offset, alignment int) int { return -(offset - headerSize) & (alignment - 1) }

// take returns the next n bytes after aligning, or nil if there are too few.
func (s *Stream) take(n, alignment int) []byte {
	start := s.at + padding(s.at, alignment)
	if n > len(s.data)-start {
		s.fail("cut short at byte %d", len(s.data))
	}
	if s.err != nil {
		return nil
	}
	s.at = start + n
	return s.data[start:s.at]
}

// pass reads into or writes out the memory of numbers that have a given size.
func (s *Stream) pass(memory []byte, size int) {
	if len(memory) == 0 {
		return // An empty sequence is not aligned.
	}
	if !s.reading {
		var zeros [8]byte
		s.data = append(s.data, zeros[:padding(len(s.data), size)]...)
		s.data = append(s.data, memory...)
		return
	}
	copy(memory, s.take(len(memory), size))
	if s.swap && size > 1 {
		for number := range slices.Chunk(memory, size) {
			slices.Reverse(number)
		}
	}
}

// count passes the length of a sequence whose items take at least minSize bytes
// each. A length that the data cannot hold is refused before anything is allocated.
func (s *Stream) count(length, minSize, bound int) int {
	n := uint32(length)
	Number(s, &n)
	if s.reading && uint64(n)*uint64(minSize) > uint64(len(s.data)-s.at) {
		s.fail("%d items cannot fit in %d bytes", n, len(s.data)-s.at)
	} else if bound > 0 && int(n) > bound {
		s.fail("%d items are over the bound of %d", n, bound)
	}
	if s.err != nil {
		return 0
	}
	return int(n)
}
