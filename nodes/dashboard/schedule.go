package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // An embedded computer may have no time zone database.
)

const (
	maxSchedules = 50
	// maxLateness prevents an old job from starting after the computer has slept or its clock has been set.
	maxLateness = 10 * time.Minute
	clockLayout = "15:04"
)

var (
	errTooManySchedules = fmt.Errorf("%d schedules are the limit; remove one", maxSchedules)
	weekdays            = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	plainID             = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// schedule starts a cleaning job on some weekdays, at a local time in a time zone.
type schedule struct {
	ID      string   `json:"id"`
	Days    []string `json:"days"`
	Time    string   `json:"time"`
	Zone    string   `json:"time_zone"`
	Order   order    `json:"order"`
	Enabled bool     `json:"enabled"`
	// Floor is 0 in a file from before there were several, which means the first.
	Floor uint16 `json:"floor,omitempty"`
	// RoomIDs has the id of each of the order's rooms, or 0 while that is unknown. The ids count; the names only follow them.
	RoomIDs []uint16 `json:"room_ids,omitempty"`
}

func (s schedule) check() error {
	_, clockErr := time.Parse(clockLayout, s.Time)
	_, zoneErr := time.LoadLocation(s.Zone)
	unknownDay := func(day string) bool { return !slices.Contains(weekdays, strings.ToLower(day)) }
	switch {
	case !plainID.MatchString(s.ID):
		return errors.New("id: give 1 to 64 letters, digits, dashes or underscores")
	case len(s.Days) == 0 || slices.ContainsFunc(s.Days, unknownDay):
		return errors.New("days: choose one or more of " + strings.Join(weekdays, ", "))
	case clockErr != nil:
		return errors.New("time: write it as 09:30 or 18:00")
	case zoneErr != nil || s.Zone == "":
		return fmt.Errorf("time_zone: there is no zone %.40q; give one such as Europe/Berlin", s.Zone)
	}
	return s.Order.check()
}

// next returns the first start after the given time. The schedule must be valid.
// A local time that daylight saving skips is delayed by the length of the skip. One that it repeats occurs once.
func (s schedule) next(after time.Time) time.Time {
	clock, _ := time.Parse(clockLayout, s.Time)
	zone, _ := time.LoadLocation(s.Zone)
	year, month, today := after.In(zone).Date()
	for day := today - 1; ; day++ {
		wall := time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, time.UTC)
		at := time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, zone)
		_, offset := at.Zone()
		skipped := max(0, wall.Sub(at)-time.Duration(offset)*time.Second)
		at = at.Add(skipped)
		isThisDay := func(name string) bool { return strings.EqualFold(name, weekdays[wall.Weekday()]) }
		if at.After(after) && slices.ContainsFunc(s.Days, isThisDay) {
			return at
		}
	}
}

// due reports whether a start lies after last, no later than now, and at most maxLateness ago.
func (s schedule) due(last, now time.Time) bool {
	if stale := now.Add(-maxLateness); last.Before(stale) {
		last = stale
	}
	return s.Enabled && !s.next(last).After(now)
}

// bind gives each of the order's rooms its id, unless it has one or is unknown, and its present name.
func (s schedule) bind(known roomList) schedule {
	if len(s.Order.Rooms) == 0 {
		return s
	}
	names := slices.Clone(s.Order.Rooms)
	ids := make([]uint16, len(names))
	copy(ids, s.RoomIDs)
	for i := range names {
		ids[i] = cmp.Or(ids[i], known.id(names[i]))
		if name, found := known.name(ids[i]); found {
			names[i] = name
		}
	}
	s.Order.Rooms, s.RoomIDs = names, ids
	return s
}

// withoutOverruledIDs drops the ids that a client has sent back beside other rooms' names.
func (s schedule) withoutOverruledIDs(known roomList) schedule {
	if len(s.RoomIDs) != len(s.Order.Rooms) {
		s.RoomIDs = nil
	}
	s.RoomIDs = slices.Clone(s.RoomIDs)
	for i, id := range s.RoomIDs {
		if _, exists := known.name(id); exists {
			s.RoomIDs[i] = cmp.Or(known.id(s.Order.Rooms[i]), id)
		}
	}
	return s
}

// rooms returns the names of the rooms that exist, and the last names of those that do not.
// Until the rooms are known, a room without an id is left for the robot to find.
func (s schedule) rooms(known roomList) (present, gone []string) {
	s = s.bind(known)
	for i, name := range s.Order.Rooms {
		_, exists := known.name(s.RoomIDs[i])
		switch {
		case exists, len(known) == 0 && s.RoomIDs[i] == 0:
			present = append(present, name)
		case name == strconv.Itoa(int(s.RoomIDs[i])):
			gone = append(gone, "room "+name)
		default:
			gone = append(gone, name)
		}
	}
	return present, gone
}
