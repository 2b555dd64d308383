//go:build web

package web

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket/wsjson"
)

// mapped returns the arguments for a robot that knows its home.
func mapped(t *testing.T, speed string) []string {
	t.Helper()
	args := []string{"--world", home, "--state", t.TempDir()}
	explore := exec.CommandContext(t.Context(), wend, append([]string{"explore", "--out", t.TempDir()}, args...)...)
	if out, err := explore.CombinedOutput(); err != nil {
		t.Fatalf("%s%v", out, err)
	}
	return append([]string{"--speed", speed}, args...)
}

// onFloor returns a function that finds a point on the screen, by where the names of the two rooms are.
func (p *page) onFloor() func(x, y float64) spot {
	p.t.Helper()
	rooms := p.await("two rooms", func(s state) bool { return len(s.Rooms.List) == 2 }).Rooms.List
	a := p.label(rooms[0].Name)
	b := p.label(rooms[1].Name)
	scale := (b[0] - a[0]) / (rooms[1].Middle[0] - rooms[0].Middle[0])
	return func(x, y float64) spot {
		return spot{a[0] + scale*(x-rooms[0].Middle[0]), a[1] - scale*(y-rooms[0].Middle[1])}
	}
}

func (p *page) finish(runs int) {
	p.t.Helper()
	s := p.await("the run's end", func(s state) bool { return len(s.History) == runs })
	if s.History[runs-1].Outcome != "done" {
		p.t.Fatalf("%+v", s.Mission)
	}
	p.reads("#state", "On the dock")
}

func TestPageCleaning(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, "--world", home, "--speed", "10")
		p := open(t, link, phone)
		p.reads("#battery", "100 %")
		p.check("new")
		p.press("#explore")
		p.finish(1)
		at := p.onFloor()

		p.tap(at(4, 1.8))
		p.press("#panel-clean [value=both]")
		p.choose("[name=strategy]", "lanes")
		p.reads("#start", "Clean 1 room")
		p.press("#start")
		o := p.await("cleaning", func(s state) bool { return s.Mission.Cleaned > 1.5 }).Mission.Order
		if fmt.Sprint(o) != "{lanes both [room 2] [] []}" {
			t.Errorf("the order is %v", o)
		}
		p.press("#pause")
		p.reads("#state", "Paused")
		p.check("cleaning")
		p.press("#resume")
		p.reads("#state", "Cleaning")
		p.press("#stop")
		p.reads("#state", "Standing by")

		p.press("[value=go]")
		p.tap(at(1.5, 1.9))
		p.await("the robot at the goal", func(s state) bool { return s.near(1.5, 1.9, 0.12) })
		p.press("#home")
		p.reads("#state", "On the dock")

		p.press("[value=zone]", "#panel-clean [value=vacuum]")
		p.drag(at(0.9, 0.5), at(1.8, 1.2))
		p.check("zone")
		p.press("#start")
		zone := p.await("the zone", func(s state) bool { return s.Mission.Order.Zone != nil }).Mission.Order.Zone
		if math.Hypot(zone[2][0]-1.8, zone[2][1]-1.2) > 0.1 {
			t.Errorf("the zone is %v", zone)
		}
		p.finish(3)
		p.press("[value=spot]")
		p.tap(at(1.4, 1.4))
		p.press("#start")
		p.await("the spot", func(s state) bool { return len(s.Mission.Order.Spots) == 1 })
		p.press("#emergency")
		p.reads("#notices", "emergency stop is on")
		p.await("a pause", func(s state) bool { return s.Stopped && s.Mission.State == "paused" })
		p.check("stopped")

		p.tab("history")
		p.reads("#total-runs", "2 of 3")
		p.reads("#runs", "Vacuum and mop room 2")
		p.check("history")
	})
}

