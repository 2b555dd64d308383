package mcap

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// MaxMessageSize is the size in bytes of the largest message that can be read. A larger one can only be skipped.
const MaxMessageSize = 64 << 20

const (
	maxTextSize = 1 << 20
	bufferSize  = 256 << 10
)

// After ErrCutShort and ErrDamaged, the messages before the fault have been handed over.
var (
	ErrNotMCAP  = errors.New("this is no MCAP file")
	ErrCutShort = errors.New("it is cut short")
	ErrDamaged  = errors.New("it is damaged")
)

// Visitor takes what a file holds, in the file's order.
type Visitor struct {
	// Channel says whether the messages of a channel are wanted. It may be called more than once for a topic.
	Channel func(*Channel) bool
	// Message must not keep the data. Its error ends the reading.
	Message  func(Message) error
	Metadata func(name string, table map[string]string)
}

// reader uses neither the index nor the summary, which a file that is cut short lacks. It holds one message at a time.
type reader struct {
	Visitor
	types  map[int]string   // by the schema's id
	wanted map[int]*Channel // by id
	data   []byte
	// stopped is the visitor's error.
	stopped error

	zstd     *zstd.Decoder
	lz4      *lz4.Reader
	unpacked *bufio.Reader
}

// NewZstdReader returns a decoder whose memory is bounded, whatever the stream claims.
func NewZstdReader(packed io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*MaxMessageSize), zstd.WithDecoderLowmem(true))
}

// Read streams a file to a visitor.
func Read(file io.Reader, v Visitor) (err error) {
	in := bufio.NewReaderSize(file, bufferSize)
	head, _ := in.Peek(len(magic)) // A file that is too short fails the comparison.
	if string(head) != magic[:len(head)] {
		return ErrNotMCAP
	}
	_, _ = in.Discard(len(head))
	r := reader{Visitor: v, types: map[int]string{}, wanted: map[int]*Channel{}}
	r.lz4, r.unpacked = lz4.NewReader(nil), bufio.NewReaderSize(nil, bufferSize)
	r.zstd, err = NewZstdReader(nil)
	if err != nil {
		return err
	}
	defer r.zstd.Close()
	err = r.readRecords(in, false)
	switch {
	case err == nil || r.stopped != nil:
		return r.stopped
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return ErrCutShort
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// readRecords reads up to the end of a chunk, or else of the file's data.
func (r *reader) readRecords(in *bufio.Reader, inChunk bool) error {
	for {
		opcode, err := in.ReadByte()
		if inChunk && errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		record := &cursor{in: in, left: 8}
		record.left = record.number(8)
		switch {
		case record.err != nil:
		case opcode == 0:
			// A power cut leaves zeros where the data should be.
			record.err = io.ErrUnexpectedEOF
		case !inChunk && (opcode == opDataEnd || opcode == opFooter):
			return nil
		case !inChunk && opcode == opChunk:
			r.readChunk(record)
		default:
			r.readRecord(opcode, record)
		}
		record.skip(record.left)
		if record.err != nil {
			return record.err
		}
	}
}

func (r *reader) readRecord(opcode byte, record *cursor) {
	switch opcode {
	case opSchema:
		id := int(record.number(2))
		r.types[id] = record.text()
	case opChannel:
		id := int(record.number(2))
		c := &Channel{Type: r.types[int(record.number(2))]}
		c.Topic = record.text()
		encoding := record.text()
		if record.err == nil && encoding == "cdr" && r.Channel(c) {
			r.wanted[id] = c
		}
	case opMessage:
		r.readMessage(record)
	case opMetadata:
		name := record.text()
		table := record.table()
		if record.err == nil {
			r.Metadata(name, table)
		}
	}
}

func (r *reader) readMessage(record *cursor) {
	m := Message{Channel: r.wanted[int(record.number(2))]}
	if m.Channel == nil {
		return
	}
	record.skip(4) // the sequence number
	m.Time = time.Duration(record.number(8))
	record.skip(8) // the time of publishing
	r.data = record.bytes(r.data, record.left, MaxMessageSize)
	if record.err == nil {
		m.Data = r.data
		r.stopped = r.Message(m)
		record.err = r.stopped
	}
}

// readChunk unpacks a chunk as it reads, so that its size does not matter.
func (r *reader) readChunk(record *cursor) {
	record.skip(3 * 8) // the times and the unpacked size
	checksum := uint32(record.number(4))
	compression := record.text()
	size := record.number(8)
	if !record.has(size) {
		return
	}
	packed := &io.LimitedReader{R: record.in, N: int64(size)}
	var records io.Reader = packed
	switch compression {
	case "":
	case "zstd":
		record.err = r.zstd.Reset(packed)
		records = r.zstd
	case "lz4":
		r.lz4.Reset(packed)
		records = r.lz4
	default:
		record.err = fmt.Errorf("a chunk has the unknown compression %.20q", compression)
	}
	if record.err != nil {
		return
	}
	sum := crc32.NewIEEE()
	r.unpacked.Reset(io.TeeReader(records, sum))
	record.err = r.readRecords(r.unpacked, true)
	record.left -= size - uint64(packed.N)
	if record.err == nil && packed.N == 0 && checksum != 0 && checksum != sum.Sum32() {
		record.err = errors.New("a chunk fails its checksum")
	}
}
