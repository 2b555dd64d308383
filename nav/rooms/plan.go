package rooms

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const maxNameLength = 64

// Room is a room's label and its name.
type Room struct {
	ID   uint16 `json:"id"`
	Name string `json:"name"`
}

// Plan is the division of a floor into rooms. It is immutable: each edit returns a new plan.
// The zero value has no rooms.
type Plan struct {
	Labels Labels
	Rooms  []Room // sorted by ID
	Past   Past
}

// Fit returns the plan for a map that may have changed. Existing rooms keep their floor and their names,
// and grow into floor that has become free beside them. A segment that is mostly new floor becomes a new room.
func (p Plan) Fit(m grid.Occupancy) Plan {
	segments := Segment(m)
	if m.Size() > 0 && p.Labels.Size() == 0 && p.highestID() == 0 {
		fresh := Plan{Labels: segments, Past: p.Past}
		for range slices.Max(segments.Cells) {
			fresh.add()
		}
		return fresh
	}
	next := Plan{p.Labels.Resample(m.Layout, 0), slices.Clone(p.Rooms), p.Past}
	type tally struct {
		cells    int
		labelled int    // cells that are already in a room
		newRoom  uint16 // the room made for this segment, if any
	}
	tallies := make([]tally, math.MaxUint16+1)
	for i, segment := range segments.Cells {
		tallies[segment].cells++
		if segment == 0 {
			next.Labels.Cells[i] = 0
		} else if next.Labels.Cells[i] != 0 {
			tallies[segment].labelled++
		}
	}
	var queue []int
	for i, segment := range segments.Cells {
		t := &tallies[segment]
		if next.Labels.Cells[i] != 0 {
			queue = append(queue, i)
		} else if segment != 0 && t.labelled < t.cells/4 {
			if t.newRoom == 0 {
				t.newRoom = next.add()
			}
			next.Labels.Cells[i] = t.newRoom
		}
	}
	// The existing rooms grow breadth first into the floor that is left.
	for len(queue) > 0 {
		cell := queue[0]
		queue = queue[1:]
		for n := range m.Neighbours(cell, grid.BySides) {
			if next.Labels.Cells[n] == 0 && segments.Cells[n] != 0 {
				next.Labels.Cells[n] = next.Labels.Cells[cell]
				queue = append(queue, n)
			}
		}
	}
	return next
}

// add appends a room that has no floor yet, and returns its ID.
func (p *Plan) add() (id uint16) {
	id = p.highestID() + 1
	// A room that has this number as its name would hide the new one from Find.
	for p.index(fmt.Sprint(id)) >= 0 {
		id++
	}
	name := fmt.Sprint("room ", id)
	for p.index(name) >= 0 {
		name += "+"
	}
	p.Rooms = append(p.Rooms, Room{id, name})
	return id
}

func (p Plan) index(name string) int {
	return slices.IndexFunc(p.Rooms, func(r Room) bool { return strings.EqualFold(r.Name, strings.TrimSpace(name)) })
}

// Find returns the room with a name, in any letter case, or with a decimal ID. A name takes precedence.
func (p Plan) Find(name string) (Room, error) {
	i := p.index(name)
	id, err := strconv.Atoi(strings.TrimSpace(name))
	if i < 0 && err == nil {
		i = slices.IndexFunc(p.Rooms, func(r Room) bool { return int(r.ID) == id })
	}
	if i >= 0 {
		return p.Rooms[i], nil
	}
	var names []string
	for _, r := range p.Rooms[:min(len(p.Rooms), 12)] {
		names = append(names, r.Name)
	}
	hint := cmp.Or(strings.Join(names, ", "), "map the floor first")
	return Room{}, fmt.Errorf("there is no room %q; there are %d: %s", name, len(p.Rooms), hint)
}

