package dispatcher

import (
	"maps"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/rmf_lift_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/courier"
	"github.com/wend-robotics/wend/ros"
)

// claimGap is the least distance, in metres, between the bodies of two robots in their claims.
const claimGap = 0.6

// traffic grants claims, first come first served. It stores nothing, since each robot says which it holds.
type traffic struct {
	spacing float64  // m between the areas of two robots
	order   []string // the ids of all claims, the oldest first
	granted map[string]bool
}

type claim struct {
	wend_msgs.Claim
	robot string
}

// claims returns all that count. A silent robot may still be in what it held, unless that is a lift which it had not begun to board.
func (d *dispatcher) claims() (claims []claim) {
	for _, name := range slices.Sorted(maps.Keys(d.robots)) {
		r := d.robots[name]
		for _, c := range r.Claims {
			isOccupied := c.Held && (c.Lift == "" || courier.IsInLift(r.State)) && d.node.Now()-r.heardAt < courier.Absence
			if isOccupied || !d.isSilent(name) {
				claims = append(claims, claim{c, name})
			}
		}
	}
	return claims
}

// grant returns the ids of the claims that are granted. One that is not has no effect on later ones, so a robot that waits
// keeps nobody else waiting.
func (t *traffic) grant(all []claim) (ids []string) {
	claims := map[string]claim{}
	for _, c := range all {
		claims[c.ID] = c
		if !slices.Contains(t.order, c.ID) {
			t.order = append(t.order, c.ID)
		}
	}
	t.order = slices.DeleteFunc(t.order, func(id string) bool { return claims[id].robot == "" })

	granted := map[string]bool{}
	for _, id := range t.order {
		granted[id] = claims[id].Held || t.granted[id]
	}
	for _, id := range t.order {
		isInTheWay := func(other string) bool { return granted[other] && t.conflict(claims[id], claims[other]) }
		granted[id] = granted[id] || !slices.ContainsFunc(t.order, isInTheWay)
		if granted[id] {
			ids = append(ids, id)
		}
	}
	t.granted = granted
	return ids
}

func (t *traffic) conflict(a, b claim) bool {
	if a.robot == b.robot {
		return false
	}
	if a.Lift != "" || b.Lift != "" {
		return strings.EqualFold(a.Lift, b.Lift)
	}
	return strings.EqualFold(a.Floor, b.Floor) && slices.ContainsFunc(a.Area, func(p geometry_msgs.Point) bool {
		return slices.ContainsFunc(b.Area, func(q geometry_msgs.Point) bool { return convert.Point(p).Dist(convert.Point(q)) < t.spacing })
	})
}

// freeLifts ends the lift sessions of robots that have fallen silent. A lift's own sensor keeps its door from shutting on one.
func (d *dispatcher) freeLifts() {
	if len(d.graph.Lifts) == 0 {
		return
	}
	requests := ros.Advertise[*rmf_lift_msgs.LiftRequest](d.node, d.LiftTopic(), ros.QoS{TransientLocal: true, Depth: 1})
	ros.Subscribe(d.node, "/lift_states", ros.QoS{BestEffort: true, Depth: 100}, func(m *rmf_lift_msgs.LiftState) {
		name, isCourier := strings.CutSuffix(m.SessionID, "/delivery")
		hasOrder := slices.ContainsFunc(d.book.Open, func(e entry) bool { return e.Robot == name })
		if isCourier && name != "" && (d.robots[name] != nil || hasOrder) && d.isSilent(name) {
			requests.Publish(&rmf_lift_msgs.LiftRequest{
				LiftName: m.LiftName, RequestTime: ros.Stamp(d.node.ROSTime()), SessionID: m.SessionID,
				RequestType: rmf_lift_msgs.LiftRequestRequestEndSession, DestinationFloor: m.CurrentFloor,
			})
		}
	})
}
