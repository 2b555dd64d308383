package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim"
)

const (
	samplePeriod = 100 * time.Millisecond
	writePeriod  = 500 * time.Millisecond
	// cancelDelay is how long the simulation must run on after a mission is canceled before its order counts as ended.
	// A shutdown cancels the mission too, but keeps the order.
	cancelDelay = 5 * time.Second
	// maxFirstReport is more floor, in m², than a robot can clean before its first report on it.
	maxFirstReport = 1
)

// Keeper updates a record while a simulation runs. It belongs to the simulation's node until that has closed.
type Keeper struct {
	*Record
	node  *ros.Node
	truth *sim.Simulation

	mapped      map[uint16]bool // the floors whose map has a frame
	zonesMoved  bool            // the folder had zones at the start, in another frame than the map has now
	searching   bool            // the robot does not know its floor
	opened      bool            // this run has rewritten the file
	cleaning    bool            // a cleaning mission is active
	reported    bool            // the robot has said how much it has cleaned for this order
	cancelTimer *ros.Timer      // runs for cancelDelay; nil otherwise
	last        sim.State
	unwritten   []entry
	failure     error
}

// Keep starts to update the record, once the simulation has its MapOrigin. It writes nothing until the simulation
// runs, so a start that only checks the parameters leaves the folder as it is.
func (r *Record) Keep(n *ros.Node, truth *sim.Simulation) *Keeper {
	k := &Keeper{Record: r, node: n, truth: truth, last: truth.State()}
	k.zonesMoved = r.Holds(filepath.Join(floordir.Path("", r.Floor), "zones.json")) && r.MapOrigin != truth.MapOrigin
	k.mapped = map[uint16]bool{}
	for _, floor := range floordir.All(r.Folder) {
		k.mapped[floor] = r.holdsMap(floor)
	}
	ros.Subscribe(n, "floors", ros.LatchedQoS(), k.onFloors)
	if r.Folder != "" {
		ros.Subscribe(n, "mission_status", ros.LatchedQoS(), k.onMissionStatus)
		n.After(time.Millisecond, k.open)
		n.Every(samplePeriod, k.sample)
		n.Every(writePeriod, k.write)
		n.OnClose(k.write)
	}
	return k
}

// Warnings returns the problems with the state folder that the user should hear of.
func (k *Keeper) Warnings() (warnings []string) {
	if k.zonesMoved {
		warnings = append(warnings, "the stored zones were drawn on a map that had another frame, so they have moved; set them anew")
	}
	if k.failure != nil {
		warnings = append(warnings, fmt.Sprintf("cannot store %s (%v), so a later run with this state folder may be scored wrongly",
			k.path(), k.failure))
	}
	return warnings
}

// Gap reports whether the latest order was begun before the folder had a record.
func (k *Keeper) Gap() bool {
	return slices.ContainsFunc(k.earlier, func(e entry) bool { return e.Gap })
}

// onFloors takes the map frame of the floor that the robot shows. A new map begins in the odom frame.
func (k *Keeper) onFloors(m *wend_msgs.Storeys) {
	k.searching = m.State != wend_msgs.StoreysSure
	if m.Shown == k.Floor {
		return
	}
	k.origins[k.Floor], k.mapped[k.Floor] = k.truth.MapOrigin, true
	k.Floor, k.MapOrigin = m.Shown, k.origins[m.Shown]
	delete(k.origins, k.Floor)
	if !k.mapped[k.Floor] && k.truth.Params().Sensors != sim.Ideal {
		k.MapOrigin = k.odomFrame()
	}
	k.truth.MapOrigin = k.MapOrigin
	if k.Folder != "" {
		k.rewriteHeader()
	}
}

// odomFrame returns where the odom frame lies in the world by now. Until the robot has moved, that has no rounding error.
func (k *Keeper) odomFrame() geom.Pose {
	odometry, _ := k.truth.Odometry()
	frame := k.truth.State().Pose.Compose(odometry.Inverse())
	if drift := frame.To(k.truth.OdometryOrigin()); drift.Len()+math.Abs(drift.Yaw) < 1e-9 {
		return k.truth.OdometryOrigin()
	}
	return frame
}

func (k *Keeper) open() {
	if !k.opened {
		k.replace(k.earlier)
	}
}

