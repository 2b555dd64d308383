package base

import (
	"fmt"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/faults"
)

func (b *base) emergencyStopFault() faults.Fault {
	if !b.hold.Stopped() {
		return faults.Fault{}
	}
	const message = "the emergency stop is on; release it once the robot is safe to move"
	return faults.Fault{Name: faults.EmergencyStop, Stops: true, Message: message}
}

func (b *base) lidarFault() faults.Fault {
	if !b.filter.LidarFailed() {
		return faults.Fault{}
	}
	if err := b.locator.MissingTransform(); err != nil {
		const format = "scans come, but the robot will not drive: %v; " +
			"give the scans' frame as lidar.frame in the body, or start robot_state_publisher, and run wend doctor"
		return faults.Fault{Name: "no_transform", Stops: true, Message: fmt.Sprintf(format, err)}
	}
	if b.locator.ScansCome() {
		const message = "scans come, but with no valid reading, so the robot will not drive; see whether the lidar is covered"
		return faults.Fault{Name: "no_scan", Stops: true, Message: message}
	}
	const message = "no scans come, so the robot will not drive; " +
		"start the lidar's driver and run wend doctor, or use the body basic if there is no lidar"
	return faults.Fault{Name: "no_scan", Stops: true, Message: message}
}

func (b *base) cliffFault() faults.Fault {
	if sensor, failed := b.filter.FailedCliffSensor(); failed {
		const format = "the cliff sensor %s gives no reading, so the robot will not drive; check its wiring"
		message := fmt.Sprintf(format, cliffSensors[sensor])
		return faults.Fault{Name: wend_msgs.RunMissionResultSensorFailed, Stops: true, Message: message}
	}
	if sensor, trapped := b.filter.Trapped(); trapped {
		const format = "the cliff sensor %s sees no floor, and there is no safe way back; " +
			"move the robot or wipe the sensor. If it stands on a dark carpet, a dark-floor zone helps, " +
			"but never draw one near stairs: the robot cannot see a drop in it, and would fall"
		message := fmt.Sprintf(format, cliffSensors[sensor])
		return faults.Fault{Name: wend_msgs.RunMissionResultTrapped, Stops: true, Message: message}
	}
	return faults.Fault{}
}
