//go:build web

package web

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

var (
	shots     = flag.String("shots", "", "a `folder` for screenshots, light and dark")
	inFirefox = flag.Bool("firefox", false, "use Firefox in place of Chromium")
	onDDS     = flag.Bool("dds", false, "run the dashboard as its own process on DDS, behind a token")
	wend      string // the built program
)

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "wend-web")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// Without a transport, the robots of these tests cannot hear each other.
	tags := ""
	if *onDDS {
		tags = "dds"
		http.DefaultTransport = withToken{http.DefaultTransport}
	}
	wend = filepath.Join(dir, "wend")
	build := exec.CommandContext(context.Background(), "go", "build", "-tags", tags, "-o", wend, "../../cmd/wend")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(out)))
	}
	m.Run()
}

// up runs "wend up", and returns the link that it prints.
func up(t testing.TB, args ...string) (link string, stop func()) {
	t.Helper()
	args = append([]string{"--listen", "127.0.0.1:0"}, args...)
	if *onDDS {
		return upOnDDS(t, args)
	}
	return runUntil(t, "page is at ", nil, append([]string{"up"}, args...))
}

// runUntil starts the program with more environment, waits until it prints a text, and returns the rest of that line.
func runUntil(t testing.TB, text string, environment, args []string) (rest string, stop func()) {
	t.Helper()
	command := exec.CommandContext(context.Background(), wend, args...)
	var log strings.Builder
	command.Env = slices.Concat(os.Environ(), environment, []string{"HOME=" + t.TempDir()})
	command.Stderr = &log
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	stop = sync.OnceFunc(func() {
		_ = command.Process.Signal(os.Interrupt) // If it has already ended, Wait reports why.
		if err := command.Wait(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log(&log)
		}
	})
	t.Cleanup(stop)
	defer time.AfterFunc(timeout, func() { _ = out.Close() }).Stop() // This ends the wait for a text that never comes.
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if _, rest, found := strings.Cut(lines.Text(), text); found {
			return rest, stop
		}
	}
	t.Fatalf("wend %s did not print %q", args[0], text)
	return "", nil
}

// browser is a browser with one tab, which closes when the test ends.
type browser interface {
	navigate(link string) error
	// evaluate decodes the value of a script into result, as JSON would.
	evaluate(script string, result any) error
	point(phase int, at []spot) error
	tap(at spot) error
	write(keys string) error
	key(kind, code string) error
	upload(selector, file string) error
	// screenshots returns a PNG for each colour scheme that the browser can show.
	screenshots() (map[string][]byte, error)
}

// console receives what a page logs, and the exceptions that it does not catch.
type console func(text string, uncaught bool)

// These are the sizes of the screens in CSS pixels, and the phone's pixel ratio.
const (
	desktopWidth, desktopHeight = 1360, 820
	phoneWidth, phoneHeight     = 390, 780
	phoneScale                  = 2
)

// page is a tab of a browser, worked by finger on a phone and by mouse on a desktop.
type page struct {
	client
	browser browser
	phone   bool
	offline atomic.Bool // The test has cut the connection or provoked a refusal, so console errors are expected.
}

func onBothScreens(t *testing.T, test func(t *testing.T, phone bool)) {
	for name, phone := range map[string]bool{"phone": true, "desktop": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, phone)
		})
	}
}

// spy notes where the map draws each label, and counts the frames of the video.
const spy = `{
	const pen = CanvasRenderingContext2D.prototype, {fillText, clearRect, drawImage} = pen;
	window.labels = {}; window.frames_ = 0; window.confirm = () => true;
	pen.clearRect = function (...a) { labels = {}; clearRect.apply(this, a) };
	pen.fillText = function (text, x, y) {
		const r = this.canvas.getBoundingClientRect();
		labels[text] = [r.x + x, r.y + y];
		fillText.call(this, text, x, y);
	};
	pen.drawImage = function (...a) { frames_ += this.canvas.id == "video"; drawImage.apply(this, a) };
	document.getElementById("zoom-fit").click();
}`

