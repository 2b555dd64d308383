package ros

// This file lets a large map travel as the part that has changed, on the topic of its name plus "_updates", as RViz expects.
// Nodes see none of it: they publish and receive whole maps.

import (
	"image"
	"path"
	"slices"
	"time"

	"github.com/wend-robotics/wend/msgs"
	"github.com/wend-robotics/wend/msgs/map_msgs"
	"github.com/wend-robotics/wend/msgs/nav_msgs"
)

const (
	// A map of fewer cells always travels whole, and so does one of which more than 1/updateDivisor has changed.
	largeMapCells = 150_000
	updateDivisor = 4
	// The whole map follows its first update after at most maxUpdateTime, and sooner if a reader has come that takes no updates.
	maxUpdateTime     = 5 * time.Second
	readerCheckPeriod = 500 * time.Millisecond
)

// travelsAsUpdates is true of a latched map, if the middleware allows it.
func travelsAsUpdates(e endpoint) bool {
	isMap := path.Base(e.name) == "map" && e.rosType == (*nav_msgs.OccupancyGrid)(nil).ROSType()
	return isMap && e.qos.TransientLocal && countsReaders
}

func updatesOf(e endpoint) endpoint {
	return newEndpoint[*map_msgs.OccupancyGridUpdate](e.node, e.name+"_updates", (*map_msgs.OccupancyGridUpdate)(nil).ROSType(), LatchedQoS())
}

// mapWriter sends updates for as long as every reader of the map takes those too.
//
// An update holds all that has changed since the last whole map, and has that map's stamp.
// So a reader needs only the latest of each, and they may come in either order.
type mapWriter struct {
	node                 *Node
	sendWhole, sendPart  func(msgs.Message)
	everyoneTakesUpdates func() bool

	whole, latest *nav_msgs.OccupancyGrid // as last sent whole, and as last published
	isAmbiguous   bool                    // whether whole has the stamp of the one before it
	changed       image.Rectangle         // since whole
	watch         *Timer                  // nil while whole is the latest
}

func (t *rmwTransport) advertiseMap(e endpoint) func(msgs.Message) {
	updates := updatesOf(e)
	w := &mapWriter{node: e.node, sendWhole: t.advertiseTopic(e), sendPart: t.advertiseTopic(updates)}
	maps, parts := t.writers[e.channel], t.writers[updates.channel]
	w.everyoneTakesUpdates = func() bool { return maps != nil && parts != nil && !t.closed && parts.Readers() >= maps.Readers() }
	return func(m msgs.Message) { w.publish(m.(*nav_msgs.OccupancyGrid)) }
}

func (w *mapWriter) publish(m *nav_msgs.OccupancyGrid) {
	before := w.latest
	w.latest = m
	if w.isAmbiguous || !isRevision(before, m) || !w.everyoneTakesUpdates() {
		w.flush()
		return
	}
	w.changed = w.changed.Union(difference(before, m))
	if w.changed.Empty() || updateDivisor*w.changed.Dx()*w.changed.Dy() > len(m.Data) {
		w.flush()
		return
	}
	update := cutOut(m, w.changed)
	update.Header = w.whole.Header
	w.sendPart(update)
	if w.watch == nil {
		due := w.node.Now() + maxUpdateTime
		w.watch = w.node.Every(readerCheckPeriod, func() {
			if w.node.Now() >= due || !w.everyoneTakesUpdates() {
				w.flush()
			}
		})
	}
}

// flush sends the latest map whole.
func (w *mapWriter) flush() {
	if w.watch != nil {
		w.watch.Stop()
	}
	w.isAmbiguous = w.whole != nil && w.whole.Header == w.latest.Header
	w.whole, w.changed, w.watch = w.latest, image.Rectangle{}, nil
	w.sendWhole(w.whole)
}

// isRevision reports whether a map is large, and has the layout and a later stamp than an earlier one, which may be nil.
func isRevision(earlier, m *nav_msgs.OccupancyGrid) bool {
	if earlier == nil || len(m.Data) < largeMapCells || !isComplete(earlier) || !isComplete(m) {
		return false
	}
	layout := earlier.Info
	layout.MapLoadTime = m.Info.MapLoadTime
	return layout == m.Info && earlier.Header.FrameID == m.Header.FrameID && StampTime(m.Header.Stamp) > StampTime(earlier.Header.Stamp)
}

func isComplete(m *nav_msgs.OccupancyGrid) bool {
	return uint64(len(m.Data)) == uint64(m.Info.Width)*uint64(m.Info.Height)
}

// difference returns the bounding box of the cells in which two maps of one layout differ.
func difference(a, b *nav_msgs.OccupancyGrid) (box image.Rectangle) {
	width := int(a.Info.Width)
	for i, value := range a.Data {
		if value != b.Data[i] {
			box = box.Union(image.Rect(i%width, i/width, i%width+1, i/width+1))
		}
	}
	return box
}

func cutOut(m *nav_msgs.OccupancyGrid, box image.Rectangle) *map_msgs.OccupancyGridUpdate {
	update := &map_msgs.OccupancyGridUpdate{X: int32(box.Min.X), Y: int32(box.Min.Y), Width: uint32(box.Dx()), Height: uint32(box.Dy())}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		update.Data = append(update.Data, m.Data[y*int(m.Info.Width)+box.Min.X:][:box.Dx()]...)
	}
	return update
}

// subscribeToMap delivers each whole map, and that map again with each update of it.
func (t *rmwTransport) subscribeToMap(e endpoint, deliver func(msgs.Message)) (unsubscribe func()) {
	var whole *nav_msgs.OccupancyGrid
	var update *map_msgs.OccupancyGridUpdate
	closeWhole := t.subscribeToTopic(e, func(m msgs.Message) {
		whole = m.(*nav_msgs.OccupancyGrid)
		if appliesTo(update, whole) {
			m = pasted(whole, update)
		}
		deliver(m)
	})
	closeParts := t.subscribeToTopic(updatesOf(e), func(m msgs.Message) {
		update = m.(*map_msgs.OccupancyGridUpdate)
		if appliesTo(update, whole) {
			deliver(pasted(whole, update))
		}
	})
	return func() {
		closeWhole()
		closeParts()
	}
}

// appliesTo reports whether an update is well formed, and belongs to a map. Either may be nil.
func appliesTo(u *map_msgs.OccupancyGridUpdate, m *nav_msgs.OccupancyGrid) bool {
	if u == nil || m == nil || u.Header != m.Header || !isComplete(m) || u.X < 0 || u.Y < 0 {
		return false
	}
	fits := int64(u.X)+int64(u.Width) <= int64(m.Info.Width) && int64(u.Y)+int64(u.Height) <= int64(m.Info.Height)
	return fits && uint64(len(u.Data)) == uint64(u.Width)*uint64(u.Height)
}

func pasted(m *nav_msgs.OccupancyGrid, u *map_msgs.OccupancyGridUpdate) *nav_msgs.OccupancyGrid {
	updated := *m
	updated.Data = slices.Clone(m.Data)
	for row := range int(u.Height) {
		copy(updated.Data[(int(u.Y)+row)*int(m.Info.Width)+int(u.X):], u.Data[row*int(u.Width):][:u.Width])
	}
	return &updated
}
