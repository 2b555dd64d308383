# "make generate" writes this file from bodies/courier.yaml.
/**:
  ros__parameters:
    # The courier: a drum of 50 cm on two wheels, whose lidar looks out of a slot.
    radius: 0.25
    height: 0.85
    wheel_base: 0.4
    wheel_radius: 0.05
    mass: 30.0
    max_speed: 0.8
    travel_speed: 0.8
    turn_rate: 1.2
    lidar: {z: 0.12, range: 12.0}
    fitted: {cliff_sensors: false, sonars: false, reflectance: false, dirt_sensor: false}
    water: {tank: 0.0}
    idle_power: 30.0
    battery: {capacity: 480.0, voltage: 24.0}
    dock: {kind: beacon, power: 200.0}
    estimate: {charge_power: 200.0}
    # Among people it keeps its distance, and never creeps up to touch.
    controller_id: mppi
    least_gap: 0.05
    preferred_gap: 0.3
    time_headway: 1.5
    obstacle_memory: 0.5
    creep_speed: 0.0
    keep_off: 0.03
    scan_tolerance: 0.0
    pane_width: 3.5
