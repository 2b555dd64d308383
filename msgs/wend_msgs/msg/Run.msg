# A mission that has ended.
builtin_interfaces/Time began
string job
CleaningOrder order
string outcome
string message
float32 duration_s
float32 cleaned_m2
uint16 recharges