func TestPageRoomsZonesAndSchedules(t *testing.T) {
	const name = `=<img src=x onerror=alert(1)>`
	onBothScreens(t, func(t *testing.T, phone bool) {
		args := mapped(t, "10")
		link, stop := up(t, args...)
		p := open(t, link, phone)
		at := p.onFloor()
		rooms := func(count int) { p.until(`document.getElementById("edit-rooms").children.length == %d`, count) }
		p.tab("rooms")
		p.tap(at(4, 1.8))
		p.enter("#room-name", name)
		p.reads("#edit-rooms", name)
		p.press("#edit-rooms :first-child", "#split")
		p.drag(at(1.2, 0.3), at(1.2, 2.3))
		rooms(3)
		p.press("#edit-rooms :first-child", "#edit-rooms :last-child")
		p.press(`[data-zone=keep_out]`)
		p.tap(at(3, 1.9))
		p.tap(at(3.7, 2.4))
		p.label("zone 1 · Keep out")
		p.press(`[data-zone=no_mop]`)
		p.drag(at(1.5, 0.2), at(2.4, 0.8))
		p.label("zone 2 · No mop")
		p.check("rooms")
		p.press("#merge")
		rooms(2)
		p.press("#zones li:last-child button")
		p.await("one zone", func(s state) bool { return len(s.Zones) == 1 && s.Zones[0].Kind == "keep_out" })

		p.tab("schedule")
		p.choose("[name=time]", "03:15")
		p.choose("[name=zone]", "Asia/Tokyo")
		p.press("[value=mon]", "#schedule-rooms :last-child", "#schedule-form .primary")
		p.reads("#schedules", "03:15 · Tue, Wed, Thu, Fri · Asia/Tokyo")
		p.reads("#schedules", name)
		p.check("schedule")
		p.press("#schedules input")
		p.reads("#schedules", "off")
		p.expect(204, "POST", "/api/mission", `{"job": "clean", "order": {"rooms": ["2"]}}`)
		p.await("cleaning", func(s state) bool { return s.Mission.State == "cleaning" })
		p.press("#stop")
		p.tab("history")
		p.reads("#runs", name)
		text := p.expect(200, "GET", "/api/history.csv", "")
		if !strings.Contains(text, ",'"+name+",") || eval[bool](p, `!!document.querySelector("img[src=x]")`) {
			t.Error("the name has not stayed text:", text)
		}

		// The page finds a robot again that has restarted, and that has forgotten nothing.
		p.offline.Store(true)
		stop()
		p.reads("#notices", "link to the robot is lost")
		p.check("offline")
		up(t, append(args, "--listen", p.address)...)
		p.reads("#state", "On the dock")
		p.tab("schedule")
		s := p.await("the schedule", func(s state) bool { return len(s.Schedules) == 1 }).Schedules[0]
		if s.Enabled || s.Next.UTC().Format("15:04") != "18:15" {
			t.Errorf("%+v", s)
		}
		p.press("#schedules button:last-child")
		p.await("no schedule", func(s state) bool { return len(s.Schedules) == 0 })
		p.tab("rooms")
		p.press("#reset-rooms")
		p.label("room 2")
	})
}

