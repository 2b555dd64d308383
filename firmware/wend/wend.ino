// Wend's firmware for the four-wheeled cleaner, on an Arduino Uno or Mega.
// docs/build.md has the wiring, and docs/protocol.md what goes over the UART.

#include <avr/sleep.h>
#include <avr/wdt.h>

#include "cleaning.h"
#include "encoders.h"
#include "host.h"
#include "motors.h"
#include "pins.h"
#include "safety.h"
#include "sensors.h"
#include "sonars.h"

constexpr uint8_t statusPeriod = 20;  // ms

// The Arduino core leaves most timers at half the frequency of timer 0. Both sides are to be driven alike.
static void usePwmOf976Hz() {
  TCCR1B |= bit(WGM12);
  TCCR2A |= bit(WGM21);
#ifdef WEND_MEGA
  TCCR3B |= bit(WGM32);
  TCCR4B |= bit(WGM42);
#endif
}

void setup() {
  wdt_enable(WDTO_120MS);  // a loop that hung would leave the motors running
  usePwmOf976Hz();
  motors::begin();
  cleaning::begin();
  encoders::begin();
  sensors::begin();
  sonars::begin();
  host::begin();
}

void loop() {
  static Status status;
  const uint32_t now = millis();

  const Command &command = host::listen(now);
  sensors::update(status);
  sonars::update(now, status);
  status.halts = safety::halts(now, command, status) | (host::silent() ? haltSilence : 0);
  motors::update(now, command, status);
  cleaning::update(now, command, status);
  if (now - status.time >= statusPeriod) {
    status.time = now;
    host::send(status);
  }

  wdt_reset();
  // Timer 0 wakes the chip every millisecond. Nothing here needs to be looked at more often.
  while (millis() == now) sleep_mode();
}
