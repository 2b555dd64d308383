package camera

import (
	"bytes"
	"encoding/binary"
)

const marker, startOfScan = 0xFF, 0xDA

var startOfImage, endOfImage = []byte{marker, 0xD8, marker}, []byte{marker, 0xD9}

// splitJPEG is a [bufio.SplitFunc] for pictures that follow each other. It skips what lies between them, and those that are cut short.
func splitJPEG(data []byte, _ bool) (advance int, picture []byte, err error) {
	for {
		skip := bytes.Index(data[advance:], startOfImage)
		if skip < 0 {
			return max(advance, len(data)-len(startOfImage)), nil, nil
		}
		advance += skip
		// The headers are passed by their lengths, since one may hold a thumbnail.
		at := advance + 2
		for at+4 <= len(data) && data[at] == marker && data[at+1] != startOfScan {
			at += 2 + int(binary.BigEndian.Uint16(data[at+2:]))
		}
		if at+4 > len(data) {
			return advance, nil, nil
		}
		length := bytes.Index(data[at:], endOfImage)
		switch {
		case data[at] == marker && length < 0:
			return advance, nil, nil
		case data[at] == marker && !bytes.Contains(data[at:at+length], startOfImage):
			end := at + length + len(endOfImage)
			return end, data[advance:end], nil
		}
		advance++
	}
}
