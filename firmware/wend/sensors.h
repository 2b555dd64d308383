// The infrared sensors, the battery's voltage, and the Mega's switches.
#pragma once

#include "protocol.h"

namespace sensors {

void begin();
// update takes one analog reading, and starts the next.
void update(Status &status);

}  // namespace sensors
