// The payloads of docs/protocol.md. The AVR lays them out as they are sent: little-endian, and without padding.
#pragma once

#include <stdint.h>

constexpr uint8_t protocolVersion = 1;
constexpr uint8_t commandType = 'C', statusType = 'S';

enum Switch : uint8_t { switchBrushes = 1, switchMop = 2, switchWater = 4, switchEncoders = 8 };

struct Command {
  uint16_t heard;    // ms: the time of the latest status that the host has
  int16_t speed[2];  // mm/s
  uint8_t suction;   // of 255
  uint8_t switches;
  uint8_t creepGap;  // mm
  uint16_t cliffBelow, carpetBelow;
  uint16_t countsPerMetre;
  uint16_t fullSpeed;  // mm/s
};

enum Halt : uint8_t { haltSilence = 1, haltCliff = 2, haltObstacle = 4 };
enum Contact : uint8_t { contactLeft = 1, contactRight = 2, contactCharger = 4 };

constexpr uint16_t sonarDead = 0, sonarFar = 0xFFFF;

struct Status {
  uint32_t time;  // ms
  uint16_t counts[2];
  uint16_t sonar[3];     // mm
  uint16_t infrared[4];  // of 1023, rising with the reflection
  uint16_t battery;      // of 1023
  uint8_t contacts;
  uint8_t halts;
};
