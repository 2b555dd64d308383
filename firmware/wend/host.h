// The link to the computer.
#pragma once

#include "protocol.h"

namespace host {

void begin();
// listen returns the command in force. Once that has lapsed, it moves and switches nothing.
const Command &listen(uint32_t now);
bool silent();
void send(const Status &status);

}  // namespace host
