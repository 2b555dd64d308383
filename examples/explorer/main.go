// Explorer is a node that stands in for Wend's own.
//
//	explorer [--ros-args …]    joins the ROS 2 graph; build it with -tags dds
//	explorer WORLD             cleans a world in lockstep, with Wend's other nodes
package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/score"
	"github.com/wend-robotics/wend/stack"
)

func main() {
	var err error
	if own, _ := ros.SplitArgs(os.Args[1:]); len(own) == 0 {
		err = ros.Spin("lattice_explorer", start)
	} else {
		err = simulate(own[0])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func simulate(world string) error {
	graph := ros.NewLockstep(1)
	defer graph.Close()
	robot, err := stack.Start(graph, stack.Config{World: world, Without: []string{"explorer"}})
	if err != nil {
		return err
	}
	n, err := graph.Start("lattice_explorer", ros.NodeOptions{}, start)
	if err != nil {
		return err
	}
	var result *wend_msgs.RunMissionResult
	n.Spawn(func(t *ros.Task) {
		missions := ros.NewActionClient(n, "run_mission", wend_msgs.RunMission)
		result, _ = missions.Call(t, &wend_msgs.RunMissionGoal{Job: "clean"}, nil) // the outcome names any failure
	})
	for result == nil {
		graph.Run(time.Second)
	}
	coverage := score.Judge(robot.World, robot.Truth).Coverage
	fmt.Printf("%s: %d %% of the floor is cleaned\n", result.Outcome, int(100*coverage))
	return nil
}
