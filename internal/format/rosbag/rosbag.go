// Package rosbag reads the bags of rosbag2 as a stream: in MCAP or SQLite, whole or split, and compressed in any of its ways.
package rosbag

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/wend-robotics/wend/internal/format/mcap"
)

// zstdMagic begins a message that was compressed by itself. CDR begins with a zero.
var zstdMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}

// Bag is a recording.
type Bag struct {
	Path  string
	Files []string // in order of time

	// Reading fills in these. A warning names a file of which only a part could be read.
	Metadata map[string]map[string]string
	Warnings []string
}

// Warn adds a warning, unless the bag has it already.
func (b *Bag) Warn(warning string) {
	if !slices.Contains(b.Warnings, warning) {
		b.Warnings = append(b.Warnings, warning)
	}
}

// Read calls use with each message of the topics that are wanted, in the order of recording, until it returns an error.
// The data is valid only during the call. A damaged file gives what it has before the damage, and a warning.
func (b *Bag) Read(wanted func(*mcap.Channel) bool, use func(mcap.Message) error) error {
	decoder, err := mcap.NewZstdReader(nil)
	if err != nil {
		return err
	}
	defer decoder.Close()
	var unpacked []byte
	v := mcap.Visitor{
		Channel:  wanted,
		Metadata: func(name string, table map[string]string) { b.Metadata[name] = table },
		Message: func(m mcap.Message) (err error) {
			if bytes.HasPrefix(m.Data, zstdMagic) {
				unpacked, err = decoder.DecodeAll(m.Data, unpacked[:0])
				m.Data = unpacked
			}
			if err != nil {
				return fmt.Errorf("%w: a message cannot be unpacked", mcap.ErrDamaged)
			}
			return use(m)
		},
	}
	for _, path := range b.Files {
		err := readFile(path, v)
		switch {
		case errors.Is(err, mcap.ErrCutShort) || errors.Is(err, mcap.ErrDamaged):
			b.Warn(fmt.Sprintf("%s: %v; only what comes before is used", path, err))
		case errors.Is(err, mcap.ErrNotMCAP) || errors.Is(err, errNotSQLite):
			return fmt.Errorf("%s: %w; give a bag that \"ros2 bag record\" has written", path, err)
		case err != nil:
			return err
		}
	}
	return nil
}

func readFile(path string, v mcap.Visitor) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if isCompressed(path) {
		var decoder *zstd.Decoder
		decoder, err = mcap.NewZstdReader(file)
		if err != nil {
			return err
		}
		defer decoder.Close()
		content = decoder
	}
	switch {
	case storage(path) == ".mcap":
		return mcap.Read(content, v)
	case isCompressed(path):
		return readSQLiteStream(content, v)
	}
	return readSQLite(path, v)
}
