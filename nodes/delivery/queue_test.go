package delivery

import (
	"bytes"
	"os"
	"testing"
)

// Release 23055cb wrote the file during a ride in a lift, with two orders delivered and two open.
func TestAQueueOfTheReleaseIsSavedWhole(t *testing.T) {
	want, err := os.ReadFile("testdata/release/delivery.json")
	if err != nil {
		t.Fatal(err)
	}
	q := newQueue(t.TempDir())
	if err := os.WriteFile(q.store.Path(), want, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := q.open(); err != nil {
		t.Fatal(err)
	}
	defer q.store.Unlock()
	if err := q.update(func(*stored) {}); err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(q.store.Path())
	if err != nil {
		t.Fatal(err)
	}
	want = bytes.Replace(want, []byte(`"version": 1`), []byte(`"version": 2`), 1)
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
