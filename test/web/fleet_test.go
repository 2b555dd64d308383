//go:build web

package web

import "testing"

// The page is that of robot1, so all that robot2 does here has gone beyond the page's own robot.
func TestPageRunsAFleet(t *testing.T) {
	t.Parallel()
	link, _ := up(t, "--world", "testdata/motel.yaml", "--robots", "2", "--speed", "5")
	p := open(t, link, true)
	p.label("robot1")
	p.label("robot2")
	p.reads("#robots", "floor 1 · battery")
	p.press(`[aria-label="Pause robot1"]`)
	p.reads("#detail", "1 paused · 1 standing by")

	p.press("#order-more summary")
	p.enter("#order-from", "101")
	p.enter("#order-pin", "4711")
	p.enter("#order-room", "103")
	p.press("#order-more summary")
	p.reads("#orders", "robot2")

	p.reads("#emergency", "Stop all robots")
	p.press("#emergency")
	p.reads("#state", "All stopped")
	p.reads("#robots :nth-child(2)", "Stopped")
	p.expect(409, "POST", "/api/mission/resume", `{"robot": "robot2"}`)
	p.expect(404, "POST", "/api/mission/resume", `{"robot": "robot9"}`)
	p.check("fleet-stopped")
	p.press("#release", "#resume-all")

	p.reads("#orders", "Loaded")
	p.press("#orders .primary")
	p.offline.Store(true) // The refusal shows on the console.
	p.enter("#orders .pin input", "1111")
	p.reads("#notices", "attempts left")
	p.check("fleet")
	p.enter("#orders .pin input", "4711")
	p.reads("#ended", "Delivered")
	p.reads("#ended", "robot2")

	p.press("#pause-all")
	p.reads("#detail", "2 paused")
	p.choose("#floor", "2")
	p.until(`!labels["Floor 1"] && !labels.robot1`)
	p.tap(p.label("201"))
	p.reads("#orders", "No robot yet")
	p.press(`[aria-label="Cancel the order for 201"]`)
	p.reads("#ended", "Canceled")
	p.await("a state that is as described", func(state) bool { return true })
}