func open(t testing.TB, link string, phone bool) *page {
	t.Helper()
	address, _, _ := strings.Cut(strings.TrimPrefix(link, "http://"), "/")
	p := &page{client: client{t: t, address: address}, phone: phone}
	start := startChromium
	if *inFirefox {
		start = startFirefox
	}
	p.browser = start(t, phone, func(text string, uncaught bool) {
		if uncaught || !p.offline.Load() {
			t.Error("the console says:", text)
		}
	})
	t.Cleanup(func() {
		if t.Failed() {
			p.screenshot("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
	})
	must(t, p.browser.navigate(link))
	eval[any](p, spy)
	p.until(`!document.body.classList.contains("offline") && document.querySelector("[aria-current=page]")`)
	return p
}

func eval[T any](p *page, script string, args ...any) (value T) {
	p.t.Helper()
	must(p.t, p.browser.evaluate(fmt.Sprintf(script, args...), &value))
	return value
}

func (p *page) until(condition string, args ...any) {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf(condition, args...), func() bool { return eval[bool](p, "!!("+condition+")", args...) })
}

func (p *page) reads(selector, text string) {
	p.t.Helper()
	p.until(`document.querySelector(%q)?.innerText.includes(%q)`, selector, text)
}

type spot [2]float64

// find scrolls to a control, and returns its middle once that can be hit.
func (p *page) find(selector string) (at spot) {
	p.t.Helper()
	eventually(p.t, selector, func() bool {
		at = eval[spot](p, `(() => {
			const e = document.querySelector(%q);
			e?.scrollIntoView({block: "nearest"});
			const r = e?.getBoundingClientRect(), at = r && [r.x + r.width / 2, r.y + r.height / 2];
			return r?.width && !e.disabled && e.contains(document.elementFromPoint(...at)) ? at : [0, 0];
		})()`, selector)
		return at != spot{}
	})
	return at
}

// label returns where the map shows a text.
func (p *page) label(text string) spot {
	p.t.Helper()
	p.until(`labels[%q]`, text)
	return eval[spot](p, `labels[%q]`, text)
}

// These are the phases of a gesture.
const (
	pointerDown = iota
	pointerMove
	pointerUp
)

// point presses, moves or lifts fingers, or the mouse.
func (p *page) point(phase int, at ...spot) {
	p.t.Helper()
	must(p.t, p.browser.point(phase, at))
}

func (p *page) tap(at spot) {
	p.t.Helper()
	must(p.t, p.browser.tap(at))
}

func (p *page) press(selectors ...string) {
	p.t.Helper()
	for _, selector := range selectors {
		p.tap(p.find(selector))
	}
}

func (p *page) drag(from, to spot) {
	p.t.Helper()
	p.point(pointerDown, from)
	p.point(pointerMove, spot{(from[0] + to[0]) / 2, (from[1] + to[1]) / 2})
	p.point(pointerMove, to)
	time.Sleep(150 * time.Millisecond) // Otherwise Chromium takes the drag for a fling, and swallows the next tap.
	p.point(pointerUp, to)
}

func (p *page) tab(name string) {
	p.t.Helper()
	p.press(`nav [href="#` + name + `"]`)
	p.until(`!document.getElementById("panel-%s").hidden`, name)
}

// enter types into a field in place of its text.
func (p *page) enter(selector, text string) {
	p.t.Helper()
	p.press(selector)
	eval[any](p, `document.querySelector(%q).select()`, selector)
	p.write(text + kb.Enter)
}

// write types characters, and the keys of package kb.
func (p *page) write(keys string) {
	p.t.Helper()
	must(p.t, p.browser.write(keys))
}

// pickPlan picks a file as the floor plan.
func (p *page) pickPlan(file string) {
	p.t.Helper()
	must(p.t, p.browser.upload("#plan-file", file))
}

// choose sets a control whose picker is the system's.
func (p *page) choose(selector, value string) {
	p.t.Helper()
	p.find(selector)
	eval[any](p, `Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change", {bubbles: true}))`, selector, value)
}

// key sends a "keyDown" or a "keyUp" for a code such as "KeyW".
func (p *page) key(kind, code string) {
	p.t.Helper()
	must(p.t, p.browser.key(kind, code))
}

// check fails on overflow, on a control without a name and on a foreign resource. With -shots it also takes screenshots.
func (p *page) check(name string) {
	p.t.Helper()
	p.find("#emergency")
	faults := eval[[]string](p, `[
		...[...document.querySelectorAll("html, header, aside, .panels")].filter(e => e.scrollWidth > e.clientWidth)
			.map(e => e.tagName + " overflows"),
		...[...document.querySelectorAll("button, input, select, a, summary, progress")].filter(e => e.checkVisibility() &&
			!(e.ariaLabel || e.labels?.[0]?.innerText || e.innerText.trim() || e.querySelector("img")?.alt)).map(e => e.outerHTML + " has no name"),
		...performance.getEntriesByType("resource").map(r => r.name).filter(name => !name.startsWith(location.origin)),
	]`)
	if len(faults) > 0 {
		p.t.Errorf("%s: %q", name, faults)
	}
	p.screenshot(name)
}

func (p *page) screenshot(name string) {
	if *shots == "" {
		return
	}
	pictures, err := p.browser.screenshots()
	must(p.t, err)
	must(p.t, os.MkdirAll(*shots, 0o750))
	screen := "desktop"
	if p.phone {
		screen = "phone"
	}
	if *inFirefox {
		screen = "firefox-" + screen
	}
	if *onDDS {
		screen = "dds-" + screen
	}
	for scheme, picture := range pictures {
		must(p.t, os.WriteFile(filepath.Join(*shots, screen+"-"+name+"-"+scheme+".png"), picture, 0o600))
	}
}

func (s state) near(x, y, within float64) bool {
	return s.Robot != nil && math.Hypot(s.Robot.At[0]-x, s.Robot.At[1]-y) < within
}

func (c client) now() state {
	return c.await("an answer", func(s state) bool { return s.Robot != nil })
}