func (k *Keeper) onMissionStatus(m *wend_msgs.MissionStatus) {
	k.open()
	wasCleaning := k.cleaning
	k.cleaning = m.Job == wend_msgs.RunMissionGoalClean && m.Outcome == ""
	switch {
	case k.cleaning && k.searching: // The order may yet turn out to be for another floor.
	case k.cleaning:
		k.trackOrder(m)
	case !wasCleaning:
	case m.Outcome == wend_msgs.RunMissionResultBatteryLow: // The order stays open.
	case m.Outcome == wend_msgs.RunMissionResultCanceled:
		k.cancelTimer = k.node.After(cancelDelay, k.endOrder)
	default:
		k.endOrder()
	}
}

// trackOrder starts the record afresh when the robot has a different order.
func (k *Keeper) trackOrder(m *wend_msgs.MissionStatus) {
	if k.cancelTimer != nil {
		k.endOrder()
	}
	order := fmt.Sprintf("%s %s %q %v %v", m.Order.Strategy, m.Order.Mode, m.Order.Rooms, m.Order.Zone, m.Order.Spots)
	if k.Floor != floordir.First {
		order += fmt.Sprint(" on floor ", k.Floor)
	}
	if order != k.order {
		k.order = order
		k.earlier = nil
		k.reported = false
		k.replace(nil)
	}
	if k.reported || m.CleanedM2 == 0 {
		return
	}
	// Only a folder from before there were records excuses a claim that cannot be checked.
	if m.CleanedM2 > maxFirstReport && k.predatesRecords {
		k.earlier = append(k.earlier, entry{Gap: true})
		k.unwritten = append(k.unwritten, entry{Gap: true})
	}
	k.reported = true
	k.predatesRecords = false
}

func (k *Keeper) endOrder() {
	if k.cancelTimer != nil {
		k.cancelTimer.Stop()
		k.cancelTimer = nil
	}
	k.order = ""
	k.replace(nil)
}

// sample extends the cleaned path by the robot's latest motion.
func (k *Keeper) sample() {
	before, now := k.last, k.truth.State()
	k.last = now
	headOn := now.Vacuum || now.Mop
	drove := now.Pose.Point != before.Pose.Point && !now.Teleported(before)
	if !k.cleaning || !headOn || !drove {
		return
	}
	from, to := roundedPosition(before), roundedPosition(now)
	if len(k.unwritten) > 0 {
		e := &k.unwritten[len(k.unwritten)-1]
		if e.Vacuum == now.Vacuum && e.Mop == now.Mop && e.Path[len(e.Path)-1] == from {
			e.Path = append(e.Path, to)
			return
		}
	}
	k.unwritten = append(k.unwritten, entry{Path: [][2]float64{from, to}, Vacuum: now.Vacuum, Mop: now.Mop})
}

// roundedPosition returns the robot's position to the nearest millimetre.
func roundedPosition(s sim.State) [2]float64 {
	return [2]float64{math.Round(s.Pose.X*1e3) / 1e3, math.Round(s.Pose.Y*1e3) / 1e3}
}

func (k *Keeper) header() header {
	triple := func(p geom.Pose) [3]float64 { return [3]float64{p.X, p.Y, p.Yaw} }
	h := header{Version: version, MapOrigin: triple(k.truth.MapOrigin), Order: k.order, Origins: map[uint16][3]float64{}}
	if k.Floor != floordir.First {
		h.Floor = k.Floor
	}
	for floor, origin := range k.origins {
		h.Origins[floor] = triple(origin)
	}
	return h
}

// replace rewrites the whole file atomically.
func (k *Keeper) replace(entries []entry) {
	k.opened = true
	k.unwritten = nil
	text := appendLines(nil, k.header())
	text = appendLines(text, entries...)
	err := os.MkdirAll(k.Folder, 0o700)
	if err == nil {
		err = renameio.WriteFile(k.path(), text, 0o600, renameio.WithTempDir(k.Folder))
	}
	k.failure = cmp.Or(k.failure, err)
}

// rewriteHeader keeps the entries that the file has.
func (k *Keeper) rewriteHeader() {
	k.open()
	k.write()
	stored, err := Read(k.Folder)
	if err != nil {
		k.failure = cmp.Or(k.failure, err)
		return
	}
	k.replace(stored.earlier)
}

// write appends the new entries. It adds nothing after a failure, which may have left half a line.
func (k *Keeper) write() {
	text := appendLines(nil, k.unwritten...)
	k.unwritten = nil
	if len(text) == 0 || k.failure != nil {
		return
	}
	file, err := os.OpenFile(k.path(), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = file.Write(text)
		err = errors.Join(err, file.Close())
	}
	k.failure = err
}

func appendLines[T header | entry](text []byte, values ...T) []byte {
	for _, value := range values {
		line, _ := json.Marshal(value) // This cannot fail, since ground truth is finite.
		text = append(append(text, line...), '\n')
	}
	return text
}
