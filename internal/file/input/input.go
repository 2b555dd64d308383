// Package input reads the files that users write. Each of its errors is one line that says what is wrong and how to fix it.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Read returns a file's bytes, or refuses a file of more than limit megabytes.
func Read(path string, limitMB int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer f.Close()
	return readAll(path, f, limitMB)
}

// ExpandHome puts the user's home folder in place of a leading ~, as a shell would.
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	return home + path[1:]
}

// readAll is [Read] for a stream that came from path.
func readAll(path string, r io.Reader, limitMB int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limitMB<<20+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	if int64(len(data)) > limitMB<<20 {
		return nil, fmt.Errorf("%s: larger than the limit of %d MB; use a smaller file", path, limitMB)
	}
	return data, nil
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w; check the path", path, cause.Err)
	}
	return fmt.Errorf("%s: damaged or cut short (%w); copy the file again", path, err)
}

// Suggest proposes the choice that word most likely meant, or lists them all.
func Suggest(word string, choices []string) string {
	best := ""
	least := max(2, len(word)/3) + 1
	for _, choice := range choices {
		if d := editDistance(strings.ToLower(word), choice); d < least {
			best, least = choice, d
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "use one of: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(choices))), ", ")
}

// editDistance returns the Levenshtein distance between two strings.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
