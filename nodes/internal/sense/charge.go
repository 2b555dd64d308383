package sense

import "github.com/wend-robotics/wend/msgs/sensor_msgs"

// Charging reports whether charge flows into a battery, or a dock keeps it
// full. A gauge that measures no current is taken at its word.
func Charging(m *sensor_msgs.BatteryState) bool {
	return m.PowerSupplyStatus == sensor_msgs.BatteryStatePowerSupplyStatusFull ||
		m.PowerSupplyStatus == sensor_msgs.BatteryStatePowerSupplyStatusCharging && !(m.Current <= 0)
}
