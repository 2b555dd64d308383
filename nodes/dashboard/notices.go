package dashboard

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// These are the subjects of notices. The last two are followed by a schedule's id and by a room's name.
const (
	aboutMission  = "mission"
	aboutRound    = "round"
	aboutErrand   = "errand"
	aboutSchedule = "schedule "
	aboutRoom     = "room "
)

// notice tells of something that has happened. It lasts until a viewer dismisses it, or its subject has other news.
type notice struct {
	ID        int    `json:"id"`
	Text      string `json:"text"`
	dismissed bool
}

// notices holds the latest notice of each subject. The node keeps them, so all viewers and all reloads see the same.
type notices struct {
	bySubject map[string]*notice
	lastID    int
}

// notify sets the notice of a subject, or removes it if the text is empty. The same text again changes nothing.
func (d *Dashboard) notify(subject, text string) {
	n := &d.notices
	old, known := n.bySubject[subject]
	switch {
	case known && old.Text == text, !known && text == "":
		return
	case text == "":
		delete(n.bySubject, subject)
	default:
		n.lastID++
		n.bySubject[subject] = &notice{ID: n.lastID, Text: text}
	}
	d.showNotices()
}

// announce is [Dashboard.notify] for an event, which is news even if it reads like the last one.
func (d *Dashboard) announce(subject, text string) {
	delete(d.notices.bySubject, subject)
	d.notify(subject, text)
}

// dismiss hides the notices that match, and keeps them from coming back.
func (d *Dashboard) dismiss(matches func(subject string, n notice) bool) {
	for subject, n := range d.notices.bySubject {
		n.dismissed = n.dismissed || matches(subject, *n)
	}
	d.showNotices()
}

func (d *Dashboard) dismissNotice(_ *ros.Task, r *http.Request, _ noBody) error {
	d.dismiss(func(_ string, n notice) bool { return strconv.Itoa(n.ID) == r.PathValue("id") })
	return nil
}

// showNotices lists the newest first.
func (d *Dashboard) showNotices() {
	shown := []notice{}
	for n := range maps.Values(d.notices.bySubject) {
		if !n.dismissed {
			shown = append(shown, *n)
		}
	}
	slices.SortFunc(shown, func(a, b notice) int { return b.ID - a.ID })
	d.cache.set("notices", shown)
}

// mendedByDocking lists the outcomes whose message is outdated once the robot charges.
var mendedByDocking = []string{
	wend_msgs.RunMissionResultDockUnreachable, wend_msgs.RunMissionResultDockNotFound, wend_msgs.RunMissionResultDockNoCharge,
	wend_msgs.RunMissionResultBatteryLow, wend_msgs.RunMissionResultLost, wend_msgs.RunMissionResultTrapped,
}

func (d *Dashboard) onChargingBegun() {
	outcomes := map[string]string{aboutMission: d.mission.Outcome, aboutRound: d.delivery.Outcome}
	d.dismiss(func(subject string, _ notice) bool { return slices.Contains(mendedByDocking, outcomes[subject]) })
}

// notifyOfDelivery is for a robot that works alone. In a fleet, the dispatcher tells of the orders.
func (d *Dashboard) notifyOfDelivery(before, now *wend_msgs.DeliveryStatus) {
	if d.fleet != nil {
		return
	}
	// The first status also lists what failed before this node started.
	if before.State != "" {
		d.notifyOfOrders(before.Orders, now.Orders)
	}
	// The round's own message ends with a list of those failures, which would bring back the dismissed ones.
	rest, _, _ := strings.Cut(now.Message, "not delivered to ")
	d.notify(aboutRound, strings.TrimSuffix(rest, "; "))
}

// notifyOfOrders announces each order as it fails, and takes that back when the room is ordered again.
func (d *Dashboard) notifyOfOrders(before, now []wend_msgs.Order) {
	states := map[string]string{}
	for _, o := range before {
		states[o.ID] = o.State
	}
	for _, o := range now {
		switch {
		case o.State == states[o.ID]:
		case o.State == wend_msgs.OrderFailed || o.State == wend_msgs.OrderReturned:
			d.announce(aboutRoom+o.Room, "not delivered to room "+o.Room+": "+o.Message)
		case states[o.ID] == "" || o.State == wend_msgs.OrderDelivered:
			d.notify(aboutRoom+o.Room, "")
		}
	}
}
