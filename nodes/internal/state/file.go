package state

import (
	"fmt"
	"sync"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/ros"
)

// Params name the state folder.
type Params struct {
	Folder string `param:"state_folder" doc:"folder that stores what the robot has learnt; if empty, nothing is stored"`
}

// File is a [Store] that one node keeps locked until it closes. A failed save is reported on the diagnostics topic.
// Without a state folder, a File is always empty and every save succeeds.
type File[T Content] struct {
	node    *ros.Node
	store   *Store[T] // store is nil without a state folder.
	failure error     // failure is the result of the last save.

	// flush saves what [File.Autosave] has not saved yet.
	flush func()

	// writing guards the file and the fields below, because a background save may still run when the node closes or
	// goes on to another floor. That advances the epoch, and a save from an earlier one is dropped.
	writing sync.Mutex
	epoch   int
	// write stores content. A [FloorFile] replaces it.
	write func(content T) error
}

// Open locks the file name.json until the node closes, and returns its content. The content is nil if there is no
// file yet.
func Open[T Content](n *ros.Node, p Params, name string) (*File[T], *T, error) {
	f, err := lock[T](n, p, name)
	if err != nil || f.store == nil {
		return f, nil, err
	}
	f.write = func(content T) error { return storeError(f.store.Path(), f.store.Save(content)) }
	content, err := f.store.Load()
	return f, content, err
}

// lock returns a File that does not write yet.
func lock[T Content](n *ros.Node, p Params, name string) (*File[T], error) {
	f := &File[T]{node: n, flush: func() {}, write: func(T) error { return nil }}
	faults.Report(n, f.fault)
	if p.Folder == "" {
		return f, nil
	}
	f.store = &Store[T]{Folder: p.Folder, Name: name}
	if err := f.store.Lock(); err != nil {
		return nil, err
	}
	n.OnClose(f.close)
	return f, nil
}

// Save returns once the content is on disk.
func (f *File[T]) Save(content T) error {
	f.failure = f.write(content)
	return f.failure
}

// Err returns the error of the last save, or nil if it succeeded.
func (f *File[T]) Err() error { return f.failure }

func storeError(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("cannot store %s: %w; the earlier file is unharmed, so make room and run again", path, cause)
}

func (f *File[T]) fault() faults.Fault {
	if f.failure == nil {
		return faults.Fault{}
	}
	return faults.Fault{Name: wend_msgs.RunMissionResultNotStored, Message: f.failure.Error()}
}

func (f *File[T]) close() {
	f.writing.Lock()
	defer f.writing.Unlock()
	f.flush()
	f.epoch++
	f.store.Unlock()
}
