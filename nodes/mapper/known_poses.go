package mapper

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/sense"
)

// Scans that would add little are skipped, to save time.
const (
	// After many scans from one pose, as on the dock, one in every stationaryStride is enough to notice a change.
	manyStationaryScans = 100
	stationaryStride    = 10

	// A scan that shows nothing new is from a known place, so the next skippedScans scans are skipped.
	skippedScans = 2
)

// odometryMapper does mapping with known poses: it takes the odometry for the true pose.
type odometryMapper struct {
	*mapper
	lastPose        geom.Pose
	stationaryScans int // the number of scans since the robot arrived at lastPose
	toSkip          int // counts down with each scan; a scan is skipped until it is negative

	graph *storedGraph // one that was stored earlier is written back unchanged
}

func (o *odometryMapper) begin(scan sense.Scan) {
	o.insertScan(scan.Scan, scan.Robot)
	o.onScan(scan)
}

func (o *odometryMapper) resume(scan sense.Scan, _ geom.Pose) { o.onScan(scan) }

func (o *odometryMapper) odometryFrame() geom.Pose { return geom.Pose{} }

func (o *odometryMapper) origin() *geom.Pose { return nil }

func (o *odometryMapper) load(graph *storedGraph) {
	*o = odometryMapper{mapper: o.mapper, graph: graph}
	if graph != nil {
		graph.encode = graph.restored.Snapshot()
	}
}

func (o *odometryMapper) announce() {}

func (o *odometryMapper) snapshot() *storedGraph { return o.graph }

func (o *odometryMapper) onScan(scan sense.Scan) {
	o.stationaryScans++
	if scan.Robot != o.lastPose {
		o.stationaryScans = 0
		o.lastPose = scan.Robot
	}
	o.toSkip--

	if o.insertionDue() && !scan.Blurred {
		showedNews := o.insertScan(scan.Scan, scan.Robot)
		if !showedNews {
			o.toSkip = skippedScans
		}
	}
	o.belief.Update(scan.Robot, scan)
}

func (o *odometryMapper) insertionDue() bool {
	if o.stationaryScans > 0 && o.stationaryScans%stationaryStride == 0 {
		return true
	}
	return o.stationaryScans < manyStationaryScans && o.toSkip < 0
}
