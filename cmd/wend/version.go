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
		Short: "Print the version, the transport and the messages' layouts",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("wend %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			fmt.Printf("transport: %s\nlayouts:   %s\n", ros.Transport(), ros.Layouts())
		},
	}
}
