// Suction, side brushes, the mop's motor and the water valve.
#pragma once

#include "protocol.h"

namespace cleaning {

void begin();
void update(uint32_t now, const Command &command, const Status &status);

}  // namespace cleaning
