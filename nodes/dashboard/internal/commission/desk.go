package commission

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/state"
)

// ErrOutdated is the error for a request that is based on an earlier revision of the draft.
var ErrOutdated = errors.New("the draft has been changed elsewhere meanwhile; look at it, and try again")

// StorageError is a failure to write.
type StorageError struct{ error }

// Map is a copy of one of the robot's maps. What is placed on it stays true while the robot goes on mapping.
type Map struct {
	ID int `json:"id"`
	// Source is the mapper's id of the floor.
	Source uint16           `json:"source"`
	Grid   state.Grid[int8] `json:"grid"`
	// Docks are those that the robot knew there.
	Docks []Pose `json:"docks"`
}

// Work is the content of commission.json. Nothing in it is modified; a change replaces it.
type Work struct {
	// Revision counts the changes of the draft. Saved is the one that was last written as a building file, or 0.
	Revision int   `json:"revision"`
	Saved    int   `json:"saved"`
	Draft    Draft `json:"draft"`
	Maps     []Map `json:"maps"` // by rising id
}

// Check implements [state.Content].
func (w Work) Check() error { return w.Draft.checkForm(w.grids()) }

func (w Work) grids() map[int]grid.Occupancy {
	grids := map[int]grid.Occupancy{}
	for _, m := range w.Maps {
		grids[m.ID] = m.Grid.Grid
	}
	return grids
}

// Status is what a viewer is shown.
type Status struct {
	Work
	// Checked is false until Problems are those of this revision.
	Checked  bool
	Problems []Problem
}

// Desk holds the draft. It is safe for concurrent use. Its methods wait for the disk, so no callback of a node may call them.
type Desk struct {
	// Check must be set before [Desk.KeepChecking]. Without it, no draft can be saved.
	Check Check

	store   state.Store[Work] // Its folder is "" if nothing is stored.
	show    func(Status)
	changed chan struct{}

	mutex  sync.Mutex
	status Status
}

// Open restores the draft of a state folder, which the caller has locked. It calls show now and after each change.
func Open(folder string, show func(Status)) (*Desk, error) {
	d := &Desk{store: state.Store[Work]{Folder: folder, Name: "commission"}, show: show, changed: make(chan struct{}, 1)}
	if folder != "" {
		work, err := d.store.Load()
		if err != nil {
			return nil, err
		}
		if work != nil {
			d.status.Work = *work
		}
	}
	show(d.status)
	return d, nil
}

// AddMap returns the id that it gives the map. It drops the maps that no floor has.
func (d *Desk) AddMap(m Map) (id int, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	next := d.status
	m.ID = 1
	if len(next.Maps) > 0 {
		m.ID += next.Maps[len(next.Maps)-1].ID
	}
	next.Maps = slices.DeleteFunc(slices.Clone(next.Maps), func(old Map) bool {
		return !slices.ContainsFunc(next.Draft.Floors, func(f Floor) bool { return f.Map == old.ID })
	})
	next.Maps = append(next.Maps, m)
	return m.ID, d.commit(next)
}

// Replace takes a draft in place of that of a revision.
func (d *Desk) Replace(revision int, draft Draft) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if revision != d.status.Revision {
		return ErrOutdated
	}
	next := d.status
	next.Revision++
	next.Draft, next.Checked = draft, false
	if err := next.Check(); err != nil {
		return err
	}
	if err := d.commit(next); err != nil {
		return err
	}
	select {
	case d.changed <- struct{}{}:
	default: // A check is due already.
	}
	return nil
}

// commit changes nothing unless the change is on the disk. The caller holds the mutex.
func (d *Desk) commit(next Status) error {
	if d.store.Folder != "" {
		if err := d.store.Save(next.Work); err != nil {
			return StorageError{fmt.Errorf("cannot store %s: %w; the draft is as it was", d.store.Path(), err)}
		}
	}
	d.status = next
	d.show(next)
	return nil
}
