# What the cleaning hardware is to do. Repeat it: the hardware switches off after a second of silence.
float32 suction  # share of the nominal suction power; 0 is off
bool mop         # the mop's pump
