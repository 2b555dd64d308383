#include "sensors.h"

#include "pins.h"

namespace sensors {
namespace {

constexpr uint8_t batteryTurn = 4;
uint8_t turn;

// analogRead would wait for the result.
void convert() {
  ADMUX = bit(REFS0) | ((turn == batteryTurn ? pins::battery : pins::infrared[turn]) - A0);
  ADCSRA |= bit(ADSC);
}

}  // namespace

void begin() {
  // A sensor's output falls as more light comes back. Pulled up, one that has come loose sees a cliff.
  for (const uint8_t pin : pins::infrared) pinMode(pin, INPUT_PULLUP);
#ifdef WEND_MEGA
  for (const uint8_t pin : pins::bumper) pinMode(pin, INPUT_PULLUP);
  pinMode(pins::charger, INPUT_PULLUP);
#endif
  convert();
}

void update(Status &status) {
  if (ADCSRA & bit(ADSC)) return;
  if (turn < batteryTurn) {
    status.infrared[turn++] = 1023 - ADC;
  } else {
    status.battery = ADC;
    turn = 0;
#ifdef WEND_MEGA
    status.contacts = (digitalRead(pins::bumper[0]) ? 0 : contactLeft) | (digitalRead(pins::bumper[1]) ? 0 : contactRight) |
                      (digitalRead(pins::charger) ? 0 : contactCharger);
#endif
  }
  convert();
}

}  // namespace sensors
