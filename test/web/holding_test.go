//go:build web

package web

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// cleaning starts a cleaning of the whole floor, and waits until there is progress to lose.
func (p *page) cleaning() {
	p.t.Helper()
	p.press("#start")
	p.await("cleaning", func(s state) bool { return s.Mission.State == "cleaning" && s.Mission.Cleaned > 0.2 })
	p.reads("#detail", "m² ·")
}

func TestPageStopHoldsForTwoBrowsersAndARestart(t *testing.T) {
	t.Parallel()
	args := mapped(t, "3")
	link, stop := up(t, args...)
	first, second := open(t, link, true), open(t, link, false)
	first.cleaning()
	first.press("#emergency")
	second.reads("#state", "Stopped")
	second.find("#release")
	second.doubleTap("#emergency")
	if !second.now().Stopped {
		t.Fatal("the second press has released the stop")
	}

	first.offline.Store(true)
	second.offline.Store(true)
	stop()
	first.reads("#notices", "link to the robot is lost")
	up(t, append(args, "--listen", first.address)...)
	first.reads("#state", "Stopped")
	first.doubleTap("#release")
	if s := first.now(); s.Stopped || s.Mission.State == "cleaning" {
		t.Errorf("after the release: stopped %t, %+v", s.Stopped, s.Mission)
	}
}

func TestPagePlanUploadKeepsTheStop(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	must(t, exec.CommandContext(t.Context(), wend, "explore", "--world", "empty", "--out", out).Run())
	link, _ := up(t, "--world", home, "--mission", "explore", "--speed", "5")
	p := open(t, link, false)
	p.offline.Store(true)
	p.await("the first floor", func(s state) bool { return s.Mission.Mapped > 1 })
	p.press("#emergency")
	p.reads("#state", "Stopped")
	p.tab("lab")
	p.pickPlan(filepath.Join(out, "plan.png"))
	eval[any](p, `new MutationObserver(() => { window.lost ||= document.body.classList.contains("offline") })
		.observe(document.body, {attributes: true})`)
	p.press("#plan-form button")
	p.reads("#notices", "The plan was taken")
	p.until(`window.lost && !document.body.classList.contains("offline")`)
	p.reads("#state", "Stopped")
	p.press("#release")
	p.press("#resume")
	p.await("the new floor", func(s state) bool { return s.Mission.Mapped > 17 })
}

func TestPageAsksBeforeDroppingProgress(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, mapped(t, "3")...)
		p := open(t, link, phone)
		p.answer(false)
		p.doubleTap("#start")
		p.await("cleaning", func(s state) bool { return s.Mission.Cleaned > 0.2 })
		p.doubleTap("#pause")
		if s := p.now(); s.Mission.State != "paused" {
			t.Fatalf("after a double tap on Pause: %+v", s.Mission)
		}
		for _, control := range []string{"#start", "#home", "#stop"} {
			p.answer(false)
			p.press(control)
			p.until(`asked.includes("It has cleaned")`)
		}

		// A spot outside the walls is refused, and costs the cleaning nothing.
		p.answer(true)
		p.expect(400, "POST", "/api/mission", `{"job": "clean", "order": {"spots": [[40, 40]]}}`)
		if s := p.now(); s.Mission.State != "paused" || len(s.History) != 1 {
			t.Fatalf("%+v after %d runs", s.Mission, len(s.History))
		}
		p.press("#home")
		p.reads("#state", "On the dock")
		p.reads("#detail", "Last run: canceled")
	})
}

func TestPageSaysThatTheLinkIsTooSlowToDrive(t *testing.T) {
	t.Parallel()
	link, _ := up(t, "--world", home)
	robot := client{t: t, address: strings.Trim(strings.TrimPrefix(link, "http://"), "/")}
	p := open(t, robot.slowLink(400*time.Millisecond), true)
	p.tab("drive")
	p.point(pointerDown, p.find("[data-drive=left]"))
	p.reads("#notices", "the link is too slow to drive")
	p.lacks("#state", "Driven by hand")
	p.check("slow-link")
}

func TestPageAsksForANewToken(t *testing.T) {
	t.Parallel()
	args := []string{"--world", home, "--ros-args", "-p", "hosts:=robot.example", "--"}
	link, stop := up(t, args...)
	p := open(t, link, true)
	p.offline.Store(true)
	stop()
	link, _ = up(t, append(args, "--listen", p.address)...)
	p.reads("#notices", "new token")
	p.lacks("#notices", "reconnect by itself")
	p.check("new-token")
	p.press("#notices .action")
	p.enter("[name=token]", "not-the-token")
	p.reads("[role=alert]:not([hidden])", "That token is wrong")
	p.screenshot("wrong-token")
	_, token, _ := strings.Cut(link, "token=")
	p.enter("[name=token]", token)
	p.reads("#state", "On the dock")
}
