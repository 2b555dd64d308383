package ros

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/ros/internal/rmw"
)

// installation is a middleware with no peers. It keeps a node's servers, so that a test can call them with bytes.
type installation struct {
	rmw.Node
	lacks   map[string]error // by the start of a type's name
	types   []string
	servers map[string]func([]byte, func([]byte))
}

func (i *installation) NewNode(string, string, func(error)) (rmw.Node, error) { return i, nil }
func (i *installation) Close() error                                          { return nil }

func (i *installation) load(c rmw.Channel) error {
	for prefix, err := range i.lacks {
		if strings.HasPrefix(c.Type, prefix) {
			return err
		}
	}
	i.types = append(i.types, c.Type)
	return nil
}

func (i *installation) Advertise(c rmw.Channel) (rmw.Writer, error) {
	return rmw.Writer{Write: func([]byte) error { return nil }}, i.load(c)
}

func (i *installation) Serve(c rmw.Channel, handle func([]byte, func([]byte))) error {
	i.servers[c.Name] = handle
	return i.load(c)
}

// run starts a node on a distribution, calls meanwhile, and returns what the node has logged.
func (i *installation) run(t *testing.T, distro string, start func(*Node) error, meanwhile func()) (log string, err error) {
	t.Helper()
	t.Setenv("ROS_DISTRO", distro)
	i.servers = map[string]func([]byte, func([]byte)){}
	var console bytes.Buffer
	live := liveOn(i, nil)
	n, err := live.Start("node", NodeOptions{Console: &console}, start)
	if err == nil {
		meanwhile()
		idle := make(chan struct{})
		n.Post(func() { n.deliver(func() { close(idle) }) })
		<-idle
	}
	err = errors.Join(err, live.Close())
	return console.String(), err
}

func TestROSDistroChoosesLayoutsAndDefaults(t *testing.T) {
	for _, c := range []struct {
		distro, layouts string
		stamped, warns  bool
	}{
		{"", "jazzy, since ROS_DISTRO is not set", false, false},
		{"humble", "humble, as", false, false},
		{"jazzy", "jazzy, as", false, false},
		{" Kilted\r", "kilted, as", true, false},
		{"lyrical", "lyrical, as", true, false},
		{"rolling", `jazzy; warning: ROS_DISTRO is "rolling"`, false, true},
	} {
		var settings, inLockstep struct {
			Stamped bool `param:"stamped" true_since:"kilted"`
		}
		log, err := new(installation).run(t, c.distro, func(n *Node) error { return n.Declare(&settings) }, func() {})
		if err != nil || settings.Stamped != c.stamped || strings.Contains(log, "Wend knows only") != c.warns {
			t.Errorf("%q: stamped is %v; %v; log: %s", c.distro, settings.Stamped, err, log)
		}
		if !strings.HasPrefix(Layouts(), c.layouts) {
			t.Errorf("%q: the layouts are %s", c.distro, Layouts())
		}
		_, err = NewLockstep(1).Start("node", NodeOptions{}, func(n *Node) error { return n.Declare(&inLockstep) })
		if err != nil || inLockstep.Stamped {
			t.Errorf("%q has changed a run in lockstep; %v", c.distro, err)
		}
	}
}

func serveDocking(n *Node) error {
	ServeAction(n, "dock_robot", nav2_msgs.DockRobot,
		func(*Task, *nav2_msgs.DockRobotGoal, func(*nav2_msgs.DockRobotFeedback)) (*nav2_msgs.DockRobotResult, error) {
			return nil, nil
		})
	return nil
}

func TestHumbleDocksWithAnotherPackagesTypes(t *testing.T) {
	for distro, pkg := range map[string]string{"humble": "opennav_docking_msgs", "kilted": "nav2_msgs"} {
		var i installation
		_, err := i.run(t, distro, serveDocking, func() {})
		for _, part := range []string{"SendGoal", "GetResult", "FeedbackMessage"} {
			if err != nil || !slices.Contains(i.types, pkg+"/action/DockRobot_"+part) {
				t.Errorf("%s has no %s of %s: %v, %v", distro, part, pkg, i.types, err)
			}
		}
	}
}

func TestOnlyATypeThatTheReleaseLacksIsLeftOut(t *testing.T) {
	i := installation{lacks: map[string]error{"nav2_msgs": fmt.Errorf("no DockRobot; %w", rmw.ErrNotInRelease)}}
	log, err := i.run(t, "jazzy", serveDocking, func() {})
	if err != nil || strings.Count(log, "going on without /dock_robot: no DockRobot") != 1 {
		t.Errorf("got %v, and the log: %s", err, log)
	}
	notInstalled := errors.New("install the package")
	i = installation{lacks: map[string]error{"nav2_msgs": notInstalled}}
	if _, err := i.run(t, "jazzy", serveDocking, func() {}); !errors.Is(err, notInstalled) {
		t.Errorf("without the package, got %v", err)
	}
}

// lyricalPathRequest is the goal of compute_path_to_pose as a client on Lyrical sends it.
type lyricalPathRequest struct{ viapoints []geometry_msgs.PoseStamped }

func (r lyricalPathRequest) CDR(s *cdr.Stream) {
	(&goalID{UUID: [16]uint8{1}}).CDR(s)
	new(geometry_msgs.PoseStamped).CDR(s)
	new(geometry_msgs.PoseStamped).CDR(s)
	cdr.Sequence(s, &r.viapoints, 0, 1, func(p *geometry_msgs.PoseStamped) { p.CDR(s) })
	cdr.String(s, new(""), 0)
	cdr.Bool(s, new(false))
}

func TestAGoalWithViapointsIsRejected(t *testing.T) {
	type (
		goal     = *nav2_msgs.ComputePathToPoseGoal
		result   = *nav2_msgs.ComputePathToPoseResult
		feedback = *nav2_msgs.ComputePathToPoseFeedback
	)
	start := func(n *Node) error {
		ServeAction(n, "plan", nav2_msgs.ComputePathToPose, func(*Task, goal, func(feedback)) (result, error) { return nil, nil })
		return nil
	}
	for count := range 2 {
		var i installation
		var response sendGoalResponse[goal]
		request, _ := cdr.Marshal(lyricalPathRequest{make([]geometry_msgs.PoseStamped, count)}, cdr.Lyrical)
		replies := make(chan []byte, 1)
		log, err := i.run(t, "lyrical", start, func() { i.servers["/plan"+sendGoalService](request, func(data []byte) { replies <- data }) })
		if err != nil || len(replies) == 0 {
			t.Fatalf("no reply: %v; %s", err, log)
		}
		err = cdr.Unmarshal(<-replies, &response, cdr.Lyrical)
		if err != nil || response.accepted != (count == 0) || strings.Contains(log, "viapoints") != (count > 0) {
			t.Errorf("%d viapoints: accepted is %v; %v; log: %s", count, response.accepted, err, log)
		}
	}
}
