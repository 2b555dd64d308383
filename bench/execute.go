package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/stack"
)

// These outcomes are the bench's own.
const (
	outcomeRefused   = "refused"
	outcomeOutOfTime = "out_of_time"
)

// task is a trial, and where and how to run it.
type task struct {
	Trial trial
	Base  folder
	// Dir takes the run's files: all of them, or only the report and the log.
	Dir      string
	AllFiles bool
	Timeout  time.Duration
}

// runner runs tasks in this process.
type runner struct {
	methods   Methods
	configure func(*stack.Config)
}

func writeFiles(dir string, files map[string][]byte) error {
	return output.Names(slices.Sorted(maps.Keys(files))).Write(dir, files)
}

// execute runs a task, and stores its result unless ctx is done first. Only a failure to store is an error.
func (r runner) execute(ctx context.Context, t task, log io.Writer) error {
	limited, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	ended, record := r.simulate(limited, t, log)
	if ctx.Err() != nil {
		return nil
	}
	if errors.Is(limited.Err(), context.DeadlineExceeded) && record.Outcome != wend_msgs.RunMissionResultDone {
		record.Outcome, record.Message = outcomeOutOfTime, t.overdue()
	}
	if ended != nil {
		ended.Outcome, ended.Message = record.Outcome, record.Message
		if err := t.writeFiles(ended); err != nil {
			return err
		}
	}
	return t.store(record)
}

func (t task) overdue() string {
	return fmt.Sprintf("it took over %v of wall time; raise timeout", t.Timeout)
}

// simulate returns no result of the simulation if the nodes did not start, or if one panicked.
func (r runner) simulate(ctx context.Context, t task, log io.Writer) (ended *run.Result, rec record) {
	defer func() {
		if cause := recover(); cause != nil {
			_, _ = fmt.Fprintf(log, "panic: %v\n\n%s", cause, debug.Stack()) // The record has the cause too.
			ended, rec = nil, record{Outcome: run.OutcomeCrashed, Message: "panic: " + firstLine(fmt.Sprint(cause))}
		}
	}()
	started, err := r.start(ctx, t, log, true)
	if err != nil {
		return nil, record{Outcome: outcomeRefused, Message: err.Error()}
	}
	defer started.close()
	if t.Trial.Trip != nil {
		if err := started.mission.Goal.Check(started.World); err != nil {
			return nil, record{Outcome: outcomeRefused, Message: err.Error()}
		}
	}
	started.Place(started.Operator, started.orders)
	ended = started.ExecuteMission(ctx, started.mission, nil)
	if t.Trial.Generated != nil {
		ended.World = t.Trial.World
	}
	return ended, recordOf(ended)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func (t task) writeFiles(ended *run.Result) error {
	if !t.AllFiles {
		report, err := ended.JSON()
		return cmp.Or(err, writeFiles(t.Dir, map[string][]byte{"report.json": report}))
	}
	files, err := ended.Files()
	if err != nil {
		return err
	}
	return writeFiles(t.Dir, files)
}
