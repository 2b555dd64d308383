package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/ros"
)

const version = "0.1.0"

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version and the transport",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("wend %s (%s, %s/%s)\ntransport: %s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, ros.Transport())
		},
	}
}
