# The four-wheeled cleaner: what differs from the defaults in vacuum.yaml. "--body cleaner" applies it.
/**:
  ros__parameters:
    urdf: cleaner
    mass: 4.0
    brush_power: 2.0

    # The chassis is 0.30 × 0.26 m. Its bumper is the ring that it sweeps when it turns on the spot.
    radius: 0.2
    wheel_base: 0.2
    axle_spacing: 0.12
    turn_slip: 0.15

    # The sensors that face down sit along the front, outside the wheels.
    infrared.inner_x: 0.185
    infrared.inner_y: 0.055
    infrared.outer_x: 0.115
    infrared.outer_y: 0.15
