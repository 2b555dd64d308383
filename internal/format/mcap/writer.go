package mcap

import (
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"
)

// A chunk is written once it has this many bytes, or spans this long. A writer that is killed loses no more.
const (
	chunkSize     = 4 << 20
	chunkDuration = 5 * time.Second
)

// Writer writes an indexed file of ROS 2's profile, in chunks that are compressed with Zstandard.
// After an error it writes nothing more.
type Writer struct {
	out        io.Writer
	offset     int64
	err        error
	compressor *zstd.Encoder

	schemaIDs map[string]int
	channels  []*writtenChannel // the index is the id
	byChannel map[*Channel]*writtenChannel

	chunk                fields
	chunkStart, chunkEnd time.Duration

	// The summary repeats these records at the end of the file.
	summary          map[byte]fields
	messages         int64
	chunks, metadata uint32
	start, end       time.Duration
}

type writtenChannel struct {
	id       int
	messages int64
	index    fields // of its messages in the open chunk
}

// NewWriter begins a file.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out, schemaIDs: map[string]int{}, byChannel: map[*Channel]*writtenChannel{}, summary: map[byte]fields{}}
	w.compressor, w.err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	w.write(fields(magic).record(opHeader, fields{}.text("ros2").text("wend")))
	return w
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.offset += int64(len(data))
	}
}

func (w *Writer) summarize(opcode byte, content fields) {
	w.summary[opcode] = w.summary[opcode].record(opcode, content)
}

// WriteMetadata adds a named table of texts.
func (w *Writer) WriteMetadata(name string, table map[string]string) error {
	record := fields{}.record(opMetadata, fields{}.text(name).table(table))
	w.summarize(opMetadataIndex, fields{}.uint64(w.offset).uint64(int64(len(record))).text(name))
	w.metadata++
	w.write(record)
	return w.err
}

// Write adds a message. One that is stamped before the last gets the time of the last, since players need the order.
func (w *Writer) Write(m Message) error {
	if w.err != nil {
		return w.err
	}
	w.end = max(w.end, m.Time)
	if w.messages == 0 {
		w.start = w.end
	}
	if len(w.chunk) == 0 {
		w.chunkStart = w.end
	}
	w.chunkEnd = w.end
	c := w.byChannel[m.Channel]
	if c == nil {
		c = w.addChannel(m.Channel)
	}
	w.messages++
	c.messages++
	c.index = c.index.time(w.end).uint64(int64(len(w.chunk)))
	head := fields{}.uint16(c.id).uint32(uint32(c.messages)).time(w.end).time(w.end)
	w.chunk = w.chunk.record(opMessage, append(head, m.Data...))
	if len(w.chunk) >= chunkSize || w.chunkEnd-w.chunkStart >= chunkDuration {
		w.flush()
	}
	return w.err
}

func (w *Writer) addChannel(c *Channel) *writtenChannel {
	declare := func(opcode byte, content fields) {
		w.chunk = w.chunk.record(opcode, content)
		w.summarize(opcode, content)
	}
	if w.schemaIDs[c.Type] == 0 {
		w.schemaIDs[c.Type] = len(w.schemaIDs) + 1
		declare(opSchema, fields{}.uint16(w.schemaIDs[c.Type]).text(c.Type).text("ros2msg").text(c.Definition))
	}
	added := &writtenChannel{id: len(w.channels) + 1}
	declare(opChannel, fields{}.uint16(added.id).uint16(w.schemaIDs[c.Type]).text(c.Topic).text("cdr").table(c.Metadata))
	w.channels = append(w.channels, added)
	w.byChannel[c] = added
	return added
}

// flush writes the open chunk, and an index of each channel's messages in it.
func (w *Writer) flush() {
	const compression = "zstd"
	if len(w.chunk) == 0 || w.err != nil {
		return
	}
	packed := w.compressor.EncodeAll(w.chunk, nil)
	size, packedSize := int64(len(w.chunk)), int64(len(packed))
	times := fields{}.time(w.chunkStart).time(w.chunkEnd)
	head := slices.Clone(times).uint64(size).uint32(crc32.ChecksumIEEE(w.chunk)).text(compression).uint64(packedSize)
	records := fields{}.record(opChunk, append(head, packed...))
	chunkLength := int64(len(records))

	var indexOffsets fields
	for _, c := range w.channels {
		if len(c.index) > 0 {
			indexOffsets = indexOffsets.uint16(c.id).uint64(w.offset + int64(len(records)))
			records = records.record(opMessageIndex, fields{}.uint16(c.id).bytes(c.index))
			c.index = c.index[:0]
		}
	}
	entry := times.uint64(w.offset).uint64(chunkLength).bytes(indexOffsets).uint64(int64(len(records)) - chunkLength)
	w.summarize(opChunkIndex, entry.text(compression).uint64(packedSize).uint64(size))
	w.chunks++
	w.chunk = w.chunk[:0]
	w.write(records)
}

// Close writes the last chunk and the summary. It leaves the underlying writer open.
func (w *Writer) Close() error {
	const noChecksum = 0 // Each chunk has one.
	w.flush()
	w.write(fields{}.record(opDataEnd, fields{}.uint32(noChecksum)))
	w.summarize(opStatistics, w.statistics())

	summaryStart := w.offset
	var offsets fields
	for _, opcode := range []byte{opSchema, opChannel, opStatistics, opChunkIndex, opMetadataIndex} {
		group := w.summary[opcode]
		if len(group) > 0 {
			offsets = offsets.record(opSummaryOffset, fields{opcode}.uint64(w.offset).uint64(int64(len(group))))
			w.write(group)
		}
	}
	footer := fields{}.uint64(summaryStart).uint64(w.offset).uint32(noChecksum)
	w.write(append(offsets.record(opFooter, footer), magic...))
	return w.err
}

func (w *Writer) statistics() fields {
	const attachments = 0
	var counts fields
	for _, c := range w.channels {
		counts = counts.uint16(c.id).uint64(c.messages)
	}
	s := fields{}.uint64(w.messages).uint16(len(w.schemaIDs)).uint32(uint32(len(w.channels)))
	return s.uint32(attachments).uint32(w.metadata).uint32(w.chunks).time(w.start).time(w.end).bytes(counts)
}
