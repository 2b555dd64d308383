// Package runs works on stretches of equal cells in a mask. A floor plan consists of long ones, and the
// standard library passes over those with vector instructions.
package runs

import (
	"bytes"
	"encoding/binary"
	"iter"
	"unsafe"
)

// cell is a type of one byte.
type cell interface{ bool | int8 | uint8 }

func asBytes[T cell](cells []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)) //nolint:gosec // Both have one byte a cell.
}

// Find returns the index of the first cell at or after from that has a value, or the number of cells.
func Find(cells []bool, from int, value bool) int {
	wanted := byte(0)
	if value {
		wanted = 1
	}
	offset := bytes.IndexByte(asBytes(cells[from:]), wanted)
	if offset < 0 {
		return len(cells)
	}
	return from + offset
}

// Of yields each longest index range [from, to) of cells that have a value. The caller may change the range's cells.
func Of(cells []bool, value bool) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := Find(cells, 0, value); from < len(cells); {
			to := Find(cells, from, !value)
			if !yield(from, to) {
				return
			}
			from = Find(cells, to, value)
		}
	}
}

// Count returns the number of cells that have a value.
func Count[T cell](cells []T, value T) int { return bytes.Count(asBytes(cells), asBytes([]T{value})) }

// Fill gives all cells a value.
func Fill[T any](cells []T, value T) {
	const short = 16
	for i := range min(short, len(cells)) {
		cells[i] = value
	}
	for done := short; done < len(cells); done *= 2 {
		copy(cells[done:], cells[:done])
	}
}

// Between returns for each cell whether it is at least low and below high, as an unsigned number. It compares eight at a time.
// Neither limit may exceed 128.
func Between[T int8 | uint8](cells []T, low, high uint8) []bool {
	const eachByte, topBits = 0x0101010101010101, 0x8080808080808080
	between := make([]bool, len(cells))
	from, to := asBytes(cells), asBytes(between)
	whole := len(from) / 8 * 8
	for i := 0; i < whole; i += 8 {
		word := binary.LittleEndian.Uint64(from[i : i+8])
		// A byte keeps the top bit that it is lent unless a larger number is taken from it.
		lent := word | topBits
		atLeastLow, atLeastHigh := lent-eachByte*uint64(low), lent-eachByte*uint64(high)
		binary.LittleEndian.PutUint64(to[i:i+8], atLeastLow&^atLeastHigh&^word&topBits>>7)
	}
	for i := whole; i < len(from); i++ {
		between[i] = from[i] >= low && from[i] < high
	}
	return between
}
