Run[] runs  # the oldest first
