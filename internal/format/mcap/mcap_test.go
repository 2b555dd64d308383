package mcap

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pierrec/lz4/v4"
)

func readAll(file []byte) (messages []string, err error) {
	err = Read(bytes.NewReader(file), Visitor{
		Channel:  func(c *Channel) bool { return c.Topic != "/unwanted" },
		Metadata: func(name string, table map[string]string) { messages = append(messages, fmt.Sprint(name, table)) },
		Message: func(m Message) error {
			messages = append(messages, fmt.Sprintf("%s %s %v %s", m.Channel.Topic, m.Channel.Type, m.Time, m.Data))
			return nil
		},
	})
	return messages, err
}

// sample returns a file of several chunks, and what it holds.
func sample(t testing.TB) (file []byte, want []string) {
	var out bytes.Buffer
	w := NewWriter(&out)
	err := w.WriteMetadata("notes", map[string]string{"a": "1", "b": ""})
	want = []string{fmt.Sprint("notes", map[string]string{"a": "1", "b": ""})}
	channels := []*Channel{{Topic: "/a", Type: "A"}, {Topic: "/unwanted", Type: "A"}, {Topic: "/b", Type: "B"}}
	for i := range 20 {
		m := Message{channels[i%3], time.Duration(i) * time.Second, fmt.Append(nil, "message ", i)}
		err = errors.Join(err, w.Write(m))
		if i%3 != 1 {
			want = append(want, fmt.Sprintf("%s %s %v %s", m.Channel.Topic, m.Channel.Type, m.Time, m.Data))
		}
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), want
}

func TestAFileThatIsCutAnywhereGivesWhatItHas(t *testing.T) {
	file, want := sample(t)
	lengths := map[int]bool{}
	for size := 0; size <= len(file); size += 3 {
		got, err := readAll(file[:size])
		lengths[len(got)] = true
		whole := err == nil && len(got) == len(want)
		if !slices.Equal(got, want[:min(len(got), len(want))]) || !whole && !errors.Is(err, ErrCutShort) {
			t.Fatalf("%d bytes: %v, %q", size, err, got)
		}
	}
	if len(lengths) < 5 || !lengths[len(want)] {
		t.Errorf("the numbers of messages were %v", lengths)
	}
}

// chunked returns a file whose one chunk has the given checksum and compression.
func chunked(compression string, checksum uint32) []byte {
	records := fields{}.record(opSchema, fields{}.uint16(1).text("A").text("ros2msg").text(""))
	records = records.record(opChannel, fields{}.uint16(7).uint16(1).text("/a").text("cdr").table(nil))
	records = records.record(0x80, fields("a private record"))
	records = records.record(opMessage, append(fields{}.uint16(7).uint32(0).time(time.Second).time(0), "hello"...))
	packed := records
	if compression == "lz4" {
		var out bytes.Buffer
		w := lz4.NewWriter(&out)
		_, _ = w.Write(records)
		_ = w.Close()
		packed = out.Bytes()
	}
	head := fields{}.time(0).time(0).uint64(int64(len(records))).uint32(checksum).text(compression).uint64(int64(len(packed)))
	return fields(magic).record(opChunk, append(head, packed...)).record(opDataEnd, fields{}.uint32(0))
}

func TestChunksOfOtherWriters(t *testing.T) {
	for _, compression := range []string{"", "lz4"} {
		got, err := readAll(chunked(compression, 0))
		if err != nil || !slices.Equal(got, []string{"/a A 1s hello"}) {
			t.Errorf("%q: %v, %q", compression, err, got)
		}
	}
}

func TestFaults(t *testing.T) {
	huge := fields(magic).record(opChannel, fields{}.uint16(1).uint16(0).text("/a").text("cdr").table(nil))
	huge = append(append(huge, opMessage).uint64(1<<40).uint16(1), make([]byte, 20)...)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"a wrong checksum":        {chunked("", 1), ErrDamaged},
		"an unknown compression":  {chunked("rar", 0), ErrDamaged},
		"a message of a terabyte": {huge, ErrDamaged},
		"zeros after a power cut": {append([]byte(magic), make([]byte, 4096)...), ErrCutShort},
		"text":                    {[]byte("FLASER 1 2 3"), ErrNotMCAP},
	} {
		if _, err := readAll(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	file, _ := sample(f)
	for _, seed := range [][]byte{file, chunked("", 0), chunked("lz4", 0)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := readAll(data)
		if err != nil && !errors.Is(err, ErrCutShort) && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotMCAP) {
			t.Error(err)
		}
	})
}
