package doctor

import (
	"strings"
	"testing"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/cdr"
	"github.com/wend-robotics/wend/ros"
)

func TestAClientOfAnotherDistributionIsNamed(t *testing.T) {
	const spin = "nav2_msgs/action/Spin_SendGoal"
	end := func(node string, role ros.Role, layout cdr.Layout) ros.Endpoint {
		return ros.Endpoint{Node: node, Role: role, Name: "/spin" + sendGoal, Type: spin, TypeHash: msgs.TypeHashIn(layout, spin+"_Request")}
	}
	server := end("/navigator", ros.RoleServer, cdr.Jazzy)
	c := checker{robot: []ros.Endpoint{server}, all: []ros.Endpoint{
		server, end("/same", ros.RoleClient, cdr.Jazzy), end("/without_hashes", ros.RoleClient, cdr.Humble),
		end("/script", ros.RoleClient, cdr.Kilted), end("/script", ros.RoleClient, cdr.Kilted),
	}}
	c.checkLayouts()
	const want = "/script has " + spin + " of kilted or lyrical, but /navigator that of jazzy"
	if len(c.Problems) != 1 || !strings.Contains(c.Problems[0].What, want) {
		t.Errorf("got %v, want %s", c.Problems, want)
	}
}
