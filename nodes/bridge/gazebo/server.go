package gazebo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/sdf"
)

// maxRestarts is how often a hung Gazebo is replaced in one run.
const maxRestarts = 3

var errHung = errors.New("it hangs")

// server keeps Gazebo running, in one launch after another. It runs on background goroutines, and reaches the node only through Post.
type server struct {
	sdf.Facts
	file, text string // the world's SDF, as a path or else as text
	partition  gz.Partition
	seed       int32
	node       *ros.Node
	failed     chan<- error

	requests chan request
	current  atomic.Pointer[launch] // nil until time first runs
	gazebo   *gz.Gazebo
	log      *gz.Log
	troubled atomic.Bool // the log is worth keeping

	ctx     context.Context //nolint:containedctx // it is the server's own lifetime
	end     context.CancelCauseFunc
	running sync.WaitGroup
}

func newServer(n *ros.Node, failed chan<- error) (*server, error) {
	const queueSize = 5000
	partition, err := gz.PartitionFromEnvironment()
	return &server{node: n, failed: failed, partition: partition, requests: make(chan request, queueSize)}, err
}

func (s *server) publish(topic string, m gz.Message) {
	if l := s.current.Load(); l != nil {
		l.publishers[topic](m)
	}
}

// enqueue adds a service call to the queue. The calls are made one after another.
func (s *server) enqueue(r request) {
	select {
	case s.requests <- r:
	case <-s.ctx.Done():
	}
}

// warn logs a trouble that the run survives.
func (s *server) warn(text string) {
	s.troubled.Store(true)
	s.log.Note(text)
	s.node.Post(func() { s.node.Log().Warn(text, "log", s.log.Path()) })
}

func (s *server) start(b *Bridge) {
	s.ctx, s.end = context.WithCancelCause(context.Background())
	s.node.OnClose(func() {
		s.end(nil)
		s.running.Wait()
	})
	s.seed = s.node.Rand().Int32()
	s.running.Go(func() { s.repeatClock(b) })
	s.running.Go(func() {
		err := s.serve(b)
		s.end(err)
		if !errors.Is(err, context.Canceled) {
			s.failed <- err
		}
	})
}

// repeatClock serves the nodes that join while time stands still.
func (s *server) repeatClock(b *Bridge) {
	const period = 250 * time.Millisecond
	for {
		s.node.Post(b.publishClock)
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(period):
		}
	}
}

// serve runs Gazebo until the server ends, and returns why it has. The log is kept only if something went wrong.
func (s *server) serve(b *Bridge) (err error) {
	s.gazebo, err = gz.Find(s.ctx)
	if err != nil {
		return errors.Join(context.Cause(s.ctx), err)
	}
	s.log, err = gz.NewLog()
	if err != nil {
		return err
	}
	s.node.Post(func() {
		s.node.Log().Info("starting Gazebo", "version", s.gazebo.Version, "GZ_PARTITION", s.partition.Name, "log", s.log.Path())
	})
	err = s.launchUntilDone(b)
	_ = s.log.Close() // The run matters more than its log.
	if !errors.Is(err, context.Canceled) {
		return s.withLog(err)
	}
	if !s.troubled.Load() {
		_ = os.Remove(s.log.Path()) // It is among the temporary files.
	}
	return err
}

// withLog adds the log's name and its last lines to an error.
func (s *server) withLog(err error) error {
	ending := ""
	if lines := s.log.LastLines(); lines != nil {
		ending = ", where Gazebo's last lines are: " + strings.Join(lines, " | ")
	}
	return fmt.Errorf("%w; see %s%s", err, s.log.Path(), ending)
}

// launchUntilDone launches Gazebo, and again from the same moment whenever it hangs.
// The nodes follow its clock, so for them no time passes meanwhile.
func (s *server) launchUntilDone(b *Bridge) error {
	path := s.file
	if path == "" {
		path = strings.TrimSuffix(s.log.Path(), ".log") + ".sdf"
		defer os.Remove(path) //nolint:errcheck // it is temporary
		if err := os.WriteFile(path, []byte(s.text), 0o600); err != nil {
			return err
		}
	}
	var hang error
	for restarts := 0; ; restarts++ {
		from, err := s.ask(b.snapshot)
		switch {
		case err != nil:
			return err
		case hang != nil && from.obstacle != "":
			return fmt.Errorf("%w, and cannot go on from here, since %s", hang, from.obstacle)
		case restarts > maxRestarts:
			return fmt.Errorf("%w, after %d restarts", hang, maxRestarts)
		case hang != nil:
			s.warn(fmt.Sprintf("%v; restarting it at %v of simulated time", hang, from.time))
		}
		hang = s.launch(b, path, from)
		if !errors.Is(hang, errHung) {
			return hang
		}
	}
}

// ask takes a snapshot on the node. The calls that are still queued are dropped, since the snapshot has their effects.
func (s *server) ask(take func() snapshot) (snapshot, error) {
	answer := make(chan snapshot, 1)
	s.node.Post(func() {
		for len(s.requests) > 0 {
			<-s.requests
		}
		answer <- take()
	})
	select {
	case from := <-answer:
		return from, nil
	case <-s.ctx.Done():
		return snapshot{}, context.Cause(s.ctx)
	}
}
