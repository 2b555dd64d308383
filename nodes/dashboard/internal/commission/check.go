package commission

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/wend-robotics/wend/internal/format/buildingfile"
	"github.com/wend-robotics/wend/nav/building"
)

// Check lists what is wrong with a building file. A problem that has no place is on the floor -1.
type Check func(file string) []building.Problem

// Problem is a mistake in a draft. Floor and At are empty if it has no place.
type Problem struct {
	Text  string `json:"text"`
	Floor string `json:"floor,omitempty"`
	At    *Point `json:"at,omitempty"`
}

// KeepChecking checks the draft now and after each change, until ctx is done. A large building takes seconds, so no edit waits for it.
func (d *Desk) KeepChecking(ctx context.Context) {
	for {
		d.checked()
		select {
		case <-d.changed:
		case <-ctx.Done():
			return
		}
	}
}

// checked returns the present draft with its problems.
func (d *Desk) checked() Status {
	d.mutex.Lock()
	s := d.status
	d.mutex.Unlock()
	if s.Checked {
		return s
	}
	s.Problems, s.Checked = d.problems(s.Work), true
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.status.Revision == s.Revision {
		d.status.Problems, d.status.Checked = s.Problems, true
		d.show(d.status)
	}
	return s
}

// problems checks the very files that saving would write.
func (d *Desk) problems(w Work) (problems []Problem) {
	switch {
	case len(w.Draft.Floors) == 0:
		return []Problem{{Text: "the building has no floor; add one"}}
	case d.Check == nil:
		return []Problem{{Text: "this program cannot check a building"}}
	}
	folder, err := os.MkdirTemp("", "wend-draft")
	if err == nil {
		defer os.RemoveAll(folder) //nolint:errcheck // The folder is temporary.
		err = w.write(folder)
	}
	if err != nil {
		return []Problem{{Text: fmt.Sprintf("the draft cannot be checked: %v; make room, and change the draft to try again", err)}}
	}
	// The page has neither the temporary files nor a field other_docks.
	whereInTheFiles := regexp.MustCompile(regexp.QuoteMeta(folder) + `/\S+ |other_docks\[\d+\]: `)
	for _, found := range d.Check(filepath.Join(folder, buildingfile.Name)) {
		p := Problem{Text: forThePage.Replace(whereInTheFiles.ReplaceAllString(found.Text, ""))}
		if found.Floor >= 0 {
			p.Floor, p.At = w.Draft.Floors[found.Floor].Name, &Point{found.X, found.Y}
		}
		problems = append(problems, p)
	}
	return problems
}

// forThePage rewords the advice that speaks of the file's fields.
var forThePage = strings.NewReplacer(
	"add dock: [x, y, yaw] to one", "place one",
	"add it to the floors of one", "place a lift on it",
	"floors: name at least two", "place it on at least two floors",
	"cabin, door_width: give metres; ", "",
	"from, to: ", "its jambs are ",
	"give its two jambs, from", "they must be from",
)
