Assignment[] assignments  # those that have ended, in that order; then the open ones, the oldest first
