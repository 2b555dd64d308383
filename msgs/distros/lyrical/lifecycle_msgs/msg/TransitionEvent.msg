builtin_interfaces/Time stamp  # via passStamp
Transition transition
State start_state
State goal_state
