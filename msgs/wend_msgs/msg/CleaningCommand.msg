# What the cleaning hardware is to do. Repeat it: the hardware switches off after a second of silence.
float32 suction  # share of the nominal suction power; 0 is off
bool mop         # lower the pad, and turn it
bool brushes     # the side brushes
bool water       # open the valve
