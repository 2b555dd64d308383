package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/loopback"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")
	figure      = regexp.MustCompile(`[-+]?[\d.]+ *`)
	wendCommand = regexp.MustCompile(`(?m)^(?:bin/)?(wend [^#\n]*)`)
	// These would take a real robot's port, a broker, a screen, minutes, or a file from elsewhere, so only their flags are checked.
	// test/python runs the examples.
	onlyParsed = regexp.MustCompile(`--robot (serial|gazebo)|--mqtt|^wend (calibrate|rviz|bench|record|node)|\.py:|--orders|\.building\.yaml`)
	listenFlag = regexp.MustCompile(`--listen \S+`)
)

// ownFiles creates the files that the manual expects the reader to have.
const ownFiles = `wend explore --world empty --out . && cp plan.png my-plan.png &&
for t in 1 2 3; do echo FLASER 181 $(yes 2 | head -181) 0 0 0 0 0 0 $t host $t; done | gzip >csail.clf.gz`

// TestTheManual runs each page's wend commands in order, in a folder of their own.
// A block of text is what the command before it prints, but for the figures.
func TestTheManual(t *testing.T) {
	loopback.Isolate(t)
	t.Setenv("HOME", t.TempDir())
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if wendCommand.Match(text) {
			t.Run(filepath.Base(page), func(t *testing.T) { followPage(t, string(text)) })
		}
	}
}

func followPage(t *testing.T, page string) {
	dir := t.TempDir()
	printed := runCommand(t, dir, ownFiles)
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		kind, content := block[1], block[2]
		if kind == "sh" {
			for _, command := range wendCommand.FindAllStringSubmatch(content, -1) {
				printed = runCommand(t, dir, command[1])
			}
		} else if figure.ReplaceAllString(content, "#") != figure.ReplaceAllString(printed, "#") {
			t.Errorf("the page shows\n%sbut the command prints\n%s", content, printed)
		}
	}
}

// runCommand runs one line of the manual, and returns its output. It interrupts "wend up" as soon as that serves its page.
func runCommand(t *testing.T, dir, line string) string {
	t.Helper()
	serves := strings.HasPrefix(line, "wend up") && !onlyParsed.MatchString(line)
	if onlyParsed.MatchString(line) {
		line += " --help"
	} else if serves {
		line = "exec " + listenFlag.ReplaceAllString(line, "") + " --listen 127.0.0.1:0"
	}
	var stdout, stderr strings.Builder
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir = dir
	shell.Stderr = &stderr
	out, err := shell.StdoutPipe()
	if err == nil {
		err = shell.Start()
	}
	for printed := bufio.NewScanner(out); err == nil && printed.Scan(); {
		stdout.WriteString(printed.Text() + "\n")
		if serves && strings.Contains(printed.Text(), "page is at") {
			err = shell.Process.Signal(os.Interrupt)
		}
	}
	err = cmp.Or(err, shell.Wait())
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	return stdout.String()
}
