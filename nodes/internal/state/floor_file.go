package state

import (
	"os"
	"slices"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// Source says where the content of a [FloorFile] comes from.
type Source bool

const (
	// Learnt content is what the robot has found out. It is taken back if the robot was mistaken about its floor.
	Learnt Source = true
	// Given content is the owner's, and stays.
	Given Source = false
)

// FloorFile is a [File] that each floor has one of. It saves to that of the floor that is shown.
// Without a state folder, the floors last as long as the node.
type FloorFile[T Content] struct {
	*File[T]
	// OnChange is called with the content, or nil, after the floor has changed or what was learnt has been taken back.
	OnChange func(*T)

	folder, name string
	source       Source
	floor        uint16
	texts        map[uint16][]byte // the file of each floor that has one; writing guards it

	searches     uint32 // as last published
	beforeSearch []byte // the floor's file when the robot last began to look for its floor, or entered this one
}

// OpenFloorFile is like [Open], and returns the content for the floor that the robot was last on. It fails if the file of
// any floor is damaged. The file stays on that floor until [FloorFile.Update] or [FloorFile.Follow] is called.
func OpenFloorFile[T Content](n *ros.Node, p Params, name string, source Source) (*FloorFile[T], *T, error) {
	list, err := LoadFloorList(p)
	if err != nil {
		return nil, nil, err
	}
	file, err := lock[T](n, p, name)
	if err != nil {
		return nil, nil, err
	}
	f := &FloorFile[T]{File: file, folder: p.Folder, name: name, source: source, floor: list.Current, texts: map[uint16][]byte{}}
	f.write = f.writeContent
	if p.Folder == "" {
		return f, nil, nil
	}
	var current *T
	for _, floor := range list.Floors {
		content, text, err := f.storeOf(floor.ID).load()
		if err != nil {
			return nil, nil, err
		}
		f.texts[floor.ID] = text
		if floor.ID == f.floor {
			current = content
		}
	}
	f.beforeSearch = f.texts[f.floor]
	return f, current, nil
}

// Floor returns the id of the floor whose file this is.
func (f *FloorFile[T]) Floor() uint16 { return f.floor }

// Folder returns that floor's folder, or "" without a state folder.
func (f *FloorFile[T]) Folder() string {
	if f.folder == "" {
		return ""
	}
	return floordir.Path(f.folder, f.floor)
}

// Of returns the content that a floor was last saved with, or nil. Any goroutine may call it.
func (f *FloorFile[T]) Of(floor uint16) *T {
	f.writing.Lock()
	text := f.texts[floor]
	f.writing.Unlock()
	if text == nil {
		return nil
	}
	content, _ := decode[T](text) // The text has been read or written before.
	return content
}

// Follow keeps the file on the floor that the mapper shows, and sets OnChange.
func (f *FloorFile[T]) Follow(onChange func(*T)) {
	f.OnChange = onChange
	OnFloors(f.node, f.Update)
}

// Update goes to the floor that a message shows.
func (f *FloorFile[T]) Update(m *wend_msgs.Storeys) {
	changed := f.switchFile(m)
	if changed {
		f.OnChange(f.Of(f.floor))
	}
}

// switchFile finishes with the present content if a message asks for that, and reports whether other content takes its place.
func (f *FloorFile[T]) switchFile(m *wend_msgs.Storeys) (changed bool) {
	searchBegins := m.Searches != f.searches
	if !searchBegins && m.Shown == f.floor {
		return false
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	removed := !slices.ContainsFunc(m.Floors, func(s wend_msgs.Storey) bool { return s.ID == f.floor })
	// A node that has just started has learnt nothing in the search before.
	takenBack := m.Mistaken && m.Searches == f.searches+1 && f.source == Learnt
	if removed || takenBack {
		f.write = func(T) error { return nil }
	}
	f.flush()
	f.write = f.writeContent
	f.epoch++
	switch {
	case removed:
		delete(f.texts, f.floor)
		f.failure = nil
	case takenBack:
		f.failure = f.writeText(f.beforeSearch)
	}

	changed = takenBack || m.Shown != f.floor
	f.floor, f.searches = m.Shown, m.Searches
	f.beforeSearch = f.texts[f.floor]
	return changed
}

func (f *FloorFile[T]) storeOf(floor uint16) *Store[T] {
	return &Store[T]{Folder: floordir.Path(f.folder, floor), Name: f.name}
}

func (f *FloorFile[T]) writeContent(content T) error {
	text, err := encode(content)
	if err != nil {
		return storeError(f.storeOf(f.floor).Path(), err)
	}
	return f.writeText(text)
}

// writeText replaces the floor's file, or deletes it if the text is nil.
func (f *FloorFile[T]) writeText(text []byte) (err error) {
	store := f.storeOf(f.floor)
	switch {
	case f.folder == "":
	case text == nil:
		err = os.RemoveAll(store.Path())
	default:
		_ = os.MkdirAll(store.Folder, 0o700) // If this fails, so does the next step.
		err = store.replace(text)
	}
	if err == nil {
		f.texts[f.floor] = text
	}
	return storeError(store.Path(), err)
}
