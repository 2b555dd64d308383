package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/replay"
)

// bagFlags say which of a bag's topics are the robot's.
type bagFlags struct{ remap map[string]string }

func (f *bagFlags) addTopics(c *cobra.Command) {
	f.remap = map[string]string{}
	c.Flags().Var(funcFlag{"TOPIC", func(topic string) error {
		f.remap["scan"] = topic
		return nil
	}}, "scan", "the lidar's topic, if a bag has several")
	c.Flags().VarP(funcFlag{"NAME:=TOPIC", func(rule string) error {
		name, topic, _ := strings.Cut(rule, ":=")
		if name == "" || topic == "" {
			return errors.New("write the nodes' name and then the bag's, as in imu:=/imu/data")
		}
		f.remap[name] = topic
		return nil
	}}, "remap", "r", "take one of the nodes' topics from another in the bag; can be repeated")
}

func (f *bagFlags) openBag(ctx context.Context, path string, scansOnly bool) (*replay.Player, error) {
	player, err := replay.Open(ctx, path, f.remap, scansOnly)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	return player, err
}

func warnOfBag(player *replay.Player) {
	for _, warning := range player.Bag.Warnings {
		warn(warning)
	}
}

func printReplayed(result *replay.Result, began time.Time) {
	wall := time.Since(began).Seconds()
	fmt.Printf("%s\n  computed  in %.1f s, %.0f times real time\n", result.Headline, wall, result.Duration/wall)
}