func TestPageDriving(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, mapped(t, "2")...)
		p := open(t, link, phone)
		p.press("#start")
		p.await("the robot to leave", func(s state) bool { return s.Mission.State == "cleaning" })
		p.tab("drive")
		p.until("frames_ > 10")
		p.press("#brake")
		p.reads("#state", "Driven by hand")
		standing := func() (s state) {
			eventually(t, "a standstill", func() bool {
				s = p.now()
				time.Sleep(300 * time.Millisecond)
				return *s.Robot == *p.now().Robot
			})
			return s
		}
		for _, c := range []struct {
			direction, key string
			ahead, turn    float64
		}{{"right", "ArrowRight", 0, -1.5}, {"forward", "KeyW", 0.3, 0}, {"backward", "ArrowDown", -0.1, 0}, {"left", "KeyA", 0, 0.3}} {
			from := standing().Robot
			at := p.find("[data-drive=" + c.direction + "]")
			if phone {
				p.point(pointerDown, at)
			} else {
				p.key("keyDown", c.key)
			}
			p.await(c.direction, func(s state) bool {
				ahead := (s.Robot.At[0]-from.At[0])*math.Cos(from.Yaw) + (s.Robot.At[1]-from.At[1])*math.Sin(from.Yaw)
				return ahead*c.ahead+math.Remainder(s.Robot.Yaw-from.Yaw, 2*math.Pi)*c.turn > c.ahead*c.ahead+c.turn*c.turn
			})
			if phone {
				p.point(pointerUp, at)
			} else {
				p.key("keyUp", c.key)
			}
		}
		standing()
		p.press("#hand-vacuum")
		p.await("suction", func(s state) bool { return s.Modules.Vacuum })
		p.press("#hand-mop")
		p.await("the mop", func(s state) bool { return s.Modules.Mop })
		p.check("drive")
		p.press("#hand-back")
		p.reads("#state", "Cleaning")

		other := p.dial("/api/drive")
		go func() {
			// A driver who is silent loses the controls.
			var tick any
			for err := error(nil); err == nil; {
				err = errors.Join(wsjson.Read(t.Context(), other, &tick), wsjson.Write(t.Context(), other, tick))
			}
		}()
		p.reads("#state", "Driven by hand")
		p.press("#brake")
		p.reads("#notices", "somebody else is driving")
		must(t, other.CloseNow())
	})
}

func TestPageDelivering(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		building, err := filepath.Abs("testdata/inn.yaml")
		must(t, err)
		link, _ := up(t, "--world", building, "--speed", "8")
		p := open(t, link, phone)
		p.label("Floor 2")
		p.choose("[data-setting=route_order]", "given")
		p.enter("[data-setting=lift_wait]", "2")
		p.await("the settings", func(s state) bool { return s.Settings["route_order"] == "given" && s.Settings["lift_wait"] == 2.0 })
		p.tap(p.label("202"))
		p.label("1 · 202")
		p.enter("#order-room", "101")
		p.enter("#order-room", "201")
		p.label("3 · 201")
		p.press(`[aria-label="Cancel the order for 101"]`)
		p.reads("#ended", "Canceled")

		p.await("the robot under way", func(s state) bool { return s.Delivery.Distance > 1 })
		p.press("#pause")
		p.reads("#state", "Paused")
		p.check("deliver")
		p.press("#resume")
		p.press("#orders .primary") // Nobody else confirms this order.
		p.label("✓ 202")
		p.reads("#delivered", "2")
		p.reads("#detail", "Floor 2")
		p.check("delivered")

		// Moving the map moves its labels.
		a := p.label("✓ 201")
		b := p.label("✓ 202")
		middle := p.find("#map")
		p.drag(middle, spot{middle[0] + 40, middle[1] - 30})
		p.until(`Math.abs(labels["✓ 201"][0] - %g) < 2 && Math.abs(labels["✓ 201"][1] - %g) < 2`, a[0]+40, a[1]-30)
		if phone {
			p.point(pointerDown, spot{middle[0] - 30, middle[1]}, spot{middle[0] + 30, middle[1]})
			p.point(pointerMove, spot{middle[0] - 60, middle[1]}, spot{middle[0] + 60, middle[1]})
			p.point(pointerUp)
		} else {
			p.press("#zoom-in", "#zoom-in")
		}
		p.until(`Math.abs((labels["✓ 202"][0] - labels["✓ 201"][0]) / %g - 2) < 0.1`, b[0]-a[0])
	})
}

