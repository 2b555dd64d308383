// Three HC-SR04, each with trigger and echo on one pin. They ping in turn, so that none hears another.
#pragma once

#include "protocol.h"

namespace sonars {

void begin();
void update(uint32_t now, Status &status);

}  // namespace sonars
