package orderfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// notation is a way to write a time. A file keeps to one.
type notation string

const (
	inSeconds notation = "in seconds"
	byClock   notation = "a time of day"
	withDate  notation = "a date and time"
)

var (
	secondsForm = regexp.MustCompile(`^\d{1,9}([.,]\d+)?$`)
	// clockForm captures a date, hours, minutes, seconds, and the letter of AM or PM.
	clockForm = regexp.MustCompile(`(?i)^(?:([\d./-]{6,10})(?:T|,? +))?(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\pZ*(?:([ap])\.?m\.?)?$`)
)

// clock reads the times of one file, as seconds.
type clock struct {
	notation notation
	// otherDate is a date that is not in the ISO form. Day and month cannot be told apart in it, so it must be the only one.
	otherDate string
}

func decimal(text string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // A pattern has matched it, or it is empty.
	return value
}

func (c *clock) parse(text string) (seconds float64, err error) {
	used := inSeconds
	parts := clockForm.FindStringSubmatch(text)
	switch {
	case secondsForm.MatchString(text):
		seconds = decimal(text)
	case parts == nil || parts[5] != "" && decimal(parts[2]) > 12:
		return 0, fmt.Errorf("cannot use %.40q; give a time such as 8:30 or 2027-03-01 8:30, or seconds from the start", text)
	case parts[1] == "":
		used, seconds = byClock, timeOfDay(parts)
	default:
		used = withDate
		seconds, err = c.date(parts[1])
		seconds += timeOfDay(parts)
	}
	c.notation = cmp.Or(c.notation, used)
	if used != c.notation {
		return 0, fmt.Errorf("%q is %s, but the first time is %s; write them all alike", text, used, c.notation)
	}
	return seconds, err
}

// parseAfter returns zero for an empty text.
func (c *clock) parseAfter(text string, earlier float64) (float64, error) {
	if text == "" {
		return 0, nil
	}
	seconds, err := c.parse(text)
	if err == nil && (seconds <= earlier || seconds > earlier+maxSpan) {
		return 0, errors.New("give a time within two days after the order's; past midnight, write 24:15 or add dates")
	}
	return seconds, err
}

func timeOfDay(parts []string) float64 {
	hours := int(decimal(parts[2]))
	switch strings.ToLower(parts[5]) {
	case "a":
		hours %= 12
	case "p":
		hours = hours%12 + 12
	}
	return float64(3600*hours) + 60*decimal(parts[3]) + decimal(parts[4])
}

func (c *clock) date(text string) (seconds float64, err error) {
	date, err := time.Parse(time.DateOnly, text)
	if err == nil && c.otherDate == "" {
		return float64(date.Unix()), nil
	}
	if c.notation == "" {
		c.otherDate = text
	}
	if text != c.otherDate {
		return 0, fmt.Errorf("the date %q may be read in two ways; write all dates as 2027-03-01", text)
	}
	return 0, nil
}
