// Wend is a navigation stack for indoor service robots.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

const (
	exitFailed   = 1
	exitBadInput = 2
)

// failure is an error that is not the input's fault.
type failure struct{ error }

func main() {
	err := newRoot().Execute()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "wend:", strings.Join(strings.Fields(err.Error()), " "))
	if _, failed := errors.AsType[failure](err); failed {
		os.Exit(exitFailed)
	}
	os.Exit(exitBadInput)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "wend",
		Short: "A navigation stack for indoor service robots",
		Long: `Wend explores and cleans a floor plan with a simulated robot vacuum.

Exit status: 0 done, 1 the mission failed, 2 bad input.`,
		Example:       "  wend clean\n  wend clean --world my-plan.png --out results",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, c.CommandPath())
	})
	root.AddCommand(newClean(), newExplore(), newPlan(), newVersion())
	return root
}
