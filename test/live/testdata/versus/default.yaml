# Nav2's own top speed, as in the BARN challenge's baseline.
controller_server:
  ros__parameters:
    FollowPath: {vx_max: 0.5}
