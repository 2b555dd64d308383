// Package orderfile reads a day of orders from a CSV file, as a spreadsheet saves it. docs/orders.md describes the columns.
package orderfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wend-robotics/wend/internal/file/input"
)

const (
	limitMB   = 4
	maxOrders = 5000
	maxSpan   = 48 * 3600 // s
)

var (
	neededColumns = []string{"time", "from", "to"}
	otherColumns  = []string{"id", "size", "priority", "deadline", "pin"}

	namedPriorities = map[string]int{"": 0, "low": -1, "normal": 0, "high": 1, "urgent": 2}
	pinForm         = regexp.MustCompile(`^(\d{4,12})?$`)
	// separatorLine is the first line by which Excel names the separator.
	separatorLine = regexp.MustCompile(`(?i)^"?sep=.{1,2}\n`)
)

// Order is one row.
type Order struct {
	Line     int
	ID       string
	From, To string
	// Time and Deadline are in seconds from the start of the day. A Deadline of zero is none.
	Time, Deadline float64
	Size, Priority int
	PIN            string
}

// Day is a file's content.
type Day struct {
	Orders []Order // in order of time
	// Ignored lists the columns that mean nothing here.
	Ignored []string
}

// Read reads a file. Its errors name the file and the line.
func Read(path string) (Day, error) {
	data, err := input.Read(path, limitMB)
	if err != nil {
		return Day{}, err
	}
	day, err := Parse(data)
	if err != nil {
		return Day{}, fmt.Errorf("%s: %w", path, err)
	}
	return day, nil
}

// Parse reads a file's bytes.
func Parse(data []byte) (day Day, err error) {
	rows, err := split(data)
	if err != nil {
		return day, err
	}
	columns, ignored, err := readHeader(rows[0].cells)
	if err != nil {
		return day, fmt.Errorf("line %d: %w", rows[0].line, err)
	}
	day.Ignored = ignored
	var times clock
	ids := map[string]bool{}
	for _, r := range rows[1:] {
		o, err := r.order(columns, len(rows[0].cells), &times)
		if err == nil && ids[o.ID] {
			err = fmt.Errorf("id: %.40q is that of an earlier order; give each its own", o.ID)
		}
		if err != nil {
			return day, fmt.Errorf("line %d: %w", r.line, err)
		}
		ids[o.ID] = true
		day.Orders = append(day.Orders, o)
	}
	slices.SortStableFunc(day.Orders, func(a, b Order) int { return cmp.Compare(a.Time, b.Time) })
	return day, day.startAtZero(times.notation)
}

// startAtZero makes a day by the clock begin with its first order.
func (d Day) startAtZero(n notation) error {
	first, last := d.Orders[0].Time, d.Orders[len(d.Orders)-1].Time
	if n == inSeconds {
		if first > 0 && last < 1 {
			return errors.New("time: these may be fractions of a day; format the column as a time, such as 8:30, and save again")
		}
		first = 0
	}
	if last-first > maxSpan {
		return fmt.Errorf("time: the orders span %.0f hours, which is over the limit of %d", (last-first)/3600, maxSpan/3600)
	}
	for i := range d.Orders {
		o := &d.Orders[i]
		o.Time -= first
		if o.Deadline != 0 {
			o.Deadline -= first
		}
	}
	return nil
}

type row struct {
	line  int
	cells []string
}

// split returns the rows that are not blank, of which there are at least two. The header tells the separator.
func split(data []byte) (rows []row, err error) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return nil, fmt.Errorf("not text (%w); save it as CSV", err)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	text = separatorLine.ReplaceAllString(text, "\n")
	header, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	reader := csv.NewReader(strings.NewReader(text))
	byCount := func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) }
	reader.Comma = slices.MaxFunc([]rune(",;\t"), byCount)
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, reader.Comma != '\t'
	for len(rows) <= maxOrders+1 {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && len(rows) < 2:
			return nil, errors.New("has no orders; give the line time,from,to and then a line for each")
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, fmt.Errorf("%w; save it as CSV", err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if strings.Join(cells, "") != "" {
			line, _ := reader.FieldPos(0)
			rows = append(rows, row{line, cells})
		}
	}
	return nil, fmt.Errorf("over the limit of %d orders; split the file", maxOrders)
}

func readHeader(cells []string) (columns map[string]int, ignored []string, err error) {
	columns = map[string]int{}
	for i, cell := range cells {
		name := strings.ToLower(cell)
		_, repeated := columns[name]
		switch {
		case repeated:
			return nil, nil, fmt.Errorf("two columns are called %s; remove one", name)
		case slices.Contains(neededColumns, name) || slices.Contains(otherColumns, name):
			columns[name] = i
		case name != "":
			ignored = append(ignored, cell)
		}
	}
	for _, name := range neededColumns {
		if _, has := columns[name]; !has {
			return nil, nil, fmt.Errorf("no column is called %s; begin a CSV file with the line time,from,to", name)
		}
	}
	return columns, ignored, nil
}

func (r row) order(columns map[string]int, width int, times *clock) (o Order, err error) {
	cell := func(name string) string {
		if i, has := columns[name]; has && i < len(r.cells) {
			return r.cells[i]
		}
		return ""
	}
	o = Order{Line: r.line, ID: cmp.Or(cell("id"), fmt.Sprint("line ", r.line)), From: cell("from"), To: cell("to"), PIN: cell("pin")}
	o.Size, err = strconv.Atoi(cmp.Or(cell("size"), "1"))
	switch {
	case strings.Join(r.cells[min(width, len(r.cells)):], "") != "":
		return o, errors.New("has more cells than the first line; put quotes around one that holds the separator")
	case strings.ContainsRune(o.ID+o.From+o.To, '\ufffd'):
		return o, errors.New("is not in UTF-8; save the file as CSV UTF-8")
	case o.To == "":
		return o, errors.New("to: is empty; name a room")
	case err != nil || o.Size < 1 || o.Size > 64:
		return o, fmt.Errorf("size: cannot use %.40q; give the number of compartments that the order takes", cell("size"))
	case !pinForm.MatchString(o.PIN):
		return o, errors.New("pin: give 4 to 12 digits; format the column as text, so that it keeps leading zeros")
	}
	o.Priority, err = parsePriority(cell("priority"))
	if err != nil {
		return o, err
	}
	o.Time, err = times.parse(cell("time"))
	if err != nil {
		return o, fmt.Errorf("time: %w", err)
	}
	o.Deadline, err = times.parseAfter(cell("deadline"), o.Time)
	if err != nil {
		return o, fmt.Errorf("deadline: %w", err)
	}
	return o, nil
}

func parsePriority(text string) (int, error) {
	if priority, named := namedPriorities[strings.ToLower(text)]; named {
		return priority, nil
	}
	priority, err := strconv.Atoi(text)
	if err != nil || priority < -10 || priority > 10 {
		return 0, fmt.Errorf("priority: cannot use %.40q; give low, normal, high, urgent, or a whole number from -10 to 10", text)
	}
	return priority, nil
}
