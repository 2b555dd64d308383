# For the lifecycle managers that localizer:=amcl and navigator:=nav2 start.
/**:
  ros__parameters:
    autostart: true
    # A late heartbeat would shut all the nodes down. Wend stops the robot itself if one of them dies.
    bond_timeout: 0.0
