# How one strategy has cleaned a simulated floor.
string strategy
string outcome
float32 time_s
float32 coverage
float32 repeated_m2
float32 energy_wh
