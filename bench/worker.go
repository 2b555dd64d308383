package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"syscall"
	"time"

	"github.com/wend-robotics/wend/internal/app/run"
)

// overdueGrace is how long a worker has after its timeout, to write what it has.
const overdueGrace = 5 * time.Second

// cannotStore is what a worker prints before an error that is not its run's.
const cannotStore = "cannot store the run: "

var (
	storeFailure = regexp.MustCompile(`(?m)` + cannotStore + `.*`)
	goFailure    = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
)

// executeInWorker runs a task in a process of its own. Whatever a method does to that process is then a result.
func executeInWorker(ctx context.Context, worker []string, t task, log *os.File) error {
	request, err := json.Marshal(t)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, t.Timeout+overdueGrace)
	defer cancel()
	command := exec.CommandContext(limited, worker[0], worker[1:]...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(request), log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	err = command.Run()
	_, stored := load(t.Dir)
	switch {
	case stored || ctx.Err() != nil:
		return nil
	case command.ProcessState == nil:
		return err
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return t.store(record{Outcome: outcomeOutOfTime, Message: t.overdue()})
	}
	printed, _ := os.ReadFile(log.Name()) // It only improves the message.
	if failure := storeFailure.Find(printed); failure != nil {
		return errors.New(string(failure))
	}
	message := "its process has ended: " + command.ProcessState.String()
	if cause := goFailure.Find(printed); cause != nil {
		message = string(cause)
	}
	return t.store(record{Outcome: run.OutcomeCrashed, Message: message})
}

// work runs the task on standard input.
func work(m Methods) error {
	// Slurm signals every process of a job. Only the parent may decide that a run is interrupted, or it would count as a crash.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	var t task
	err := json.NewDecoder(os.Stdin).Decode(&t)
	if err == nil {
		err = runner{methods: m}.execute(context.Background(), t, os.Stderr)
	}
	if err != nil {
		return fmt.Errorf("%s%w", cannotStore, err)
	}
	return nil
}
