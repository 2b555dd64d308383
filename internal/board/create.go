package board

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"
)

// From iRobot's Create 2 Open Interface.
const (
	opStart, opSafe, opMotors, opDrive, opStream, opStop = 128, 131, 144, 145, 148, 173

	streamHeader = 19
	modeSafe     = 2
	fullDuty     = 127
	topSpeed     = 0.5 // m/s

	bumpRight, bumpLeft, wheelsDropped = 0x01, 0x02, 0x0C
)

const (
	createPeriod = 30 * time.Millisecond
	greetPeriod  = 500 * time.Millisecond
)

// packet is a sensor's id in the stream, and its value.
type packet[T any] struct {
	ID    uint8
	Value T
}

// stream is what the robot sends every 15 ms, for the ids in streamed.
type stream struct {
	Header, Length    uint8
	Bumps             packet[uint8]
	Cliffs            [4]packet[uint8]
	Millivolts        packet[uint16]
	Milliamps         packet[int16]
	Charge, Capacity  packet[uint16]
	Chargers, Mode    packet[uint8]
	Counts            [2]packet[uint16]
	SumsToZeroWithAll uint8
}

var streamed = []byte{7, 9, 10, 11, 12, 22, 23, 25, 26, 34, 35, 43, 44}

func (s *stream) ids() []byte {
	return []byte{
		s.Bumps.ID, s.Cliffs[0].ID, s.Cliffs[1].ID, s.Cliffs[2].ID, s.Cliffs[3].ID, s.Millivolts.ID, s.Milliamps.ID,
		s.Charge.ID, s.Capacity.ID, s.Chargers.ID, s.Mode.ID, s.Counts[0].ID, s.Counts[1].ID,
	}
}

// create drives a Roomba or Create 2.
type create struct {
	pending []byte
	latest  *stream
	due     time.Duration
	sent    Order
}

func (c *create) parse(data []byte) (readings []Reading, _ error) {
	size := binary.Size(stream{})
	for c.pending = append(c.pending, data...); len(c.pending) >= size; {
		var s stream
		var sum byte
		for _, b := range c.pending[:size] {
			sum += b
		}
		_, _ = binary.Decode(c.pending, binary.BigEndian, &s) // there is enough
		if s.Header != streamHeader || int(s.Length) != size-3 || sum != 0 || !bytes.Equal(s.ids(), streamed) {
			c.pending = c.pending[1:]
			continue
		}
		c.pending, c.latest, readings = c.pending[size:], &s, append(readings, s.read())
	}
	return readings, nil
}

func (s *stream) lifted() bool { return s.Bumps.Value&wheelsDropped != 0 }

func (s *stream) read() Reading {
	r := Reading{
		counts: [2]uint16{s.Counts[0].Value, s.Counts[1].Value}, Halted: s.Mode.Value != modeSafe,
		Bumper: []bool{s.Bumps.Value&bumpLeft != 0, s.Bumps.Value&bumpRight != 0},
		Battery: &Battery{
			Volts: float64(s.Millivolts.Value) / 1000, Amps: float64(s.Milliamps.Value) / 1000,
			Level: min(1, float64(s.Charge.Value)/max(1, float64(s.Capacity.Value))), OnCharger: s.Chargers.Value != 0,
		},
	}
	for _, cliff := range s.Cliffs {
		r.Drops = append(r.Drops, cliff.Value != 0 || s.lifted())
	}
	return r
}

func (c *create) command(now time.Duration, o Order) []byte {
	if stops := o.Wheels == [2]float64{} && c.sent.Wheels != o.Wheels; now < c.due && !stops {
		return nil
	}
	if c.latest == nil {
		c.due = now + greetPeriod
		return append([]byte{opStart, opStream, byte(len(streamed))}, streamed...)
	}
	c.due, c.sent = now+createPeriod, o
	// The robot drives only in safe mode, which it leaves at a cliff. It charges only in passive mode.
	safe, rests := c.latest.Mode.Value == modeSafe, o == Order{} && c.latest.Chargers.Value != 0
	switch {
	case safe && rests:
		return []byte{opStart}
	case safe:
		return moving(o)
	case rests || c.latest.lifted():
		return nil
	}
	return []byte{opSafe}
}

func moving(o Order) []byte {
	out := []byte{opDrive}
	for _, speed := range []float64{o.Wheels[1], o.Wheels[0]} {
		out = binary.BigEndian.AppendUint16(out, uint16(millimetres(min(max(speed, -topSpeed), topSpeed))))
	}
	brushes := flag(o.Brushes, fullDuty)
	return append(out, opMotors, brushes, brushes, byte(math.Round(fullDuty*o.suctionDuty())))
}

func (c *create) farewell() []byte { return append(moving(Order{}), opStop) }