func TestPageSimulating(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, "--world", home, "--mission", "explore", "--ros-args", "-p", "battery.level:=0.5", "--")
		p := open(t, link, phone)
		p.tab("lab")
		p.choose("[data-setting=speed]", "10")
		p.finish(1)
		p.press("[data-setting=time_lapse]", "#dust")
		p.reads("#battery", "6")
		at := p.onFloor()
		seesBox := func(s state) bool {
			return slices.ContainsFunc(s.Scan, func(hit [2]float64) bool { return math.Hypot(hit[0]-1.5, hit[1]-1.8) < 0.3 })
		}
		p.press("#drop-box")
		p.tap(at(1.5, 1.8))
		p.await("the box", seesBox)
		p.check("simulate")
		p.press("#clear-boxes")
		p.await("no box", func(s state) bool { return !seesBox(s) })

		p.choose("[data-setting=speed]", "1")
		p.choose("#compare-world", "")
		p.press("#compare")
		p.until(`document.querySelectorAll("#comparison tr").length == 5 &&
			[...document.querySelectorAll("#comparison img")].every(i => i.naturalWidth)`)
		p.find("#comparison a")
		p.check("compare")

		text := p.expect(400, "PUT", "/api/simulation/plan", "no picture")
		if !strings.Contains(text, `"not a picture`) {
			t.Error(text)
		}
		out := t.TempDir()
		must(t, exec.CommandContext(t.Context(), wend, "explore", "--world", "empty", "--out", out).Run())
		p.offline.Store(true)
		p.pickPlan(filepath.Join(out, "plan.png"))
		p.press("#plan-form button")
		p.await("the new floor", func(s state) bool { return s.Mission.Mapped > 17 })
		p.until(`!document.body.classList.contains("offline") && !labels["room 2"]`)
	})
}

func TestPageWithoutLidar(t *testing.T) {
	onBothScreens(t, func(t *testing.T, phone bool) {
		link, _ := up(t, "--world", "empty", "--body", "basic")
		p := open(t, link, phone)
		p.until(`document.getElementById("no-map").checkVisibility()`)
		p.press("#start")
		p.reads("#state", "Cleaning")
		p.check("no-lidar")
	})
}

func TestPageByKeyboardAlone(t *testing.T) {
	t.Parallel()
	args := append(mapped(t, "5"), "--ros-args", "-p", "hosts:=robot.example", "--")
	link, _ := up(t, args...)
	p := open(t, link, false)
	reach := func(selector, keys string) {
		t.Helper()
		for tabs := 0; !eval[bool](p, `document.activeElement.matches(%q)`, selector); tabs++ {
			p.write(kb.Tab)
			if tabs > 80 {
				t.Fatal("Tab does not reach", selector)
			}
		}
		p.write(keys)
	}
	p.label("room 2")
	reach("[name=target]", kb.ArrowRight+kb.ArrowRight)
	reach("#map", strings.Repeat(kb.ArrowRight, 3)+kb.Enter+strings.Repeat(kb.ArrowRight, 6)+strings.Repeat(kb.ArrowUp, 6)+kb.Enter)
	p.check("keyboard")
	reach("#start", kb.Enter)
	p.reads("#detail", "Vacuum a zone")
	reach("#emergency", " ")
	p.reads("#state", "Stopped")
	reach(`[href="#rooms"]`, kb.Enter)
	reach("#edit-rooms button", " ")
	reach("#room-name", "hall"+kb.Enter)
	p.label("hall")
	p.find("#release")
	reach("#release", " ")
	p.reads("#state", "Paused")
}

func TestPageLoadsAnOrderAndAsksForItsPIN(t *testing.T) {
	building, err := filepath.Abs("testdata/bistro.yaml")
	must(t, err)
	link, _ := up(t, "--world", building, "--speed", "8")
	p := open(t, link, true)
	p.press("#order-more summary")
	p.press("#order-from")
	p.write("kitchen")
	p.press("#order-pin")
	p.write("0042")
	p.enter("#order-room", "101")
	p.reads("#orders", "Loading · compartment 1")
	p.check("loading")
	p.press("#order-more summary", "#orders .primary")
	p.offline.Store(true) // The console logs the refusal.
	p.enter("#orders .pin input", "1111")
	p.reads("body", "attempts left: 4")
	p.check("pin")
	p.enter("#orders .pin input", "0042")
	p.reads("#delivered", "1")
}
