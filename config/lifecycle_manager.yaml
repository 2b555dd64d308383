# For the lifecycle managers that swap.launch.xml starts.
/**:
  ros__parameters:
    autostart: true
    # A late heartbeat would shut all the nodes down. Wend stops the robot itself if one of them dies.
    bond_timeout: 0.0
