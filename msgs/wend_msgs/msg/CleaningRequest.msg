# What the cleaner is to do where the robot is. Repeat it: it lapses after half a second.
bool vacuum
bool mop  # the cleaner mops only floor that it knows to be hard
