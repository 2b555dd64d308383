package mission

import (
	"cmp"
	"errors"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/energy"
	"github.com/wend-robotics/wend/nodes/internal/faults"
	"github.com/wend-robotics/wend/nodes/internal/job"
	"github.com/wend-robotics/wend/ros"
)

const (
	// fullLevel is the state of charge at which the battery counts as full.
	fullLevel = 0.999
	// spareLevel is charged for what progress does not count, such as the looks at the end of a round.
	spareLevel = 0.03
	// A sortie on a full battery must add minArea, in m², to the mapped and cleaned floor, or else minProgress to the
	// job's progress. A wet pass adds only to the progress.
	minArea     = 0.01
	minProgress = 1e-3
	// batteryTimeout is how long a run waits for the first battery status. A Create 3 sends one only every 10 s.
	batteryTimeout = 12 * time.Second
)

var (
	errBatteryLow = faults.New(wend_msgs.RunMissionResultBatteryLow,
		"the battery is low, and there is no dock; charge the robot and run again")
	errBatteryTooWeak = faults.New(wend_msgs.RunMissionResultBatteryTooWeak,
		"a full charge does not last to the work that is left and back; replace the battery or move the dock nearer")
	errNoWater = faults.New(wend_msgs.RunMissionResultNoWater, "the water tank is empty; fill it and run again")
)

// runSorties implements recharge and resume. It calls sortie, with the mission in the given state, until sortie reports
// that the work is finished. Between two sorties the robot recharges or has its water tank filled.
func (m *mission) runSorties(t *ros.Task, state string, sortie func() (finished bool, err error)) error {
	if m.status.State == wend_msgs.MissionStatusStarting {
		m.awaitBattery(t)
	}
	policy := energy.Policy{Full: fullLevel, ChargeMargin: m.ChargeMargin}
	target := policy.Full
	needsCharge := m.battery.GoHome
	for {
		if needsCharge {
			if err := m.recharge(t, target); err != nil {
				return err
			}
		}
		if err := m.refill(t); err != nil {
			return err
		}
		before := m.status
		startLevel := m.battery.Level
		if err := m.undock(t); err != nil {
			return err
		}
		m.setState(state)
		finished, err := sortie()
		if finished || err != nil {
			return err
		}

		needsCharge = m.battery.GoHome || !m.needsWater()
		if !needsCharge {
			continue
		}
		if startLevel >= fullLevel && achievedNothing(before, m.status) {
			return errBatteryTooWeak
		}
		if target < policy.Full {
			policy.ChargeMargin *= 2 // The last estimate was too low.
		}
		policy.Reserve = float64(m.battery.Reserve) + spareLevel
		target = policy.ChargeTarget(energy.Sortie{
			StartLevel: startLevel, EndLevel: m.battery.Level,
			StartProgress: progressInHindsight(before, m.status), EndProgress: m.status.Progress,
		})
	}
}

// progressInHindsight returns an earlier progress as a share of the work that is known now, which grows with the map.
func progressInHindsight(earlier, now wend_msgs.MissionStatus) float32 {
	if now.MappedM2 == earlier.MappedM2 || now.CleanedM2 <= earlier.CleanedM2 {
		return earlier.Progress
	}
	return now.Progress * earlier.CleanedM2 / now.CleanedM2
}

func achievedNothing(before, after wend_msgs.MissionStatus) bool {
	area := after.CleanedM2 - before.CleanedM2 + after.MappedM2 - before.MappedM2
	return area < minArea && after.Progress-before.Progress < minProgress
}

// awaitBattery keeps the robot from setting off before it knows its state of charge.
// If the task is canceled, its next wait returns the error.
func (m *mission) awaitBattery(t *ros.Task) {
	err := t.Until(batteryTimeout, func() bool { return m.battery.CapacityWh > 0 })
	if errors.Is(err, ros.ErrTimeout) {
		m.node.Log().Warn("no battery level has come, so the robot cannot tell when to go home; publish battery_state")
	}
}

// recharge docks, and waits until the robot can be back where it is with the state of charge target.
// It docks again whenever the charge stops flowing.
func (m *mission) recharge(t *ros.Task, target float64) error {
	level := func() float64 { return float64(m.battery.Level) }
	turnedAt := level()
	monitor := job.NewChargeMonitor(m.node, level)
	for first := true; first || level() < target; first = false {
		if m.control.Paused() {
			if err := m.awaitResume(t); err != nil {
				return err
			}
			monitor = job.NewChargeMonitor(m.node, level) // The robot may have been off the dock for all of the pause.
		}
		if first || !m.battery.Charging {
			if err := m.dockToCharge(t); err != nil {
				return err
			}
			if first {
				m.status.Recharges++
				wayHome := max(0, turnedAt-level())
				target = min(fullLevel, target+wayHome)
			}
			m.setState(wend_msgs.MissionStatusCharging)
			monitor.Docked()
		}
		err := monitor.Wait(t)
		stalled := errors.Is(err, job.ErrChargeStalled)
		switch {
		case stalled && m.control.Paused():
		case stalled && m.battery.GoHome:
			return job.ErrNoCharge
		case stalled:
			return nil // The battery takes no more, but it holds enough to work.
		case err != nil:
			return err
		}
	}
	return nil
}

// dockToCharge docks, and checks that charge flows. It fails for a robot without a dock, which has only parked.
func (m *mission) dockToCharge(t *ros.Task) error {
	m.hasCharged = m.battery.Charging // An earlier charge may have come from a cable.
	if err := m.dock(t); err != nil {
		return err
	}
	if err := t.Until(time.Second, func() bool { return m.hasCharged }); err != nil {
		return cmp.Or(t.Err(), error(errBatteryLow))
	}
	return nil
}

func (m *mission) needsWater() bool { return m.mopping && m.tankEmpty }

// refill docks and waits for the water tank to be filled, if the job needs water.
// It docks again after a pause, during which the robot may have been driven off.
func (m *mission) refill(t *ros.Task) error {
	patience := ros.Seconds(m.RefillTimeout)
	for m.needsWater() {
		if err := m.dock(t); err != nil {
			return err
		}
		m.setState(wend_msgs.MissionStatusRefilling)
		began := m.control.WorkTime()
		err := t.Until(patience, func() bool { return !m.tankEmpty || m.control.Paused() })
		patience -= m.control.WorkTime() - began
		if errors.Is(err, ros.ErrTimeout) {
			return errNoWater
		}
		if err := m.awaitResume(t); err != nil {
			return err
		}
	}
	return nil
}
