package board

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	// pidFrame is the time in which that firmware counts its speeds.
	pidFrame    = 33 * time.Millisecond
	longestLine = 64
	// A single refusal may be the answer to a command that the bootloader has cut in two.
	mostRefusals = 5
)

var errNoBase = errors.New(`the firmware answers "Invalid Command"; in ROSArduinoBridge.ino, define USE_BASE, and flash it again`)

// arduinoBridge drives the firmware of ros_arduino_bridge, which answers lines of text.
type arduinoBridge struct {
	*Settings
	line     []byte
	refusals int
	answers  bool
	due      time.Duration
	moving   bool
	owed     [2]float64 // the fractions of a count that the last frames could not ask for
}

func (a *arduinoBridge) parse(data []byte) (readings []Reading, err error) {
	for _, b := range data {
		if b != '\n' {
			a.line = append(a.line[:min(len(a.line), longestLine)], b)
			continue
		}
		line, whole := strings.CutSuffix(string(a.line), "\r")
		a.line = a.line[:0]
		first, second, _ := strings.Cut(line, " ")
		left, leftErr := strconv.ParseInt(first, 10, 32)
		right, rightErr := strconv.ParseInt(second, 10, 32)
		if whole && leftErr == nil && rightErr == nil {
			a.answers, a.refusals, readings = true, 0, append(readings, Reading{counts: [2]uint16{uint16(left), uint16(right)}})
		} else if line == "Invalid Command" {
			if a.refusals++; a.refusals > mostRefusals {
				err = errNoBase
			}
		}
	}
	return readings, err
}

func (a *arduinoBridge) command(now time.Duration, o Order) []byte {
	stops := o.Wheels == [2]float64{}
	if now < a.due && (!stops || !a.moving) {
		return nil
	}
	a.due, a.moving = now+pidFrame, !stops
	var counts [2]int
	for i, speed := range o.Wheels {
		if a.owed[i] += speed * a.countsPerMetre() * pidFrame.Seconds(); speed == 0 || !a.answers {
			a.owed[i] = 0
		}
		counts[i] = int(math.Round(a.owed[i]))
		a.owed[i] -= float64(counts[i])
	}
	return fmt.Appendf(nil, "m %d %d\re\r", counts[0], counts[1])
}

func (a *arduinoBridge) farewell() []byte { return []byte("m 0 0\r") }
