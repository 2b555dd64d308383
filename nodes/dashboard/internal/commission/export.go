package commission

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/wend-robotics/wend/internal/format/buildingfile"
)

// folderName is that of the saved building, in the state folder and in the archive.
const folderName = "building"

// File returns where a building is saved in a state folder.
func File(stateFolder string) string {
	return filepath.Join(stateFolder, folderName, buildingfile.Name)
}

func (w Work) write(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	names, files := buildingfile.EncodeSurveyed(w.Draft.building(w.grids()))
	return names.Write(folder, files)
}

// sound returns the present draft, or an error if it has a mistake.
func (d *Desk) sound() (Work, error) {
	s := d.checked()
	if len(s.Problems) > 0 {
		return s.Work, fmt.Errorf("the draft is kept, but gives no building file until its mistakes are mended; 1 of %d: %s",
			len(s.Problems), s.Problems[0].Text)
	}
	return s.Work, nil
}

// Save writes a revision as [File] with its maps. A draft with mistakes leaves the earlier files as they are.
func (d *Desk) Save(revision int) error {
	if d.store.Folder == "" {
		return errors.New("the robot has no state folder to save in; download the building")
	}
	work, err := d.sound()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if revision != work.Revision || revision != d.status.Revision {
		return ErrOutdated
	}
	if err != nil {
		return err
	}
	file := File(d.store.Folder)
	if err := work.write(filepath.Dir(file)); err != nil {
		return StorageError{fmt.Errorf("cannot write %s: %w; the draft is kept", file, err)}
	}
	next := d.status
	next.Saved = revision
	return d.commit(next)
}

// Zip returns an archive of the files that [Desk.Save] would write.
func (d *Desk) Zip() ([]byte, error) {
	work, err := d.sound()
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	names, files := buildingfile.EncodeSurveyed(work.Draft.building(work.grids()))
	for _, name := range names {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(folderName, name), Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}
