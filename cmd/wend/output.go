package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/ros"
)

// printTable prints tab-separated rows in aligned columns.
func printTable(rows []string) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // Errors on stdout are ignored, as with fmt.Println.
	_ = table.Flush()
}

func warn(warning string) {
	if warning != "" {
		fmt.Fprintln(os.Stderr, "wend: warning:", warning)
	}
}

// oneLogger is a console that prints the lines of one node. The others still reach run.log.
type oneLogger string

func (name oneLogger) Write(line []byte) (int, error) {
	if !strings.Contains(string(line), " ["+string(name)+"]: ") {
		return len(line), nil
	}
	return os.Stderr.Write(line)
}

// warnOfFormerNames repeats the nodes' warnings about renamed parameters, for a command that hides their logs.
func warnOfFormerNames(nodes []*ros.Node) {
	for _, n := range nodes {
		for _, p := range n.Parameters() {
			warn(p.Warning())
		}
	}
}

// report prints a result and writes its files.
func (f *simFlags) report(result *run.Result) error {
	fmt.Print(result.Summary())
	if err := result.Write(f.out); err != nil {
		return failure{fmt.Errorf("cannot write the results: %w", err)}
	}
	fmt.Printf("  %-9s %s\n", "picture", filepath.Join(f.out, "run.png"))
	return nil
}
