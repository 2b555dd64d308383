package gz

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"
)

// Sleep waits until the process has had the chance to run for d. Time in which it waits for a CPU or
// a disk does not count, so a busy computer does not make it look hung. It reports false if ctx ends first.
func (p *Process) Sleep(ctx context.Context, d time.Duration) bool {
	// Counting periods, unlike reading the clock, also leaves out the time for which this computer is suspended.
	const period = 250 * time.Millisecond
	_, before := status(p.folder())
	for d > 0 {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(period):
		}
		_, used := status(p.folder())
		if p.wantsToRun() {
			d -= min(used-before, period)
		} else {
			d -= period
		}
		before = used
	}
	return true
}

func (p *Process) folder() string { return fmt.Sprint("/proc/", p.id) }

// threads returns the folder of each thread.
func (p *Process) threads() []string {
	folders, _ := filepath.Glob(p.folder() + "/task/*")
	return folders
}

func (p *Process) wantsToRun() bool {
	for _, thread := range p.threads() {
		state, _ := status(thread)
		if state == "R" || state == "D" {
			return true
		}
	}
	return false
}

// status returns the state and the CPU time of a process or a thread, as proc_pid_stat(5) has them. Both are zero once it has ended.
func status(folder string) (state string, used time.Duration) {
	const tick = 10 * time.Millisecond
	text, _ := os.ReadFile(folder + "/stat")
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) < 13 {
		return "", 0
	}
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return fields[0], time.Duration(user+system) * tick
}

// Stacks describes what each thread of the process does, and each goroutine of this one.
// The threads' stacks need gdb, and the right to trace. What the kernel knows of them is there in any case.
func (p *Process) Stacks(ctx context.Context) string {
	var b strings.Builder
	b.WriteString("Gazebo's threads: id, name, state, CPU time, and where the kernel holds it\n")
	for _, thread := range p.threads() {
		name, _ := os.ReadFile(thread + "/comm")
		waitsIn, _ := os.ReadFile(thread + "/wchan")
		state, used := status(thread)
		fmt.Fprintf(&b, "%s\t%s\t%s\t%v\t%s\n", filepath.Base(thread), bytes.TrimSpace(name), state, used, waitsIn)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	gdb := exec.CommandContext(ctx, "gdb", "--batch", "--nx", "--readnever", "--pid", fmt.Sprint(p.id), "--ex", "thread apply all bt 30")
	gdb.Env = append(os.Environ(), "DEBUGINFOD_URLS=") // gdb would download symbols.
	gdb.Stdout, gdb.Stderr = &b, &b
	gdb.WaitDelay = time.Second
	if err := gdb.Run(); err != nil {
		fmt.Fprintf(&b, "gdb gave no stacks: %v\n", err)
	}
	b.WriteString("\nWend's goroutines\n")
	_ = pprof.Lookup("goroutine").WriteTo(&b, 1) // A Builder does not fail.
	return b.String()
}
