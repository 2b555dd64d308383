//go:build web

package web

import (
	"os/exec"
	"slices"
	"testing"
)

func TestPageAsksAboutFloorsAndSwitchesBetweenThem(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		args := mapped(t, "10")
		// The second floor is a copy of the first, so the robot cannot tell them apart.
		second := slices.Concat([]string{"explore", "--floor", "new", "--out", t.TempDir()}, args[2:])
		if out, err := exec.CommandContext(t.Context(), wend, second...).CombinedOutput(); err != nil {
			t.Fatalf("%s%v", out, err)
		}
		link, _ := up(t, args...)
		p := open(t, link, phone)
		p.reads("#which-floor", "look alike")
		p.check("which-floor")
		p.press("#floor-answers :nth-child(2)")
		p.reads("#storey", "floor 2 · the robot is here")

		p.tab("rooms")
		p.enter("#floor-name", "<b>attic")
		p.reads("#storey", "<b>attic · the robot is here")
		p.expect(204, "POST", "/api/zones", `{"kind": "no_mop", "outline": [[3, 1.9], [3.4, 1.9], [3.4, 2.4]]}`)
		p.expect(204, "PUT", "/api/schedules/a", `{"days": ["mon"], "time": "09:00", "time_zone": "UTC", "enabled": true}`)
		p.label("zone 1 · No mop")

		p.choose("#storey", "1")
		p.await("the zones of the first floor", func(s state) bool { return len(s.Zones) == 0 && s.Robot == nil })
		p.reads("#detail", "On <b>attic")
		p.check("other-floor")
		p.tab("schedule")
		p.lacks("#schedules", "09:00")
		p.choose("#storey", "2")
		p.reads("#schedules", "09:00")
		p.await("the robot on its floor", func(s state) bool { return len(s.Zones) == 1 && s.Robot != nil })

		p.tab("rooms")
		p.press("#remove-floor")
		p.await("the other floor alone", func(s state) bool { return len(s.Zones) == 0 && len(s.Schedules) == 0 && s.Robot != nil })
	})
}
