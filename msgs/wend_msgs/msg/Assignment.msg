# An order of a fleet.
DetailedOrder order
string robot    # empty while it waits for one
string pin      # only in Dispatch
bool committed  # the robot may load it, and it goes to no other
bool canceled
