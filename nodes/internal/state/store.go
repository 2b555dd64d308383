// Package state persists what nodes know, as versioned JSON files in the state folder. A file is replaced atomically,
// and a file that cannot be read is never replaced. docs/memory.md lists the files.
//
// [Store] reads, writes and locks one file. [File] ties a Store to the lifetime and the diagnostics of a node.
// [FloorFile] is a File that each floor of a home has one of.
package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/wend-robotics/wend/internal/file/input"
)

const defaultLimitMB = 512

// Store is the versioned file Name.json in Folder.
type Store[T Content] struct {
	Folder, Name string
	// LimitMB is the size of the largest file that Load accepts. Zero means 512.
	LimitMB int64

	lock *os.File
}

// Path returns the path of the file.
func (s *Store[T]) Path() string { return filepath.Join(s.Folder, s.Name+".json") }

// Lock creates the folder and takes an exclusive lock on the file. It fails at once if another Store holds the lock,
// in this process or any other.
func (s *Store[T]) Lock() error {
	lock, err := s.openLockFile()
	if err != nil {
		return fmt.Errorf("%s: cannot be the state folder: %w; choose one that you can write to", s.Folder, withoutPath(err))
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		inUse := fmt.Errorf("%s: another Wend uses this state folder; stop it, or choose another", s.Folder)
		return errors.Join(inUse, lock.Close())
	}
	s.lock = lock
	return nil
}

func (s *Store[T]) openLockFile() (*os.File, error) {
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(s.Folder, "."+s.Name+".lock"), os.O_CREATE|os.O_RDWR, 0o600)
}

// Locked reports whether s holds the lock.
func (s *Store[T]) Locked() bool { return s.lock != nil }

// Unlock releases the lock, if s holds it.
func (s *Store[T]) Unlock() {
	if s.lock != nil {
		_ = s.lock.Close() // Nothing was written to it.
		s.lock = nil
	}
}

// Load returns the stored content, or nil if there is no file yet. It refuses a file that is damaged or has a later
// version. It needs no lock, and changes nothing on disk.
func (s *Store[T]) Load() (*T, error) {
	content, _, err := s.load()
	return content, err
}

// load also returns the file's text.
func (s *Store[T]) load() (*T, []byte, error) {
	path := s.Path()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	text, err := input.Read(path, cmp.Or(s.LimitMB, defaultLimitMB))
	if err != nil {
		return nil, nil, err
	}
	content, err := decode[T](text)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, text, nil
}

// Save replaces the file atomically, and returns once the new file would survive a power cut.
// The caller should hold the lock.
func (s *Store[T]) Save(content T) error {
	text, err := encode(content)
	if err != nil {
		return err
	}
	return s.replace(text)
}

func (s *Store[T]) replace(text []byte) error {
	path := s.Path()
	if err := renameio.WriteFile(path, text, 0o600, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return withoutPath(err)
	}
	// The rename is durable only once the folder is synced.
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// withoutPath reduces an error to its errno, because the name of a temporary file means nothing to the user.
func withoutPath(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
