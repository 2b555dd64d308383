package docking

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/nav2_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nodes/internal/anchor"
	"github.com/wend-robotics/wend/nodes/internal/knownfloor"
	"github.com/wend-robotics/wend/nodes/internal/sense"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	odometryPeriod = 200 * time.Millisecond
	// At the start, the node waits up to lastPoseTimeout for charge or for last_dock_pose.
	lastPoseTimeout = 3 * time.Second
)

// database is the dock database. It learns the docks' poses, stores them, and publishes that of the target dock on dock_pose.
type database struct {
	*params
	node     *ros.Node
	locator  *sense.Locator
	charging func() bool
	goals    *knownfloor.Goals
	planner  *ros.ActionClient[*nav2_msgs.ComputePathToPoseGoal, *nav2_msgs.ComputePathToPoseResult, *nav2_msgs.ComputePathToPoseFeedback]
	poses    *ros.Publisher[*geometry_msgs.PoseStamped]
	file     *state.FloorFile[stored]

	docks       docks
	initialized bool // true once the first dock is known
	hasLastPose bool // true once the mission has sent last_dock_pose

	target       string  // the id of the dock that the robot would go to
	targetLocked bool    // true while it is going there
	lead         float64 // m by which the target was nearer than the next dock, at the last ranking
	published    *geom.Pose

	// These poses are in the odom frame. chargedAt is where the robot has drawn charge, until that is placed on the map.
	firstOdometry, lastOdometry, chargedAt *geom.Pose
	// Localization may still be corrected while the robot is docked. Each correction starts again from beforeDocking,
	// so that it moves the dock and does not add another.
	docked        bool
	beforeDocking docks

	beaconSeen                      bool // true once any reading has come on this floor
	severalFloors, hasChangedFloors bool
	searching                       bool // true while the mapper does not know the floor
	away, restartedAway             bool // see [stored.Away]
}

func newDatabase(n *ros.Node, p *params, locator *sense.Locator, charging func() bool) (*database, error) {
	file, earlier, err := state.OpenFloorFile[stored](n, p.Params, "dock", state.Learnt)
	if err != nil {
		return nil, err
	}
	db := &database{
		params: p, node: n, locator: locator, charging: charging, file: file,
		goals:   knownfloor.NewGoals(n),
		planner: ros.NewActionClient(n, "compute_path_to_pose", nav2_msgs.ComputePathToPose),
		poses:   ros.Advertise[*geometry_msgs.PoseStamped](n, "dock_pose", ros.LatchedQoS()),
	}
	db.load(earlier)
	db.restartedAway = db.away
	db.followFloors()
	ros.Subscribe(n, "last_dock_pose", ros.LatchedQoS(), func(m *geometry_msgs.PoseStamped) {
		db.hasLastPose = true
		db.assumeFirstDock(entry{Pose: convert.Pose(m.Pose)})
	})
	anchor.Follow(n, func(c anchor.Correction) {
		db.docks.warp(c.Warp)
		db.beforeDocking.warp(c.Warp)
		db.saveAndPublish()
	})
	db.trackCourierFloors()
	n.Every(odometryPeriod, db.checkForCharge)
	n.Spawn(db.initialize)
	n.Spawn(db.trackNearest)
	return db, nil
}

// assumeFirstDock adds an unconfirmed dock, if no dock is known yet.
func (db *database) assumeFirstDock(e entry) {
	if len(db.docks) == 0 && !db.initialized && !db.hasChangedFloors {
		e.id = db.docks.unusedID()
		db.docks = docks{e}
	}
}

// initialize assumes that the robot has started on its dock. If it is not charging, this node may have restarted
// far from the dock, so a pose from the mission or the state folder takes precedence.
func (db *database) initialize(t *ros.Task) {
	for !db.initialized && t.Sleep(controlPeriod) == nil {
		_, err := db.locator.Pose()
		if err != nil || db.firstOdometry == nil {
			continue
		}
		// A robot that starts out lost may have driven off before it is localized.
		pose, err := db.locator.OnMap(db.locator.Odom, convert.PoseMsg(*db.firstOdometry))
		// A time-out is no failure, since the starting pose is the fallback.
		_ = t.Expect(lastPoseTimeout, func() bool { return db.docked || db.hasLastPose && !db.charging() })
		if err == nil && t.Err() == nil {
			db.assumeFirstDock(entry{Pose: pose, putDown: true})
			db.initialized = true
			db.saveAndPublish()
		}
	}
}

