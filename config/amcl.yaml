# For localizer:=amcl. It has only what differs from AMCL's built-in defaults. Launch fills in the substitutions.
/**/amcl:
  ros__parameters:
    base_frame_id: $(var base_frame)
    odom_frame_id: $(var odom_frame)
    set_initial_pose: $(not-equals $(var initial_pose) {})
    initial_pose: $(var initial_pose)
    # Lanes overlap by millimetres, so the pose must neither lag nor jump.
    update_min_d: 0.05
    update_min_a: 0.1
    alpha1: 0.02
    alpha2: 0.02
    alpha3: 0.02
    alpha4: 0.02
    max_beams: 180
    sigma_hit: 0.05
    z_hit: 0.9
    z_rand: 0.1
    min_particles: 300
    max_particles: 1000
