#pragma once

#include <Arduino.h>

#if defined(__AVR_ATmega2560__)
#define WEND_MEGA
#elif !defined(__AVR_ATmega328P__)
#error "Choose the board Arduino Uno or Arduino Mega 2560."
#endif

// Pairs are left, right. Pin 13 drives nothing, since the bootloader blinks it.
namespace pins {

constexpr uint8_t forward[] = {5, 9};
constexpr uint8_t backward[] = {6, 10};
constexpr uint8_t encoderA[] = {2, 3};

constexpr uint8_t suction = 11;
constexpr uint8_t brushes = 4;
constexpr uint8_t mop = 7;
constexpr uint8_t valve = 8;

constexpr uint8_t infrared[] = {A0, A1, A2, A3};  // from left to right
constexpr uint8_t battery = A4;

// A sonar needs a pin with a pin-change interrupt.
#ifdef WEND_MEGA
constexpr uint8_t sonars[] = {12, 13, 53};
constexpr uint8_t encoderB[] = {22, 23};
constexpr uint8_t bumper[] = {24, 25};
constexpr uint8_t charger = 26;
#else
constexpr uint8_t sonars[] = {12, 13, A5};
#endif

}  // namespace pins
