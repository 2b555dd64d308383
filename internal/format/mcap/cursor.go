package mcap

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// cursor reads the fields of one record. After an error its methods return zeros.
type cursor struct {
	in   *bufio.Reader
	left uint64
	err  error
}

func (c *cursor) has(size uint64) bool {
	if c.err == nil && (size > c.left || int64(size) < 0) {
		c.err = errors.New("a record is shorter than its fields")
	}
	return c.err == nil
}

func (c *cursor) skip(size uint64) {
	if c.has(size) {
		_, c.err = c.in.Discard(int(size))
		c.left -= size
	}
}

// bytes reads into a buffer, which it may grow up to a limit.
func (c *cursor) bytes(buffer []byte, size, limit uint64) []byte {
	if c.has(size) && size > limit {
		c.err = fmt.Errorf("a record claims %d MB, and the limit is %d", size>>20, limit>>20)
	}
	if c.err != nil {
		return buffer[:0]
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, c.err = io.ReadFull(c.in, buffer)
	c.left -= size
	return buffer
}

func (c *cursor) number(size uint64) uint64 {
	var padded [8]byte
	if c.has(size) {
		digits, _ := c.in.Peek(int(size)) // Skipping reports the error.
		copy(padded[:], digits)
		c.skip(size)
	}
	if c.err != nil {
		return 0
	}
	return binary.LittleEndian.Uint64(padded[:])
}

func (c *cursor) text() string { return string(c.bytes(nil, c.number(4), maxTextSize)) }

// table returns nil for one that is too large to keep, as rosbag2's own is for a bag of very many topics.
func (c *cursor) table() map[string]string {
	size := c.number(4)
	if !c.has(size) || size > maxTextSize {
		return nil
	}
	table := map[string]string{}
	for end := c.left - size; c.left > end && c.err == nil; {
		key := c.text()
		table[key] = c.text()
	}
	return table
}
