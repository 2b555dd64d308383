DetailedOrder[] orders  # those that have ended, in that order; then the open ones, the oldest first
uint8 compartments      # how many the robot has
