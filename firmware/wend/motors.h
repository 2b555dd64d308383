// The wheels: an L298N for each side, with its enable pins tied high. Both inputs low is the brake.
#pragma once

#include "protocol.h"

namespace motors {

void begin();
// update follows the command unless the status has a halt, and counts the wheels' travel into the status.
void update(uint32_t now, const Command &command, Status &status);

}  // namespace motors
