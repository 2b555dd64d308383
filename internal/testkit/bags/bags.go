// Package bags reads and writes whole bags, for tests that make one of another.
package bags

import (
	"cmp"
	"database/sql"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/format/mcap"
	"github.com/wend-robotics/wend/internal/format/rosbag"
)

// schema has those of rosbag2's tables and columns that every distribution writes.
const schema = `
CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, serialization_format TEXT NOT NULL);
CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER NOT NULL, timestamp INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX timestamp_idx ON messages(timestamp ASC);
PRAGMA journal_mode = OFF;
BEGIN`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns the messages of a bag that must be whole.
func Read(t testing.TB, path string) []mcap.Message {
	t.Helper()
	messages, warnings := Salvage(t, path)
	if len(warnings) > 0 {
		t.Fatal(warnings)
	}
	return messages
}

// Salvage returns what can be read of a bag.
func Salvage(t testing.TB, path string) (messages []mcap.Message, warnings []string) {
	t.Helper()
	bag, err := rosbag.Open(path)
	must(t, err)
	must(t, bag.Read(func(*mcap.Channel) bool { return true }, func(m mcap.Message) error {
		m.Data = slices.Clone(m.Data)
		messages = append(messages, m)
		return nil
	}))
	return messages, bag.Warnings
}

// Write makes a file in the storage that its name says.
func Write(t testing.TB, path string, messages iter.Seq[mcap.Message]) {
	t.Helper()
	if filepath.Ext(path) == ".db3" {
		writeSQLite(t, path, messages)
		return
	}
	file, err := os.Create(path)
	must(t, err)
	w := mcap.NewWriter(file)
	for m := range messages {
		must(t, w.Write(m))
	}
	must(t, cmp.Or(w.Close(), file.Close()))
}

func writeSQLite(t testing.TB, path string, messages iter.Seq[mcap.Message]) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	db.SetMaxOpenConns(1)
	execute := func(statement string, values ...any) {
		_, err := db.Exec(statement, values...)
		must(t, err)
	}
	execute(schema)
	ids := map[string]int{}
	for m := range messages {
		topic := m.Channel.Topic
		if ids[topic] == 0 {
			ids[topic] = len(ids) + 1
			execute("INSERT INTO topics VALUES (?, ?, ?, 'cdr')", ids[topic], topic, m.Channel.Type)
		}
		execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", ids[topic], int64(m.Time), m.Data)
	}
	execute("COMMIT")
	must(t, db.Close())
}