// Floor returns a room's cells, on a layout that just holds them. The mask is empty if the room has no floor.
func (p Plan) Floor(id uint16) grid.Mask {
	low, high := p.Labels.Bounds(id)
	if low.X > high.X {
		return grid.Mask{}
	}
	layout := p.Labels.Crop(geom.Path{low, high}, p.Labels.Resolution)
	return grid.Convert(p.Labels.Resample(layout, 0), func(label uint16) bool { return label == id })
}

// Measure returns a room's area in m², and its point that is furthest from its boundary.
func (p Plan) Measure(id uint16) (area float64, middle geom.Point) {
	floor := p.Floor(id)
	if floor.Size() == 0 {
		return 0, middle
	}
	depths := grid.Depths(floor).Cells
	deepest := slices.Index(depths, slices.Max(depths))
	return floor.Area(floor.Count(true)), floor.Point(deepest)
}

// CheckName returns an error for a name that is empty or too long, or cannot be typed in a comma-separated list.
func CheckName(name string) error {
	forbidden := func(r rune) bool { return r == ',' || unicode.IsControl(r) }
	badLength := name == "" || utf8.RuneCountInString(name) > maxNameLength
	if badLength || !utf8.ValidString(name) || strings.ContainsFunc(name, forbidden) {
		return fmt.Errorf("%.70q cannot be a name; give 1 to %d letters on one line, without a comma", name, maxNameLength)
	}
	return nil
}

// Rename gives a room a new name, which must not refer to another room.
func (p Plan) Rename(room, name string) (Plan, error) {
	name = strings.TrimSpace(name)
	r, err := p.Find(room)
	err = cmp.Or(err, CheckName(name))
	if err != nil {
		return p, err
	}
	if other, err := p.Find(name); err == nil && other != r {
		return p, fmt.Errorf("%q already means room %d; choose another name, or merge the two", name, other.ID)
	}
	if id, err := strconv.Atoi(name); err == nil && id > 0 && id <= int(p.highestID()) && id != int(r.ID) && name != r.Name {
		return p, fmt.Errorf("%q was the number of another room; choose another name", name)
	}
	p.Rooms = slices.Clone(p.Rooms)
	p.Rooms[slices.Index(p.Rooms, r)].Name = name
	return p, nil
}

// Merge adds the floor of the other named rooms to the first, and removes them.
func (p Plan) Merge(names ...string) (Plan, error) {
	var ids []uint16
	for _, name := range names {
		r, err := p.Find(name)
		if err != nil {
			return p, err
		}
		if !slices.Contains(ids, r.ID) {
			ids = append(ids, r.ID)
		}
	}
	if len(ids) < 2 {
		return p, errors.New("name two different rooms or more")
	}
	labels := grid.Convert(p.Labels, func(id uint16) uint16 {
		if slices.Contains(ids, id) {
			return ids[0]
		}
		return id
	})
	merged := func(r Room) bool { return slices.Contains(ids[1:], r.ID) }
	return Plan{labels, slices.DeleteFunc(slices.Clone(p.Rooms), merged), p.beforeEdit(ids...)}, nil
}

// Split cuts a room along the line through two points. The smaller side becomes a new room.
func (p Plan) Split(room string, a, b geom.Point) (Plan, error) {
	r, err := p.Find(room)
	if err != nil {
		return p, err
	}
	var left, right []int
	for i, id := range p.Labels.Cells {
		if id != r.ID {
			continue
		}
		if b.Sub(a).Cross(p.Labels.Point(i).Sub(a)) > 0 {
			left = append(left, i)
		} else {
			right = append(right, i)
		}
	}
	smaller := left
	if len(right) < len(left) {
		smaller = right
	}
	if p.Labels.Area(len(smaller)) < minClosetArea {
		return p, fmt.Errorf("the line leaves less than %g m² of %s on one side; draw it through the room", minClosetArea, r.Name)
	}
	next := Plan{p.Labels.Clone(), slices.Clone(p.Rooms), p.beforeEdit(r.ID)}
	id := next.add()
	next.Labels.Fill(slices.Values(smaller), id)
	return next, nil
}
