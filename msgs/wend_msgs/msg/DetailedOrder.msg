# An order with all that was given for it, but its PIN.
string id
string room
string pick_up  # empty for an order that was on board from the start
string state    # as in Order
string message
uint8 size
int8 priority
bool needs_pin
uint8[] compartments  # counted from 1; where it is, or is to go while it is being loaded
builtin_interfaces/Time placed
builtin_interfaces/Time deadline  # zero if there is none
