package msgs_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
)

// capture is a type as ROS 2 Jazzy's rclpy 7.1.3 hashed and encoded it. The sample has the fields of the Go type.
type capture struct {
	Hash       string
	Sample     json.RawMessage
	CDR        string
	DefaultCDR string `json:"default_cdr"`
	FullCDR    string `json:"full_cdr"` // the sample, with values too in the fields that the Go type lacks
}

// sampleOf returns the sample as a message of the same type as m.
func (c capture) sampleOf(t *testing.T, m msgs.Message) msgs.Message {
	t.Helper()
	withoutUnderscores := func(key []byte) []byte { return bytes.ReplaceAll(key, []byte("_"), nil) }
	fields := json.NewDecoder(bytes.NewReader(jsonKey.ReplaceAllFunc(c.Sample, withoutUnderscores)))
	fields.DisallowUnknownFields()
	sample := blank(m)
	if err := fields.Decode(sample); err != nil {
		t.Fatalf("%s: %v", m.ROSType(), err)
	}
	return sample
}

var jsonKey = regexp.MustCompile(`"\w+":`)

// uncaptured matches the types that were not recorded: Wend's own, the point clouds, and those of later distributions.
var uncaptured = regexp.MustCompile(`^(wend_msgs/|sensor_msgs/msg/Point|nav_msgs/msg/Goals|` +
	`nav2_msgs/msg/(WaypointStatus|TrackingFeedback))`)

func capturesOf(t testing.TB, layout cdr.Layout) (all map[string]capture) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + layout.String() + ".json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func blank(m msgs.Message) msgs.Message {
	return reflect.New(reflect.TypeOf(m).Elem()).Interface().(msgs.Message)
}

func encode(t *testing.T, m msgs.Message, layout cdr.Layout) string {
	t.Helper()
	data, err := cdr.Marshal(m, layout)
	if err != nil {
		t.Fatal(err)
	}
	return hex.EncodeToString(data)
}

func unhex(text string) []byte {
	data, _ := hex.DecodeString(text)
	return data
}

func TestHashesMatchJazzy(t *testing.T) {
	for name, c := range capturesOf(t, cdr.Jazzy) {
		if got := msgs.TypeHash(name); got != c.Hash {
			t.Errorf("%s: got %s, want %s", name, got, c.Hash)
		}
	}
}

func TestPointCloudsHashAsInJazzy(t *testing.T) {
	const want = "RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5"
	if got := msgs.TypeHash("sensor_msgs/msg/PointCloud2"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBytesMatchJazzy(t *testing.T) {
	all := capturesOf(t, cdr.Jazzy)
	for _, m := range defaults {
		c, captured := all[m.ROSType()]
		if !captured {
			if !uncaptured.MatchString(m.ROSType()) {
				t.Errorf("%s has no capture", m.ROSType())
			}
			continue
		}
		sample, decoded := c.sampleOf(t, m), blank(m)
		if err := cdr.Unmarshal(unhex(c.CDR+"000000"), decoded, cdr.Jazzy); err != nil {
			t.Fatalf("%s: %v", m.ROSType(), err)
		}
		if got := encode(t, sample, cdr.Jazzy); got != c.CDR || !reflect.DeepEqual(sample, decoded) {
			t.Errorf("%s:\n got %s\nwant %s\ndecoded %+v", m.ROSType(), got, c.CDR, decoded)
		}
		if got := encode(t, m, cdr.Jazzy); got != c.DefaultCDR {
			t.Errorf("the default %s:\n got %s\nwant %s", m.ROSType(), got, c.DefaultCDR)
		}
	}
}

func TestBigEndian(t *testing.T) {
	var m nav2_msgs.NavigateToPoseResult
	err := cdr.Unmarshal(unhex("00000000"+"01020000"+"00000003"+"6f6b00"), &m, cdr.Jazzy)
	if err != nil || m.ErrorCode != 0x102 || m.ErrorMsg != "ok" {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	all := capturesOf(t, cdr.Jazzy)
	for _, m := range defaults {
		data := unhex(all[m.ROSType()].CDR)
		for length := range data {
			if err := cdr.Unmarshal(data[:length], blank(m), cdr.Jazzy); !errors.Is(err, cdr.ErrMalformed) {
				t.Fatalf("%s cut to %d bytes: %v", m.ROSType(), length, err)
			}
		}
	}
}

func TestAHugeLengthIsRefusedUnallocated(t *testing.T) {
	data := unhex(encode(t, &sensor_msgs.LaserScan{}, cdr.Jazzy))
	copy(data[len(data)-8:], "\xff\xff\xff\x7f")
	var m sensor_msgs.LaserScan
	if err := cdr.Unmarshal(data, &m, cdr.Jazzy); !errors.Is(err, cdr.ErrMalformed) || cap(m.Ranges) > 0 {
		t.Errorf("got %v and room for %d ranges", err, cap(m.Ranges))
	}
}

// heapSize returns the bytes that a value's slices and strings hold.
func heapSize(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Struct:
		for _, field := range v.Fields() {
			size += heapSize(field)
		}
	case reflect.Slice:
		size = v.Len() * int(v.Type().Elem().Size())
		for _, item := range v.Seq2() {
			size += heapSize(item)
		}
	}
	return size
}

// checkDecoder checks that decoding takes little memory, and gives an error or a value that survives a round trip.
func checkDecoder(t *testing.T, m msgs.Message, data []byte, layout cdr.Layout) {
	t.Helper()
	err := cdr.Unmarshal(data, m, layout)
	// The worst case is Humble's missed waypoint, whose 4 bytes fill a whole MissedWaypoint.
	if size := heapSize(reflect.ValueOf(m).Elem()); size > 32*len(data) {
		t.Fatalf("%s: %d bytes from %x", m.ROSType(), size, data)
	}
	if err != nil {
		return
	}
	once := encode(t, m, layout)
	again := blank(m)
	if err := cdr.Unmarshal(unhex(once), again, layout); err != nil || encode(t, again, layout) != once {
		t.Fatalf("%s: %x does not survive a round trip: %v", m.ROSType(), data, err)
	}
}

func TestDamagedBytes(t *testing.T) {
	all := capturesOf(t, cdr.Jazzy)
	random := rand.New(rand.NewPCG(1, 2))
	for _, m := range defaults {
		for range 200 {
			layout := cdr.Layouts()[random.IntN(len(cdr.Layouts()))]
			data := slices.Concat(unhex(all[m.ROSType()].CDR), unhex(encode(t, m, layout)))
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = []byte{0, 1, 5, 0x7f, 0xff}[random.IntN(5)]
			}
			checkDecoder(t, blank(m), data, layout)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	all := capturesOf(f, cdr.Jazzy)
	for i, m := range defaults {
		f.Add(uint(i), uint(1), unhex(all[m.ROSType()].CDR))
	}
	f.Fuzz(func(t *testing.T, i, layout uint, data []byte) {
		layouts := cdr.Layouts()
		checkDecoder(t, blank(defaults[i%uint(len(defaults))]), data, layouts[layout%uint(len(layouts))])
	})
}