// await waits until the first dock is known, and the place where the robot was last put down.
func (db *database) await(t *ros.Task) error {
	err := t.Expect(sense.InputTimeout, func() bool { return db.initialized && !db.searching })
	if errors.Is(err, ros.ErrTimeout) {
		return sense.ErrNoPose
	}
	return err
}

// checkForCharge learns a dock wherever the robot stands still and draws charge.
func (db *database) checkForCharge() {
	const minCorrection = 0.05 // m
	now, err := db.locator.Odometry()
	if err != nil {
		return
	}
	if db.firstOdometry == nil {
		db.firstOdometry = &now
	}
	if db.charging() && (db.lastOdometry == nil || atRest(*db.lastOdometry, now)) {
		db.chargedAt = &now
	}
	db.lastOdometry = &now
	if db.chargedAt == nil {
		db.docked = db.docked && db.charging()
		return
	}
	robot, err := db.locator.Pose()
	if err != nil {
		return
	}
	pose := robot.Compose(now.To(*db.chargedAt))
	db.chargedAt = nil
	if !db.docked || db.published == nil || db.published.Dist(pose.Point) > minCorrection {
		db.learn(pose)
	}
}

// atRest reports whether the robot has stood still between two poses from odometry.
func atRest(before, now geom.Pose) bool {
	const maxShift, maxTurn = 0.002, 0.005 // m and rad
	moved := before.To(now)
	return moved.Len() < maxShift && math.Abs(moved.Yaw) < maxTurn
}

// learn records the pose of the dock that the robot is on.
func (db *database) learn(pose geom.Pose) {
	arrived := !db.docked
	if arrived {
		db.docked = true
		db.beforeDocking = db.docks
	}
	db.docks, db.target = db.beforeDocking.withChargerAt(pose)
	if arrived && db.beforeDocking.anyConfirmed() && len(db.docks) > len(db.beforeDocking) {
		db.node.Log().Info("learnt another dock", "dock", db.target)
	}
	db.saveAndPublish()
}

// forget drops learnt docks that are no longer there.
func (db *database) forget(ids []string) {
	if len(ids) == 0 {
		return
	}
	gone := func(p entry) bool { return !p.configured && p.id != db.target && slices.Contains(ids, p.id) }
	for _, p := range db.docks {
		if gone(p) {
			db.node.Log().Warn("forgetting a dock that is no longer there", "dock", p.id)
		}
	}
	db.docks = slices.DeleteFunc(slices.Clone(db.docks), gone)
	db.beforeDocking = slices.DeleteFunc(slices.Clone(db.beforeDocking), gone)
	db.saveAndPublish()
}

// trackCourierFloors replaces the docks with those of the floor that a courier is on, since each floor has its own map.
func (db *database) trackCourierFloors() {
	var floors []wend_msgs.Floor
	var floor string
	enter := func() {
		i := slices.IndexFunc(floors, func(f wend_msgs.Floor) bool { return f.Name == floor })
		if i < 0 {
			return
		}
		db.docks, db.beforeDocking = nil, nil
		db.docked = false
		for _, d := range floors[i].Docks {
			db.docks = append(db.docks, entry{Pose: convert.Pose(d.Pose), id: db.docks.unusedID(), confirmed: true, configured: true})
		}
		db.publish()
	}
	ros.Subscribe(db.node, "building", ros.LatchedQoS(), func(m *wend_msgs.Building) {
		floors = m.Floors
		enter()
	})
	ros.Subscribe(db.node, "delivery_status", ros.LatchedQoS(), func(m *wend_msgs.DeliveryStatus) {
		if m.Floor != floor {
			floor = m.Floor
			enter()
		}
	})
}

func (db *database) saveAndPublish() {
	if db.initialized {
		_ = db.file.Save(newStored(db.docks, db.away)) // The file reports its own failures.
		db.publish()
	}
}

func (db *database) publish() {
	mayHaveMoved := db.docks.onlyPutDown() && db.searching
	if !db.initialized || len(db.docks) == 0 || mayHaveMoved {
		return
	}
	pose := db.docks[max(0, db.docks.index(db.target))].Pose
	if db.published == nil || *db.published != pose {
		db.published = &pose
		db.poses.Publish(new(convert.MapPoseMsg(db.node, pose)))
	}
}
