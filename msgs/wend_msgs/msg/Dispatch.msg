# All that the dispatcher has decided, each second and at each change.
Assignment[] assignments  # the open orders that have a robot
string[] granted          # ids of claims
string[] docks            # for each of the building's docks, its robot or nothing
