package stack_test

import (
	"path"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/wend-robotics/wend/internal/app/rviz"
	"github.com/wend-robotics/wend/ros"
)

func TestRVizsConfigurationIsCurrent(t *testing.T) {
	keepCurrent(t, "launch/wend.rviz", rviz.Config{}.Text())
}

func TestANodePublishesWhatEachDisplayReads(t *testing.T) {
	types := map[string]string{"Map": "OccupancyGrid", "MarkerArray": "MarkerArray", "Path": "Path", "LaserScan": "LaserScan"}
	var graph []ros.Endpoint
	for _, n := range startAll(t, ros.NodeOptions{Namespace: "robot"}) {
		graph = append(graph, n.Graph()...)
	}
	for _, config := range []rviz.Config{{}, {Building: true}} {
		var file struct {
			Manager struct {
				Displays []struct {
					Class string            `yaml:"Class"`
					Topic map[string]string `yaml:"Topic"`
				} `yaml:"Displays"`
			} `yaml:"Visualization Manager"`
		}
		if err := yaml.Unmarshal([]byte(config.Text()), &file); err != nil || len(file.Manager.Displays) == 0 {
			t.Fatal("no displays:", err)
		}
		for _, d := range file.Manager.Displays {
			feeds := func(e ros.Endpoint) bool {
				latched := d.Topic["Durability Policy"] == "Transient Local"
				named := e.Name == "/robot/"+d.Topic["Value"] && path.Base(e.Type) == types[path.Base(d.Class)]
				return e.Role == ros.RolePublisher && named && e.QoS.TransientLocal == latched
			}
			if d.Topic != nil && !slices.ContainsFunc(graph, feeds) {
				t.Errorf("no node feeds %+v", d)
			}
		}
	}
}
