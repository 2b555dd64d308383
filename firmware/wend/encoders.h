// The encoders, counted on both edges of channel A. The Uno has no pins left for channel B.
#pragma once

#include <stdint.h>

namespace encoders {

void begin();
// expect says which way a wheel is driven, for a board that cannot tell.
void expect(uint8_t side, int8_t direction);
// count wraps around.
uint16_t count(uint8_t side);

}  // namespace encoders
