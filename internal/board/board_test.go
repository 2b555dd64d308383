package board

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func start(t testing.TB, name string) driver {
	t.Helper()
	s := Defaults()
	if s.Driver = name; name == ArduinoBridge {
		s.CountsPerTurn, s.WheelDiameter, s.Track = 1000, 1/math.Pi, 0.3
	}
	s, err := s.Complete()
	if err != nil {
		t.Fatal(err)
	}
	return kinds[name].start(&s)
}

// createStream spells out the Open Interface's packets, with a bump on the left and a cliff at the front right.
func createStream(mode, chargers byte, left, right uint16) []byte {
	data := []byte{
		19, 32, 7, 2, 9, 0, 10, 0, 11, 1, 12, 0, 22, 0x3A, 0x98, 23, 0xFE, 0x0C, 25, 0x03, 0xE8, 26, 0x0F, 0xA0, 34, chargers, 35, mode,
		43, byte(left >> 8), byte(left), 44, byte(right >> 8), byte(right),
	}
	var sum byte
	for _, b := range data {
		sum += b
	}
	return append(data, -sum)
}

// reports gives each protocol's report of two counters.
var reports = map[string]func(left, right int32) []byte{
	Wend: func(left, right int32) []byte {
		return NewFrame(StatusType, Status{Counts: [2]uint16{uint16(left), uint16(right)}}).Bytes()
	},
	ArduinoBridge: func(left, right int32) []byte { return fmt.Appendf(nil, "OK\r\n%d %d\r\n", left, right) },
	Create2:       func(left, right int32) []byte { return createStream(modeSafe, 0, uint16(left), uint16(right)) },
}

func TestTheExampleOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/protocol.md")
	d := start(t, Wend)
	_, _ = d.parse(NewFrame(StatusType, Status{Time: 1216}).Bytes())
	if frame := fmt.Sprintf("% X", d.command(0, Order{Wheels: [2]float64{0.1, -0.1}})); err != nil || !strings.Contains(string(page), frame) {
		t.Errorf("the page lacks %s (%v)", frame, err)
	}
}

func TestCountersWrapInBothDirections(t *testing.T) {
	for name, report := range reports {
		for _, from := range []int32{-200, 1<<15 - 200, 1<<16 - 200, math.MaxInt32 - 200} {
			d, o, total := start(t, name), odometer{}, [2]float64{}
			for i := range int32(11) {
				for _, b := range report(from+40*i, -from-40*i) { // in the smallest pieces
					readings, _ := d.parse([]byte{b})
					for _, r := range readings {
						o.measure(time.Duration(i)*30*time.Millisecond, &r, 1000)
						total = [2]float64{total[0] + r.Travel[0], total[1] + r.Travel[1]}
					}
				}
			}
			if math.Abs(total[0]-0.4)+math.Abs(total[1]+0.4) > 1e-9 {
				t.Errorf("%s from %d: %v", name, from, total)
			}
		}
	}
}

func TestGarbledAndZeroedCountersMoveNothing(t *testing.T) {
	var o odometer
	total := 0.0
	for i, count := range []uint16{5000, 5010, 502, 5030, 5040, 0, 0, 0, 0, 10} {
		if r := (Reading{counts: [2]uint16{count}}); o.measure(time.Duration(i)*30*time.Millisecond, &r, 1000) {
			total += r.Travel[0]
		}
	}
	if math.Abs(total-0.05) > 1e-9 {
		t.Error(total)
	}
}

func TestADamagedReportIsDroppedAndTheNextIsNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{Wend, Create2} {
		d := start(t, name)
		for range 20000 {
			bad := reports[name](random.Int32(), random.Int32())
			if at := 1 + random.IntN(len(bad)-2); random.IntN(2) == 0 {
				bad = slices.Delete(bad, at, at+1)
			} else {
				bad[at] ^= byte(1 + random.IntN(255))
			}
			readings, _ := d.parse(append(bad, reports[name](1, 2)...))
			// The Open Interface's checksum has 8 bits, so the next header can stand in for a lost byte.
			if len(readings) != 1 || readings[0].counts != [2]uint16{1, 2} && (name == Wend || len(bad) == len(reports[name](0, 0))) {
				t.Fatalf("%s: % x gives %+v", name, bad, readings)
			}
		}
	}
}

func TestCreate2(t *testing.T) {
	d, now := start(t, Create2), time.Duration(0)
	expect := func(o Order, want string) {
		t.Helper()
		now += time.Second
		if got := hex.EncodeToString(d.command(now, o)); got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
	ahead := Order{Wheels: [2]float64{-0.2, 0.9}, Suction: 2, Brushes: true}
	expect(ahead, "80940d07090a0b0c1617191a22232b2c")
	readings, _ := d.parse(createStream(1, 2, 0, 0))
	if r := readings[0]; !slices.Equal(r.Bumper, []bool{true, false}) || !slices.Equal(r.Drops, []bool{false, false, true, false}) ||
		*r.Battery != (Battery{Volts: 15, Amps: -0.5, Level: 0.25, OnCharger: true}) {
		t.Errorf("%+v, %+v", r, r.Battery)
	}
	expect(Order{}, "")
	expect(ahead, "83")
	_, _ = d.parse(createStream(modeSafe, 2, 0, 0))
	expect(ahead, "9101f4ff38907f7f7f")
	expect(Order{}, "80")
}

func TestArduinoBridgeAsksForFractionsOfACount(t *testing.T) {
	d := start(t, ArduinoBridge)
	slow := Order{Wheels: [2]float64{0.01, -0.1}}
	if got := string(d.command(0, slow)); got != "m 0 0\re\r" {
		t.Errorf("before any answer: %q", got)
	}
	_, _ = d.parse(reports[ArduinoBridge](0, 0))
	var left, right, sumLeft, sumRight int
	for i := range 100 {
		if _, err := fmt.Sscanf(string(d.command(time.Duration(i+1)*pidFrame, slow)), "m %d %d", &left, &right); err != nil {
			t.Fatal(err)
		}
		sumLeft, sumRight = sumLeft+left, sumRight+right
	}
	if stop := string(d.command(100*pidFrame, Order{})); sumLeft != 33 || sumRight != -330 || stop != "m 0 0\re\r" {
		t.Errorf("%d and %d counts, then %q", sumLeft, sumRight, stop)
	}
}

// FuzzDrivers holds that nothing which a base sends makes a driver move it.
func FuzzDrivers(f *testing.F) {
	for _, report := range reports {
		f.Add(report(-5, 70000), uint8(3))
	}
	f.Fuzz(func(t *testing.T, data []byte, piece uint8) {
		for name := range kinds {
			d, whole := start(t, name), start(t, name)
			want, _ := whole.parse(data)
			count := 0
			for chunk := range slices.Chunk(data, int(piece)+1) {
				readings, _ := d.parse(chunk)
				count += len(readings)
			}
			sent := d.command(time.Hour, Order{})
			still := map[string]bool{
				ArduinoBridge: string(sent) == "m 0 0\re\r",
				Create2:       len(sent) == 0 || sent[0] != opDrive || bytes.HasPrefix(sent, []byte{opDrive, 0, 0, 0, 0}),
				Wend:          !slices.ContainsFunc(new(Deframer).Take(sent), func(f Frame) bool { return [4]byte(f.Payload[2:]) != [4]byte{} }),
			}
			if count != len(want) || !still[name] {
				t.Errorf("%s: %d readings in pieces and %d at once; sent % x", name, count, len(want), sent)
			}
		}
	})
}
