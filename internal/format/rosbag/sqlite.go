package rosbag

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/wend-robotics/wend/internal/format/mcap"
)

var errNotSQLite = errors.New("this is no SQLite file of rosbag2")

// readSQLiteStream copies a database to a temporary file, since SQLite cannot read a stream.
func readSQLiteStream(content io.Reader, v mcap.Visitor) error {
	file, err := os.CreateTemp("", "wend-*.db3")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // The file is temporary.
	defer file.Close()
	_, err = io.Copy(file, content)
	if _, diskFault := errors.AsType[*fs.PathError](err); diskFault {
		return fmt.Errorf("cannot unpack the bag: %w; set TMPDIR to a folder with more room", err)
	}
	if err != nil {
		err = mcap.ErrCutShort
	}
	return cmp.Or(readSQLite(file.Name(), v), err)
}

func readSQLite(path string, v mcap.Visitor) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// Without writable_schema, SQLite refuses the whole of a file that is cut short.
	address := url.URL{Scheme: "file", Path: absolute, RawQuery: "mode=ro&_pragma=writable_schema(1)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // It was only read.
	channels, err := wantedChannels(db, v)
	if err == nil {
		err = readMessages(db, channels, v)
	}
	fault, isSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case !isSQLite:
		return err
	case isCorrupt(err):
		return fmt.Errorf("%w, or damaged", mcap.ErrCutShort)
	case fault.Code() == codes.SQLITE_NOTADB || fault.Code() == codes.SQLITE_ERROR:
		return errNotSQLite
	}
	return fmt.Errorf("%s: %w", path, err)
}

func isCorrupt(err error) bool {
	fault, isSQLite := errors.AsType[*sqlite.Error](err)
	return isSQLite && fault.Code()&0xFF == codes.SQLITE_CORRUPT // The higher bits say more.
}

func wantedChannels(db *sql.DB, v mcap.Visitor) (map[int64]*mcap.Channel, error) {
	rows, err := db.Query("SELECT id, name, type FROM topics WHERE serialization_format = 'cdr'")
	if err != nil {
		return nil, err
	}
	defer rows.Close() //nolint:errcheck // Err reports the same.
	channels := map[int64]*mcap.Channel{}
	for rows.Next() {
		var id int64
		c := &mcap.Channel{}
		if err := rows.Scan(&id, &c.Topic, &c.Type); err != nil {
			return nil, fmt.Errorf("%w: %w", mcap.ErrDamaged, err)
		}
		if v.Channel(c) {
			channels[id] = c
		}
	}
	return channels, rows.Err()
}

// readMessages goes by time, since threads that compress messages store them out of order. Where the index of times
// is damaged, it goes on in the order of the rows.
func readMessages(db *sql.DB, channels map[int64]*mcap.Channel, v mcap.Visitor) error {
	var ids []string
	for id := range channels {
		ids = append(ids, strconv.FormatInt(id, 10))
	}
	r := rowReader{db: db, channels: channels, visitor: v, topics: strings.Join(ids, ","), time: math.MinInt64}
	err := r.read("", "timestamp, id")
	if isCorrupt(err) {
		err = cmp.Or(r.read("NOT INDEXED", "id"), err)
	}
	return err
}

// rowReader remembers the last row that it has read.
type rowReader struct {
	db       *sql.DB
	channels map[int64]*mcap.Channel
	visitor  mcap.Visitor
	topics   string
	time, id int64
}

func (r *rowReader) read(indexing, order string) error {
	const query = "SELECT id, topic_id, timestamp, data FROM messages %s WHERE topic_id IN (%s) AND (timestamp, id) > (?, ?) ORDER BY %s"
	rows, err := r.db.Query(fmt.Sprintf(query, indexing, r.topics, order), r.time, r.id)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Err reports the same.
	for rows.Next() {
		var topic int64
		var data sql.RawBytes
		if err := rows.Scan(&r.id, &topic, &r.time, &data); err != nil || r.channels[topic] == nil {
			return fmt.Errorf("%w: a row is no message", mcap.ErrDamaged)
		}
		if err := r.visitor.Message(mcap.Message{Channel: r.channels[topic], Time: time.Duration(r.time), Data: data}); err != nil {
			return err
		}
	}
	return rows.Err()
}
