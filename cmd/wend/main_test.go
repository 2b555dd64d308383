package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"wend": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// "refused TEXT ARGS…" wants exit status 2, one line with that text, and nothing else.
		"refused": func(ts *testscript.TestScript, _ bool, args []string) {
			err, _ := ts.Exec("wend", args[1:]...).(*exec.ExitError) //nolint:errorlint // Exec does not wrap it
			message := ts.ReadFile("stderr")
			oneLine := strings.Count(message, "\n") == 1 && ts.ReadFile("stdout") == ""
			if err == nil || err.ExitCode() != 2 || !oneLine || !strings.Contains(message, args[0]) {
				ts.Fatalf("got %v and %q", err, message)
			}
		},
	}})
}

func TestCtrlCStillWritesTheOutputs(t *testing.T) {
	dir := t.TempDir()
	wend := exec.CommandContext(t.Context(), "wend", "clean", "--strategy", "lanes", "--out", dir)
	progress, err := wend.StderrPipe()
	if err == nil {
		err = wend.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan() && !strings.HasPrefix(lines.Text(), "cleaning"); {
		t.Log(lines.Text())
	}
	for range 2 {
		if err := wend.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
	}
	_, _ = io.Copy(io.Discard, progress)
	err = wend.Wait()
	if wend.ProcessState.ExitCode() != 1 {
		t.Errorf("got %v, want exit status 1", err)
	}
	var report struct {
		Outcome string
		Mapped  float64
	}
	text, _ := os.ReadFile(filepath.Join(dir, "report.json"))
	err = json.Unmarshal(text, &report)
	if err != nil || report.Outcome != "interrupted" || report.Mapped < 0.9 {
		t.Errorf("%s%v", text, err)
	}
	picture, _ := os.ReadFile(filepath.Join(dir, "run.png"))
	if _, err := png.Decode(strings.NewReader(string(picture))); err != nil {
		t.Error(err)
	}
}

func TestAKilledRunResumes(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	out := t.TempDir()
	wend := exec.CommandContext(t.Context(), "wend", "clean", "--state", state, "--out", out, "--verbose")
	log, err := wend.StderrPipe()
	if err == nil {
		err = wend.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// The log's times are simulated, and the run takes more than 1,000 s.
	seconds := 0.0
	for lines := bufio.NewScanner(log); seconds < 300 && lines.Scan(); {
		_, _ = fmt.Sscanf(lines.Text(), "[DEBUG] [%f]", &seconds) // Other lines leave the time as it is.
	}
	err = wend.Process.Kill()
	if err != nil || wend.Wait() == nil {
		t.Fatal("it has ended by itself", err)
	}
	if text, err := exec.CommandContext(t.Context(), "wend", "clean", "--state", state, "--out", out).CombinedOutput(); err != nil {
		t.Fatalf("%s%v", text, err)
	}
	var report struct {
		Left float64 `json:"coverable_m2"`
	}
	text, _ := os.ReadFile(filepath.Join(out, "report.json"))
	err = json.Unmarshal(text, &report)
	if err != nil || report.Left > 43 {
		t.Errorf("the flat has 47 m², and all is to be done again: %s%v", text, err)
	}
}
