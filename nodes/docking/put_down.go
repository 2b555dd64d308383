package docking

// This file keeps the docks of each floor apart. On a floor without one, the place where the robot was put down stands in.

import (
	"slices"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/dock"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

// load takes the docks of a floor. Those that a parameter gives are on the first.
func (db *database) load(earlier *stored) {
	db.docks, db.away = nil, false
	if db.file.Floor() == floordir.First {
		db.docks, _ = parseDocks(db.Docks) // params.Check has already rejected invalid text.
	}
	if earlier != nil {
		db.docks, db.away = db.docks.merge(earlier.docks()), earlier.Away
	}
}

func (db *database) followFloors() {
	db.file.Follow(func(earlier *stored) {
		db.load(earlier)
		db.beforeDocking, db.docked, db.target, db.published = nil, false, "", nil
		db.away, db.restartedAway, db.beaconSeen = false, false, false
		db.hasChangedFloors = true
	})
	state.OnFloors(db.node, func(m *wend_msgs.Storeys) {
		db.severalFloors, db.searching = len(m.Floors) > 1, m.State != wend_msgs.StoreysSure
		db.publish()
	})
	ros.Subscribe(db.node, "put_down_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) {
		// A run that goes on after a restart still returns to where it began.
		if !db.restartedAway {
			db.standIn(entry{Pose: convert.Pose(m.Pose), putDown: true})
		}
		db.restartedAway = false
		db.placeChargerAt(convert.Pose(m.Pose))
	})
}

// placeChargerAt takes the place where the robot was put down. If it was charging then, and has driven about before it found
// itself, that is a better pose for the dock than odometry's.
func (db *database) placeChargerAt(putDown geom.Pose) {
	const maxReckoned = 0.3 // m
	if db.chargedAt != nil && db.lastOdometry.Dist(db.chargedAt.Point) > maxReckoned {
		db.chargedAt = nil
		db.learn(putDown)
	}
}

// mayLackDock reports whether the robot needs evidence to believe in a dock. It does with the kind beacon, which is the
// default, and in a home with several floors, most of which have none.
func (db *database) mayLackDock() bool {
	return db.Dock.Kind == dock.Park || db.Dock.Kind == dock.Beacon || db.severalFloors
}

// standIn makes an unconfirmed entry the robot's home, unless it knows of a dock on this floor.
func (db *database) standIn(e entry) {
	if db.mayLackDock() && db.docks.onlyPutDown() {
		e.id = docks{}.unusedID()
		db.docks = docks{e}
		db.saveAndPublish()
	}
}

// noteBeacon takes the pose of a dock in the odom frame. A robot that was put down elsewhere goes there from then on.
func (db *database) noteBeacon(seen geom.Pose) {
	db.beaconSeen = true
	if db.locator.Lost() || !db.initialized || len(db.docks) == 0 || !db.docks.onlyPutDown() {
		return
	}
	at, err := db.locator.OnMap(db.locator.Odom, convert.PoseMsg(seen))
	if err != nil {
		return
	}
	// A robot that was put down on the dock knows its pose better than a single reading does.
	if i := db.docks.at(at.Point); i >= 0 {
		at = db.docks[i].Pose
	}
	db.standIn(entry{Pose: at})
}

// setAway stores whether a robot without a dock is on its way, so that a restart is not taken for being put down.
func (db *database) setAway(away bool) {
	away = away && db.docks.onlyPutDown()
	if away != db.away {
		db.away = away
		db.saveAndPublish()
	}
}

// onlyPutDown reports whether the robot knows no better home than the place where it was put down.
func (all docks) onlyPutDown() bool {
	return !slices.ContainsFunc(all, func(e entry) bool { return e.confirmed || !e.putDown })
}
