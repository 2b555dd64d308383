package gz

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
)

// Log keeps the output of Gazebo's programs in a file. Any goroutine may use it.
type Log struct {
	file *os.File

	mutex         sync.Mutex
	size          int
	tail, pending []byte
}

// NewLog creates a log among the temporary files.
func NewLog() (*Log, error) {
	file, err := os.CreateTemp("", "wend-gazebo-*.log")
	return &Log{file: file}, err
}

// Path returns the file's name.
func (l *Log) Path() string { return l.file.Name() }

// Close closes the file, and leaves it in place.
func (l *Log) Close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, err := l.file.Write(colours.ReplaceAll(l.pending, nil))
	return errors.Join(err, l.file.Close())
}

// Write adds output. It never fails, since a full disk must not stop Gazebo.
func (l *Log) Write(p []byte) (int, error) {
	// Gazebo may repeat an error at every step.
	const fileLimit, tailLimit = 16 << 20, 1 << 16
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.size < fileLimit {
		l.size += len(p)
		// A colour's code may come in pieces, so only whole lines are written.
		l.pending = append(l.pending, p...)
		whole := bytes.LastIndexByte(l.pending, '\n') + 1
		_, _ = l.file.Write(colours.ReplaceAll(l.pending[:whole], nil))
		l.pending = l.pending[whole:]
	}
	l.tail = append(l.tail[max(0, len(l.tail)-tailLimit):], p...)
	return len(p), nil
}

// Note adds text of Wend's own to the file.
func (l *Log) Note(text string) { _, _ = l.file.WriteString("[wend] " + text + "\n") }

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// Harmonic marks an error with [Err], and later versions with [error].
	errorLine = regexp.MustCompile(`(?m)(?:\[(?:Err|error)\] \[\S+\]|what\(\):|^qt\.qpa\S*:|^Error) *(.{1,300})`)
)

func (l *Log) recent() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return colours.ReplaceAllString(string(l.tail), "")
}

// firstError returns the first error in the recent output, after a colon, or "" if there is none.
func (l *Log) firstError() string {
	if first := errorLine.FindStringSubmatch(l.recent()); first != nil {
		return ": " + strings.TrimSpace(first[1])
	}
	return ""
}

// LastLines returns the last few lines of the output that are not blank. Long ones are cut.
func (l *Log) LastLines() (lines []string) {
	const count, width = 3, 200
	for line := range strings.Lines(l.recent()) {
		line = strings.TrimSpace(line)
		// Gazebo warns of every sensor's frame, although it uses them.
		if line != "" && !strings.Contains(line, "XML Element[gz_frame_id]") {
			lines = append(lines, strings.ToValidUTF8(line[:min(len(line), width)], ""))
		}
	}
	return lines[max(0, len(lines)-count):]
}
