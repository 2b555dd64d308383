package doctor_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/app/doctor"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
	"github.com/wend-robotics/wend/msgs/sensor_msgs"
	"github.com/wend-robotics/wend/msgs/std_msgs"
	"github.com/wend-robotics/wend/nodes/localizer"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// examine starts a robot with ROS 2 arguments, without some nodes and with an extra driver, and diagnoses it.
func examine(t *testing.T, args, without string, driver func(*ros.Node)) doctor.Report {
	t.Helper()
	graph := ros.NewLockstep(1)
	defer graph.Close()
	opts, err := ros.ParseArgs(strings.Fields(args + " --disable-stdout-logs"))
	if err == nil {
		_, err = stack.Start(graph, stack.Config{World: "empty", Without: strings.Fields(without), Options: opts})
	}
	if err != nil {
		t.Fatal(err)
	}
	driverNode, _ := graph.NewNode("driver", ros.NodeOptions{})
	if driver != nil {
		driver(driverNode)
	}
	var report doctor.Report
	n, _ := graph.NewNode("doctor", ros.NodeOptions{})
	n.Spawn(func(t *ros.Task) { report = doctor.Examine(n, t) })
	graph.Run(time.Minute)
	return report
}

func lidar(period, skew time.Duration) func(*ros.Node) {
	return func(n *ros.Node) {
		scans := ros.Advertise[*sensor_msgs.LaserScan](n, "scan", ros.SensorQoS())
		n.Every(period, func() {
			scans.Publish(&sensor_msgs.LaserScan{Header: std_msgs.Header{Stamp: ros.Stamp(n.ROSTime() + skew), FrameID: "laser"}})
		})
	}
}

func TestAHealthyRobot(t *testing.T) {
	report := examine(t, "", "", nil)
	if len(report.Problems) > 0 || !strings.Contains(report.String(), "scans: 10 a second") {
		t.Error(report)
	}
}

func TestNamesTheProblemAndItsFix(t *testing.T) {
	const otherLidar = "-r simulator:scan:=base_scan"
	for _, c := range []struct {
		args, without string
		driver        func(*ros.Node)
		what, fix     string
	}{
		{otherLidar, "", nil, "nobody publishes /scan, but there is /base_scan", "scan:=/base_scan"},
		{otherLidar, "", lidar(time.Hour, 0), "/driver offers /scan but sends nothing", "power"},
		{otherLidar, "", lidar(time.Second, 0), "only 1.0 scans a second", "scan_timeout"},
		{otherLidar, "", lidar(100*time.Millisecond, time.Hour), "stamps are off: /scan by 1h", "use_sim_time"},
		{"-p mapper:use_sim_time:=true", "", nil, "mixed clocks: use_sim_time is true for /mapper", "use_sim_time"},
		{"-p use_sim_time:=true", "", nil, "nothing comes on /clock", "start the simulator"},
		{
			"-p simulator:enable_stamped_cmd_vel:=true", "", nil,
			"/base publishes Twist, but /simulator needs TwistStamped", "enable_stamped_cmd_vel",
		},
		{"-r simulator:cmd_vel:=wheels", "", nil, "nobody takes /cmd_vel", "remap"},
		{"-r __ns:=/robot1", "", nil, "there is /robot1/base", "--namespace /robot1"},
		{"", "mapper", nil, "no transform from map to odom", "start the mapper"},
		{"-r mapper:scan:=other", "", nil, "/mapper gives no transform", "reads /scan"},
		{"", "mapper", func(n *ros.Node) { _ = localizer.Start(n) }, "cannot find the robot", "initialpose"},
		{"", "description", nil, "no transform from base_footprint to laser", "URDF"},
		{"-p simulator:base_frame:=chassis", "", nil, "no transform from odom to base_footprint", "odom to chassis; give those"},
		{"", "explorer", nil, "nobody serves the action /explore", "wend_msgs/action/Explore"},
		{"", "", func(n *ros.Node) { ros.Advertise[*nav_msgs.OccupancyGrid](n, "map", ros.DefaultQoS()) }, "volatile QoS", "transient local"},
		{"", "", func(n *ros.Node) { ros.Advertise[*std_msgs.Bool](n, "emergency_stop", ros.SensorQoS()) }, "best-effort QoS", "reliable"},
		{"", "", func(n *ros.Node) { ros.Advertise[*geometry_msgs.Twist](n, "cmd_vel", ros.DefaultQoS()) }, "/driver competes", "cmd_vel_teleop"},
		// Only a middleware lets a second action server start, so a plain service stands in for one.
		{"", "", func(n *ros.Node) { ros.Serve(n, "dock_robot/_action/send_goal", nav2_msgs.LoadMap, nil) },
			"/dock_robot has several", "all but one"},
	} {
		t.Run(c.what, func(t *testing.T) {
			report := examine(t, c.args, c.without, c.driver)
			for _, p := range report.Problems {
				if !strings.Contains(p.What, c.what) || !strings.Contains(p.Fix, c.fix) {
					t.Errorf("unwanted: %+v", p)
				}
			}
			if len(report.Problems) == 0 {
				t.Error(report)
			}
		})
	}
}

func TestListsTheRobotsWarnings(t *testing.T) {
	report := examine(t, "-p sensors:=realistic -p lidar.noise:=0.03", "", nil)
	if len(report.Problems) > 0 || !regexp.MustCompile(`warning +scans have (2\.9|3\.[01]) cm`).MatchString(report.String()) {
		t.Error(report)
	}
}
