package rosbag

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/file/input"
)

const (
	metadataFile    = "metadata.yaml"
	metadataLimitMB = 16
	zstdSuffix      = ".zstd"
)

// storage returns ".mcap" or ".db3" for a file of messages, compressed or not, and "" for any other.
func storage(path string) string {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), zstdSuffix))
	if extension != ".mcap" && extension != ".db3" {
		return ""
	}
	return extension
}

func isCompressed(path string) bool { return strings.EqualFold(filepath.Ext(path), zstdSuffix) }

// Is reports whether a path names a bag: its folder, its metadata.yaml, or one of its files.
func Is(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || storage(path) != "" || filepath.Base(path) == metadataFile
}

// Open finds the files of a bag. A recorder that was killed leaves no metadata.yaml, so none is needed.
func Open(path string) (*Bag, error) {
	b := &Bag{Path: path, Metadata: map[string]map[string]string{}}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w; check the name of the bag", path, errors.Unwrap(err))
	case info.IsDir():
		return b, b.findFiles(path)
	case filepath.Base(path) == metadataFile:
		return b, b.findFiles(filepath.Dir(path))
	case storage(path) == "":
		return nil, fmt.Errorf("%s: this is no ROS 2 bag; give its folder, or a file named .mcap or .db3. "+
			"rosbags-convert turns a ROS 1 bag into one", path)
	}
	b.Files = []string{path}
	return b, nil
}

func (b *Bag) findFiles(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if storage(entry.Name()) != "" && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	// rosbag2 leaves a file beside its compressed self, both when it plays and when it is killed while compressing.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return isCompressed(name) && slices.Contains(names, strings.TrimSuffix(name, filepath.Ext(name)))
	})
	// The files end in _0 to _9, _10 and so on.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(stem(a)), len(stem(b))) })
	if len(names) == 0 {
		return fmt.Errorf("%s: no .mcap or .db3 file is in this folder; give that of a ROS 2 bag", folder)
	}
	for _, name := range names {
		if series(name) != series(names[0]) {
			return fmt.Errorf("%s: %s and %s are not parts of one bag; name one file", folder, names[0], name)
		}
		b.Files = append(b.Files, filepath.Join(folder, name))
	}
	b.warnOfMissingFiles(filepath.Join(folder, metadataFile), len(names))
	return nil
}

// stem returns a file's name without its extensions.
func stem(name string) string { return name[:strings.LastIndex(strings.ToLower(name), storage(name))] }

// series returns what the names of one bag's files have in common.
func series(name string) string { return strings.TrimRight(stem(name), "0123456789") }

func (b *Bag) warnOfMissingFiles(path string, found int) {
	var metadata struct {
		Bag struct {
			Files []string `yaml:"relative_file_paths"`
		} `yaml:"rosbag2_bagfile_information"`
	}
	text, err := input.Read(path, metadataLimitMB)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil || yaml.Unmarshal(text, &metadata) != nil {
		b.Warn(path + ": it cannot be read; going on with the files beside it")
	} else if len(metadata.Bag.Files) > found {
		b.Warn(fmt.Sprintf("%s: it lists %d files, and only %d are there", path, len(metadata.Bag.Files), found))
	}
}
