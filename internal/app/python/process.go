package python

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// ProtocolVersion must equal that in python/src/wend/_wire.py.
const ProtocolVersion = 1

// bootstrap tells a missing package apart from a fault in the user's file.
const bootstrap = `
try:
    from wend import _host
except ImportError as e:
    import json, sys
    print(json.dumps({"error": f"{sys.executable}: {e}; pip install the folder python of Wend, or set WEND_PYTHON"}))
else:
    _host.main()
`

// process is an interpreter that holds one instance of a class. Each call is a line of JSON, and so is its answer.
// The caller waits for it, so that virtual time stands still while Python computes.
type process struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// answer has a result, an error, or a question that Python needs answered first.
type answer struct {
	Result json.RawMessage
	Error  string
	Ask    string
	About  json.RawMessage
}

func startProcess(ctx context.Context, console io.Writer) (*process, error) {
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("WEND_PYTHON"), "python3"), "-c", bootstrap)
	// The order of a set of strings would otherwise differ from run to run.
	command.Env = append(os.Environ(), "PYTHONHASHSEED=0")
	command.Stderr = console
	command.WaitDelay = time.Second
	// Ctrl-C is for Wend, which then ends the interpreter.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot start Python: %w; set WEND_PYTHON to the interpreter that has the package wend", err)
	}
	return &process{command, in, bufio.NewReader(out)}, nil
}

// call runs a function of the host and decodes its result. If Python asks something meanwhile, explain answers.
func (p *process) call(name string, arguments map[string]any, result any, explain func(answer) (any, error)) error {
	var request any = map[string]any{"call": name, "arguments": arguments}
	for {
		a, err := p.exchange(request)
		switch {
		case err != nil:
			return err
		case a.Error != "":
			return errors.New(a.Error)
		case a.Ask == "":
			return json.Unmarshal(a.Result, result)
		}
		request, err = explain(a)
		if err != nil {
			return err
		}
	}
}

func (p *process) exchange(request any) (a answer, err error) {
	line, err := json.Marshal(request)
	if err != nil {
		return a, err
	}
	_, _ = p.in.Write(append(line, '\n')) // An interpreter that has ended may have said why.
	line, err = p.out.ReadBytes('\n')
	if err != nil {
		p.close()
		return a, fmt.Errorf("the interpreter has ended (%v)", p.command.ProcessState)
	}
	return a, json.Unmarshal(line, &a)
}

// close gives the interpreter a moment to flush its files.
func (p *process) close() {
	const grace = 3 * time.Second
	_ = p.in.Close()
	overdue := time.AfterFunc(grace, func() { _ = p.command.Process.Kill() })
	defer overdue.Stop()
	_ = p.command.Wait() // ProcessState has the outcome.
}
