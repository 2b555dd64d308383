//go:build accept && jazzy && (dds || rclgo)

package live

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/testkit/barn"
	"github.com/wend-robotics/wend/internal/testkit/loopback"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// cost is what a program has used.
type cost struct {
	cpu    time.Duration
	peakMB float64
}

// costs returns what each program of a launch has used so far.
func (p *process) costs() map[string]cost {
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", p.Process.Pid))
	must(p.t, err)
	all := map[string]cost{}
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		name, err := os.ReadFile("/proc/" + child + "/comm")
		must(p.t, err)
		cpu, _, peak := usage(p.t, pid)
		all[strings.TrimSpace(string(name))] = cost{cpu, peak}
	}
	return all
}

func logCosts(t *testing.T, costs map[string]cost, simulated time.Duration) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(costs)) {
		t.Logf("%-16s %5.1f %% of a core, %4.0f MB", name, 100*costs[name].cpu.Seconds()/simulated.Seconds(), costs[name].peakMB)
	}
}

// TestAcceptROSFlat cleans the flat with each swap.
func TestAcceptROSFlat(t *testing.T) {
	savedMap, pose := onSavedMap(t, "flat")
	for name, arguments := range map[string]string{
		"slam_toolbox": "mapper:=slam_toolbox",
		"nav2":         "navigator:=nav2",
		"amcl":         "localizer:=amcl " + savedMap + " " + pose,
	} {
		t.Run(name, func(t *testing.T) {
			s := launchSwapped(t, "flat", "mission:=clean seed:=201 "+arguments)
			s.finish(90 * time.Minute)
			logCosts(t, s.launch.costs(), s.now())
			s.end()
			expectClean(t, s.out)
		})
	}
}

// barnRun is one run by BARN's rules.
type barnRun struct {
	arrived, touched bool
	seconds          float64 // from setting off
	end              geom.Pose
	poseError        float64 // m, root mean square
	costs            map[string]cost
}

// driveBarn simulates a Jackal in real time, and has a launch drive it across a world.
func driveBarn(t *testing.T, w barn.World, launchLine string) (r barnRun) {
	t.Helper()
	const setOff, within = 0.1, 1 // m
	start, goal := geom.NewPose(-2.25, 3, math.Pi/2), geom.NewPose(-2.25, 13, math.Pi/2)
	loopback.Isolate(t)
	live, err := ros.Open()
	must(t, err)
	defer func() { must(t, live.Close()) }()
	live.Seed = 201
	options, err := ros.ParseArgs([]string{"-p", "use_sim_time:=true", "-p", "simulator:sensors:=realistic"})
	must(t, err)
	s, err := stack.Start(live, stack.Config{
		Nodes: []string{stack.Simulator, "description"}, World: w.Write(t), Body: "jackal", Start: &start, Options: options,
	})
	must(t, err)
	world := operator{t, s.Nodes[0]}
	recorder := run.NewRecorder(s, live.Seed)
	launch := ros2(t, "launch "+launchLine)

	var sent *ros.Goal[*nav2_msgs.NavigateToPoseResult]
	world.do(func(*ros.Task) {
		recorder.Listen(world.node)
		client := ros.NewActionClient(world.node, "navigate_to_pose", nav2_msgs.NavigateToPose).RetryRejected(timeout)
		sent = client.Send(&nav2_msgs.NavigateToPoseGoal{Pose: convert.MapPoseMsg(world.node, s.Truth.MapOrigin.To(goal))}, nil)
	})
	// The condition runs on the simulator's node, which owns the truth.
	until := func(limit time.Duration, condition func() bool) (held bool) {
		world.do(func(t *ros.Task) {
			for end := world.node.Now() + limit; !held && !sent.Done() && world.node.Now() < end; _ = t.Sleep(10 * time.Millisecond) {
				held = condition()
			}
		})
		return held
	}
	var began, squares, samples float64
	if !until(2*timeout, func() bool {
		began = s.Truth.State().Time
		return s.Truth.State().Pose.Dist(start.Point) > setOff
	}) {
		t.Fatal("the robot never sets off")
	}
	before := launch.costs()
	until(barn.TimeLimit*time.Second, func() bool {
		if offset, localized := recorder.PoseError(); localized {
			squares += offset.Dot(offset.Point)
			samples++
		}
		r.seconds = s.Truth.State().Time - began
		r.touched = s.Truth.Totals().Contacts > 0
		r.end = s.Truth.State().Pose
		r.arrived = r.end.Dist(goal.Point) < within
		return r.touched || r.arrived
	})
	r.poseError = math.Sqrt(squares / samples)
	r.costs = launch.costs()
	for name, c := range r.costs {
		r.costs[name] = cost{c.cpu - before[name].cpu, c.peakMB}
	}
	return r
}

// TestAcceptROSBarn sets Wend beside Nav2 and slam_toolbox, on 20 worlds from across BARN's range.
func TestAcceptROSBarn(t *testing.T) {
	// Of the 50 test worlds, which are every sixth, this keeps two in five.
	worlds := slices.DeleteFunc(barn.Worlds(t, os.Getenv("WEND_DATA"), 6), func(w barn.World) bool { return w.Number%30%18 != 0 })
	onlyNavigation := "wend robot.launch.xml body:=jackal use_sim_time:=true"
	for _, node := range stack.CleaningNodes(stack.Dashboard, "markers") {
		if node == "description" || node == "create3" || !slices.Contains(stack.NavigationNodes(), node) {
			onlyNavigation += " use_" + node + ":=false"
		}
	}
	for name, line := range map[string]string{
		"wend":         onlyNavigation,
		"nav2_default": "testdata/versus/nav2.launch.xml tuning:=default",
		"nav2_fast":    "testdata/versus/nav2.launch.xml tuning:=fast",
	} {
		t.Run(name, func(t *testing.T) {
			var runs, successes, touched, score, seconds, driven, poseError float64
			costs := map[string]cost{}
			for _, w := range worlds {
				t.Run(fmt.Sprint(w.Number), func(t *testing.T) {
					r := driveBarn(t, w, line)
					t.Logf("arrived %v, touched %v, %.1f s, at %.2f, pose %.1f cm off", r.arrived, r.touched, r.seconds, r.end, 100*r.poseError)
					runs++
					driven += r.seconds
					poseError += r.poseError
					for name, c := range r.costs {
						costs[name] = cost{costs[name].cpu + c.cpu, max(costs[name].peakMB, c.peakMB)}
					}
					if r.touched {
						touched++
					} else if r.arrived {
						successes++
						seconds += r.seconds
						score += w.Score(r.seconds)
					}
				})
			}
			t.Logf("%v of %v succeed, %v touch; score %.3f; %.1f s for a success; pose %.1f cm off",
				successes, runs, touched, score/runs, seconds/successes, 100*poseError/runs)
			logCosts(t, costs, ros.Seconds(driven))
			if successes == 0 || name == "wend" && (successes < 0.95*runs || touched > 0) {
				t.Error("want Wend to succeed in 19 of 20 without a contact, and the others at least once")
			}
		})
	}
}
