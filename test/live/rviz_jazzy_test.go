//go:build jazzy && (dds || rclgo)

package live

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

// The colours that the tests look for.
const (
	floorColour     = 0xffffff
	cleanedColour   = 0xb8e4e1
	dockColour      = 0x2e9e4f
	keepOutColour   = 0xf4d5d5 // on the floor's white
	scanColour      = 0xe0457b
	liftColour      = 0x2457d6
	openOrderColour = 0xc96a00
	// RViz writes the name of a display in one of these if it has a warning or an error, and logs nothing.
	warningColour = 0xc08000
	errorColour   = 0xc02020
)

// The parts of RViz's window.
var (
	panels = image.Rect(0, 70, 280, 830)
	scene  = image.Rect(465, 70, 1340, 825)
)

// rvizTimeout allows for rendering in software on a busy machine.
const rvizTimeout = 2 * time.Minute

// screen is an X server without a monitor.
type screen struct{ operator }

func newScreen(o operator) screen {
	o.Helper()
	server := spawn(o.TB, "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1360x860x24")
	server.expect(`^\d+$`)
	o.Cleanup(server.interrupt) // A server that is killed leaves its socket behind.
	o.Setenv("DISPLAY", ":"+regexp.MustCompile(`(?m)^\d+$`).FindString(server.output()))
	o.Setenv("QT_QPA_PLATFORM", "xcb")
	o.Setenv("XDG_CACHE_HOME", o.TempDir())
	return screen{o}
}

type screenshot struct {
	image.Image
	png []byte
}

func (s screen) shoot() screenshot {
	s.Helper()
	file, err := exec.CommandContext(s.Context(), "import", "-silent", "-window", "root", "png24:-").Output()
	must(s, err)
	picture, err := png.Decode(bytes.NewReader(file))
	must(s, err)
	return screenshot{picture, file}
}

// find returns how many pixels of a part have a colour, and the box around them.
func (s screenshot) find(part image.Rectangle, colour uint32) (count int, box image.Rectangle) {
	near := func(channel, shift uint32) bool {
		difference := int(channel>>8) - int(colour>>shift&0xff)
		return -4 < difference && difference < 4
	}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if r, g, b, _ := s.At(x, y).RGBA(); near(r, 16) && near(g, 8) && near(b, 0) {
				count++
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, box
}

// lacks says what is wrong with a screenshot that should have so many pixels of each colour, and no warning.
func (s screenshot) lacks(want map[uint32]int) (faults []string) {
	for colour, least := range want {
		if count, _ := s.find(scene, colour); count < least {
			faults = append(faults, fmt.Sprintf("%d pixels of #%06x, and not %d", count, colour, least))
		}
	}
	for _, colour := range []uint32{warningColour, errorColour} {
		if count, box := s.find(panels, colour); count > 0 {
			faults = append(faults, fmt.Sprintf("a display is marked #%06x at %v", colour, box))
		}
	}
	return faults
}

// awaitColours returns the first screenshot that lacks nothing. If none comes, it keeps the last.
func (s screen) awaitColours(want map[uint32]int) screenshot {
	s.Helper()
	for deadline := time.Now().Add(rvizTimeout); ; time.Sleep(time.Second) {
		shot := s.shoot()
		faults := shot.lacks(want)
		if faults == nil {
			return shot
		}
		if time.Now().After(deadline) {
			path := filepath.Join(os.TempDir(), s.Name()+".png")
			must(s, os.WriteFile(path, shot.png, 0o600))
			s.Fatalf("%s has %s", path, strings.Join(faults, "; "))
		}
	}
}

var rvizComplaint = regexp.MustCompile(`(?m)^\[rviz-\d+\] .*\[(WARN|ERROR|FATAL)\].*$`)

// endRViz presses Ctrl-C, and wants RViz to have logged no complaint until then.
func (p *process) endRViz() {
	p.t.Helper()
	for _, line := range rvizComplaint.FindAllString(p.output(), -1) {
		// On Mesa, RViz logs this for its first map, whatever that is, and then draws it.
		if !strings.Contains(line, "indexed_8bit_image") {
			p.t.Error(line)
		}
	}
	must(p.t, p.Process.Signal(syscall.SIGINT))
	p.wait(timeout)
}

func TestRVizShowsTheFlat(t *testing.T) {
	v := newOperator(t).view("")
	s := newScreen(v.operator)
	launch := ros2(t, "launch wend sim.launch.xml rviz:=true speed:=2")
	s.awaitColours(map[uint32]int{floorColour: 15_000, dockColour: 100, scanColour: 200})

	const zone = "{add: [{name: toys, kind: keep_out, outline: [{x: 3, y: 3}, {x: 4, y: 3}, {x: 4, y: 4}, {x: 3, y: 4}]}]}"
	ros2(t, "service call /rooms/edit_zones wend_msgs/srv/EditZones '"+zone+"'").succeeds(`success=True`)
	v.trigger("mission/clean")
	v.awaitCleaning()
	s.awaitColours(map[uint32]int{cleanedColour: 5000, keepOutColour: 4000, dockColour: 800})
	launch.endRViz()
}

func TestRVizShowsTheHotel(t *testing.T) {
	o := newOperator(t)
	s := newScreen(o)
	status := watch[wend_msgs.DeliveryStatus](o, "/r2/delivery_status", ros.LatchedQoS())
	launch := ros2(t, "launch wend hotel.launch.xml rviz:=true namespace:=r2 state:="+t.TempDir())
	o.await("the robot", func() bool { return status().State == "idle" })
	o.trigger("/r2/delivery/pause")
	ros2(t, `service call /r2/delivery/add wend_msgs/srv/AddOrder '{room: "103"}'`).succeeds(`success=True`)
	shot := s.awaitColours(map[uint32]int{floorColour: 50_000, dockColour: 100, scanColour: 200, liftColour: 300, openOrderColour: 300})

	// The dock and the lift are at the two ends of the floor.
	_, dock := shot.find(scene, dockColour)
	_, lift := shot.find(scene, liftColour)
	if both := dock.Union(lift); !both.In(scene.Inset(1)) || both.Dx() < scene.Dx()*8/10 {
		t.Errorf("the floor should fill the view, but it spans %v", both)
	}
	launch.endRViz()
}
