# The robot's parameters, with their defaults and ranges. Copy what you want to
# change, and pass your file with --params. Those under /** are read by several
# nodes. "make generate" writes this file from the code.

/**:
  ros__parameters:
    radius: 0.165                 # m, of the circular footprint; with a polygon, it is that of the circumscribed disc (0.05 to 1.5)
    wheel_base: 0.23              # m between the left and right wheels (0.05 to 1.2)
    axle_spacing: 0.0             # m between the front and rear wheels; 0 if there are two (0 to 1)
    max_speed: 0.5                # m/s, for each wheel (0.05 to 3)
    acceleration: 0.5             # m/s², for each wheel (0.1 to 5)
    emergency_braking: 2.5        # m/s², for reflexes only (0.1 to 20)
    footprint: ""                 # the corners of a polygon in m, as in Nav2: [[x, y], ...]; empty for a disc
    idle_power: 5.0               # W for the electronics (0 to 500)
    mass: 3.5                     # kg (0.1 to 500)
    drive_efficiency: 0.6         # share of the motors' power that moves the robot (0.05 to 1)
    suction_power: 25.0           # W at nominal suction (0 to 500)
    mop_power: 4.0                # W with the mop's pump on (0 to 500)
    brush_power: 0.0              # W for the side brushes, unless suction_power includes them (0 to 500)
    rolling_hard_floor: 0.02      # rolling resistance coefficient on hard floor (0 to 1)
    rolling_rug: 0.05             # rolling resistance coefficient on a rug (0 to 1)
    wheel_radius: 0.035           # m (0.01 to 0.5)
    people: true                  # a world's walkers and a building's people walk about, and the latter ride its lifts
    cleaning_width: 0.3           # m, side brushes included (0.1 to 1.2)
    battery.capacity: 75.0        # Wh when new (0.1 to 5000)
    battery.health: 1.0           # state of health: the share of the capacity that is left (0.001 to 1)
    battery.level: 1.0            # state of charge at the start (0 to 1)
    battery.voltage: 14.4         # V (1 to 100)
    dock.notch.width: 0.4         # m from tip to tip of the V that marks a dock of the kind shape (0.25 to 1.5)
    dock.notch.depth: 0.08        # m from the line between its tips to its fold (0.05 to 0.3)
    dock.notch.gap: 0.05          # m between a docked robot and its two faces (0.01 to 0.5)
    dock.power: 40.0              # W into the battery (0 to 2000)
    dock.tolerance: 0.025         # m by which a robot may miss the contacts (0.005 to 0.2)
    dock.beacon_range: 1.5        # m (0 to 10)
    dock.beacon_noise: 0.01       # standard deviation, in m and in rad (0 to 0.2)
    dust.density: 0.5             # g/m² everywhere (0 to 100)
    dust.stain: 3.0               # additional g/m² in a stain (0 to 100)
    dust.rate: 4.0                # 1/s, the rate of removal at 25 W of suction on hard floor (0 to 100)
    dust.rug_efficiency: 0.6      # share of that rate on a rug (0 to 1)
    water.tank: 200.0             # mL; 0 if there is none (0 to 20000)
    water.flow: 1.0               # mL/s through the open valve (0.1 to 50)
    infrared.inner_x: 0.1359      # m ahead of the centre (0 to 0.6)
    infrared.inner_y: 0.0634      # m to the side (0 to 0.6)
    infrared.outer_x: 0.0513      # m ahead of the centre (0 to 0.6)
    infrared.outer_y: 0.141       # m to the side (0 to 0.6)
    fitted.bumper: true           # the robot has a bumper
    fitted.reflectance: true      # publish floor_reflectance
    fitted.dirt_sensor: true      # publish dirt
    lidar.x: 0.0                  # m ahead of the centre (-0.6 to 0.6)
    lidar.y: 0.0                  # m to the left (-0.6 to 0.6)
    lidar.z: 0.092                # m above the floor (0.03 to 2)
    lidar.yaw: 0.0                # rad from straight ahead to angle 0 of the scans (-6.3 to 6.3)
    lidar.frame: "laser"          # the tf frame of the scans
    lidar.field_of_view: 0.0      # rad, half to each side of angle 0 of the scans; 0 for a full turn (0 to 6.3)
    lidar.model: ""               # a real lidar and its driver, such as ld19 or rplidar_a1
    lidar.rays: 90                # rays in a scan, spread evenly over the field of view (8 to 3600)
    lidar.range: 6.0              # m (1 to 30)
    lidar.rate: 10.0              # scans a second (4 to 60)
    fitted.cliff_sensors: true    # the robot has cliff/NAME
    fitted.cliff_reflex: true     # the base brakes by itself at a cliff, whatever the command latency
    fitted.sonars: true           # the robot has sonar/NAME
    enable_stamped_cmd_vel: false # every cmd_vel topic is TwistStamped, not Twist; from Kilted on, the default is true
    odom_frame: "odom"            # the frame in which odometry counts
    base_frame: "base_footprint"  # the robot's frame, on the floor between its wheels
    fitted.lidar: true            # false for the basic build, which has only its sonars to go by
    camera: false                 # run the camera also while no viewer has asked for it on the topic wanted
    time_lapse: 1.0               # factor by which charging is sped up (1 to 100)
    lift_storey: 3.0              # s for a lift to pass a floor (1 to 60)
    height: 0.08                  # m (0.04 to 2)
    carpet_below: 0.55            # reflectance under which the floor is carpet (0 to 1)
    staging_distance: 0.5         # m from the dock to the staging pose, at which the approach begins (0.2 to 2)
    least_gap: 0.015              # m of footprint padding: a path always keeps this gap to obstacles (0.005 to 0.3)
    preferred_gap: 0.12           # m of inflation beyond the footprint: a path keeps this gap where it can (0.005 to 0.5)
    patience: 900.0               # s to wait for a person, a pet or a door to free the floor or the dock (0 to 3600)
    spot_radius: 0.75             # m around a spot that is ordered (0.1 to 10)
    bounce_speed: 0.3             # m/s (0.02 to 1.5)
    start_stopped: false          # start with the emergency stop on
    lost_timeout: 120.0           # s that a lost robot drives around to relocalize (0 to 3600)
    webhook: ""                   # http or https address to which each change of an order is posted
    webhook_secret_file: ""       # file with the key by which those posts are signed
    compartments: 4               # how many orders of size 1 the robot can be loaded with (1 to 64)
    estimate.speed: 0.55          # m/s assumed on average, turns and waits for people included (0.05 to 1.5)
    estimate.lift_wait: 30.0      # s assumed to call, board and leave a lift (0 to 3600)
    estimate.storey: 3.0          # s assumed for a lift to pass one floor (0 to 600)
    estimate.hand_over: 10.0      # s assumed at each door (0 to 3600)
    estimate.charge_power: 40.0   # W assumed from a dock (1 to 2000)
    lift_supervisor: false        # send lift requests through Open-RMF's lift supervisor, which otherwise ends them

/**/simulator:
  ros__parameters:
    bumper_travel: 0.015          # m that the bumper gives before the body stalls (0.002 to 0.04)
    harsh.lidar_rate: -1.0        # Hz, the scan rate of the lidar.model; drawn from 5 to 12 (-1 to 15)
    harsh.lidar_noise: -1.0       # m, in place of lidar.noise; drawn from 0.01 to 0.03 (-1 to 0.2)
    harsh.posts: -1               # posts that each occlude 5° to 15° of the lidar.model; drawn from 2 to 4 (-1 to 6)
    harsh.scan_delay: -1.0        # s, the maximum latency from the lidar to its driver; drawn from 0.02 to 0.08 (-1 to 0.2)
    harsh.command_delay: -1.0     # s, the maximum latency of a velocity command; drawn from 0.04 to 0.12 (-1 to 0.4)
    harsh.jitter: -1.0            # share by which each delay may be shorter; drawn from 0.1 to 0.5 (-1 to 1)
    harsh.motor_lag: -1.0         # s, the time constant of a wheel's speed; drawn from 0.03 to 0.1 (-1 to 0.5)
    harsh.dead_band: -1.0         # m/s below which a wheel does not turn; drawn from 0.01 to 0.03 (-1 to 0.1)
    harsh.oversize: -1.0          # m by which the body exceeds its radius or its footprint; drawn from 0 to 0.02 (-1 to 0.05)
    harsh.sonar_slant: -1.0       # rad, the angle of incidence beyond which a wall gives no echo; drawn from 0.4 to 0.8 (-1 to 1.6)
    harsh.odometry_offset: -1.0   # m, the maximum offset of the odom frame, which has any heading; drawn from 5 to 20 (-1 to 1000)
    realistic.rays: 0             # rays in a scan, measured one after another; 0 for lidar.rays, but at least 360 (0 to 3600)
    realistic.drop_outs: 0.02     # share of the rays that give no return (0 to 0.5)
    realistic.wheel_error: 0.01   # share by which the wheels differ from each other (0 to 0.1)
    realistic.rug_slip: 0.08      # mean share of a wheel's travel that is lost on a rug (0 to 0.4)
    realistic.gyro_bias: 0.005    # rad/s (0 to 0.1)
    realistic.gyro_noise: 0.003   # rad/s, standard deviation of a reading (0 to 0.1)
    lidar.noise: 0.01             # m, standard deviation (0 to 0.2)
    turn_slip: 0.0                # share of the yaw rate that is lost to wheel slip (0 to 0.6)
    fitted.gyro: true             # publish imu, unless the sensors are ideal
    prefix_frames: false          # put the namespace before odometry's frames, as diff_drive_controller does
    odometry_rate: 20.0           # Hz of odom and imu, rounded to 60 divided by a whole number (10 to 60)
    lidar.pty: ""                 # path of a symbolic link to create to a pseudo-terminal, which gets the lidar.model's serial data in place of scan

/**/gazebo_bridge:
  ros__parameters:
    cliff_sensors: false          # render cliff/NAME, which slows Gazebo; otherwise only a world with hazards has them, from a model
    sonars: false                 # offer sonar/NAME also in a world without hazards, which slows Gazebo
    hang_timeout: 30.0            # s of silence after which Gazebo is restarted; waiting for a CPU does not count (1 to 86400)

/**/serial_bridge:
  ros__parameters:
    port: "/dev/ttyACM0"          # the serial device
    driver: "wend"                # the base's protocol: wend, ros_arduino_bridge or create2
    baud: 0                       # 0 for the protocol's usual rate (0 to 4e+06)
    fitted.encoders: true         # false makes Wend's firmware assume that the wheels turn as told
    counts_per_turn: 0.0          # of a wheel; 0 for the driver's usual base (0 to 20000)
    wheel_diameter: 0.0           # m; 0 likewise (0 to 1)
    track: 0.0                    # m between the wheels as a turn shows it, skidding included; 0 likewise (0 to 2)
    full_speed: 0.55              # m/s of a wheel at full duty (0.1 to 3)
    cliff_below: 0.1              # reflectance under which there is no floor (0.02 to 1)
    creep_gap: 0.01               # m from an obstacle at which the firmware stops even a creep (0 to 0.2)
    battery.divider: 5.0          # volts at the battery for each at the pin (1 to 50)
    battery.empty_volts: 13.2     # V at level 0 (1 to 100)
    battery.full_volts: 16.6      # V at level 1 (1 to 100)

/**/lidar_driver:
  ros__parameters:
    lidar.port: "/dev/ttyUSB0"    # the lidar's serial device

/**/camera:
  ros__parameters:
    video.device: "rpicam"        # rpicam for a Raspberry Pi's own camera, or a V4L2 device that gives MJPEG, such as /dev/video0
    video.width: 640              # pixels (64 to 1920)
    video.height: 480             # pixels (48 to 1080)
    video.rate: 24                # frames a second (1 to 60)

/**/calibrator:
  ros__parameters:
    scan_order: "auto"            # the order in time of a scan's rays: forward, reversed, instant, or auto to estimate it
    learn_scan_offset: true       # estimate scan_offset while the robot turns
    scan_offset: 0.0              # s from a scan's stamp to its earliest ray; used while there is no estimate (-0.5 to 0.2)

/**/base:
  ros__parameters:
    command_timeout: 0.25         # s after which a velocity command times out (0.05 to 5)
    scan_timeout: 0.35            # s without a scan after which the robot stops; with no lidar, this applies to each sonar (0.1 to 5)
    scan_tolerance: 0.03          # m by which the collision monitor shrinks the footprint, to allow for range noise (0 to 0.1)
    creep_speed: 0.05             # m/s at which the robot may still approach an obstacle in the scan (0 to 0.2)
    keep_off: 0.0                 # m before an obstacle in the scan at which the robot has slowed to creep_speed (0 to 1)
    cliff_timeout: 0.1            # s without a reading from a cliff sensor after which the robot stops (0.03 to 1)
    cliff_lead: 0.037             # m that a wheel is at least short of a cliff when a sensor detects it; this limits the speed (0.005 to 1)
    floor_within: 0.05            # m; a cliff sensor that reads more than this detects a cliff (0.01 to 1)
    sonar_stop: 0.2               # m within which the robot stops for an obstacle that only a sonar detects (0 to 1)
    stop_pub_timeout: 1.0         # s for which zeros go on after the robot has stopped; a held robot gets them throughout (0.5 to 1e+09)

/**/mapper:
  ros__parameters:
    resolution: 0.05              # m, the side of a cell of the occupancy grid (0.02 to 0.1)
    log_odds_miss: -0.4           # log-odds added to each cell that a beam passes through (-5 to -0.01)
    log_odds_hit: 0.85            # log-odds added to the cell that a beam hits (0.01 to 5)
    log_odds_limit: 5.0           # log-odds are clamped to plus and minus this (1 to 50)
    occupied_above: 1.0           # log-odds above which a cell is occupied (0 to 50)
    free_below: -1.0              # log-odds below which a cell is free (-50 to 0)
    hit_depth: 0.02               # m by which a hit is moved into its surface, and clearing stops short of it; 0 gives the plain sensor model (0 to 0.05)
    no_return_range: 6.0          # m that a ray without a return clears; lower it where there is glass (0 to 50)
    publish_period: 0.5           # s between maps, while the map changes (0.1 to 0.9)
    floor: ""                     # the floor on which the robot starts, by name or id, or new; if empty, it finds out

/**/hazards:
  ros__parameters:
    cliff_margin: 0.06            # m to stay away from where a cliff was seen (0.03 to 1)
    obstacle_margin: 0.04         # m to stay away from what only a sonar or the bumper found (0.02 to 1)
    cable_margin: 0.75            # m to stay away from where a cable held the wheels (0.1 to 3)
    obstacle_runs: 0              # later runs that avoid such an obstacle unseen; with 0 the next looks again (0 to 10000)

/**/navigator:
  ros__parameters:
    planner_id: ""                # grid, hybrid or one of your own; empty for grid with a disc, and hybrid with a polygon
    controller_id: ""             # pure_pursuit, mppi or one of your own; empty for mppi with a polygon or among people, and otherwise pure_pursuit
    allow_unknown: true           # plan through unknown space, except for goals that ask for known_floor
    reverse_speed: 0.25           # m/s at which a polygon may drive backward, over floor that it has seen; 0 forbids that (0 to 3)
    xy_tolerance: 0.0             # m from a goal at which the robot has arrived; with 0 it goes as near as it can (0 to 10)
    travel_speed: 0.5             # m/s on the way to a goal (0.02 to 3)
    follow_speed: 0.3             # m/s along a given path, as when cleaning (0.02 to 3)
    turn_rate: 2.0                # rad/s at most (0.2 to 6)
    yaw_tolerance: 0.25           # rad by which the final heading may differ from the goal's (0.02 to 3.15)
    stuck_after: 10.0             # s without progress after which the progress checker starts a recovery (2 to 600)
    time_headway: 0.0             # s of travel that the robot keeps from unmapped obstacles, such as people; 0 turns this off (0 to 10)
    obstacle_memory: 5.0          # s for which an unmapped obstacle stays in the costmap once it is out of sight (0.2 to 60)
    pane_width: 0.0               # m of glass to mark in the costmap after a bump where the lidar shows nothing; 0 marks none (0 to 10)
    recoveries: 4                 # recoveries in one place before a goal is aborted (0 to 100)
    simulate_ahead_time: 2.0      # s of its motion that spin, backup and drive_on_heading check for collisions; never less than it takes to stop (0 to 60)
    max_rotational_vel: 1.0       # rad/s of spin, unless turn_rate is lower (0.1 to 6)
    stop_on_failure: true         # follow_waypoints aborts at the first waypoint that it misses; if false, it goes on to the next
    waypoint_pause_duration: 0    # ms for which follow_waypoints stands at each waypoint (0 to 8.64e+07)
    keepout_mask: ""              # a map_server YAML file whose occupied cells the robot never enters
    speed_mask: ""                # a map_server YAML file whose cells limit the speed to base + multiplier × value; a value of 0 sets no limit
    speed_mask_type: 1            # 1 if the limits of speed_mask are per cent, and 2 if they are m/s (1 to 2)
    speed_mask_base: 0.0          # the base of speed_mask (-1000 to 1000)
    speed_mask_multiplier: 1.0    # the multiplier of speed_mask (-1000 to 1000)
    filter_info_topics: "costmap_filter_info" # the topics on which Nav2's costmap_filter_info_server announces masks, separated by spaces
    observation_sources: ""       # the names of further LaserScans and PointCloud2s that show obstacles, separated by spaces; each has parameters under its name, as in Nav2

/**/coverage:
  ros__parameters:
    lane_spacing: 0.95            # distance between boustrophedon lanes, as a fraction of the cleaning width (0.3 to 1)
    cell_spacing: 0.98            # lane_spacing for the strategy cells, which returns to any strips that it misses (0.3 to 1)
    edge_pass: true               # follow walls and furniture
    edge_gap: 0.018               # m between the body and the wall during wall following (0.005 to 0.1)
    missed_rounds: 8              # maximum number of extra passes over missed floor (0 to 50)
    smallest_spot: 0.004          # m²; smaller patches of dirty floor are skipped (0.001 to 1)
    detour: 50.0                  # m of driving allowed per m² cleaned, for patches smaller than largest_gap (5 to 1000)
    largest_gap: 0.04             # m²; an uncleaned patch this large makes the job incomplete (0.005 to 100)
    long_approach: 3.0            # m; if the next stroke is further, the robot travels there at full speed with the suction off (0 to 1000)

/**/bouncer:
  ros__parameters:
    floor_area: 20.0              # m² to be cleaned, which the robot cannot measure; it sets how long a run takes (1 to 500)

/**/cleaner:
  ros__parameters:
    water.dose: 3.0               # mL/m² on hard floor (0.1 to 100)
    carpet_suction: 1.6           # share of the nominal suction on carpet (1 to 4)
    dirty_above: 1.5              # g/m² picked up, above which a spot gets another pass (0.01 to 1000)

/**/battery:
  ros__parameters:
    low_level: 0.2                # state of charge below which the robot goes home, however near the dock is (0 to 0.9)
    home_speed: 0.3               # m/s assumed for the way home, turns included (0.01 to 1.5)
    docking_time: 60.0            # s allowed for docking, retries included (0 to 3600)
    safety_factor: 1.5            # factor on the energy that the way home is estimated to need (1 to 10)

/**/docking:
  ros__parameters:
    docks: ""                     # where a docked robot stands on the map, as in "hall: 1.2 0.4 3.14; study: 6 2 0"
    docking_speed: 0.15           # m/s on and off the dock (0.02 to 0.3)
    docking_retries: 3            # further attempts after the first (0 to 20)
    charge_wait: 3.0              # s within which charge must flow (0.5 to 60)

/**/mission:
  ros__parameters:
    charge_margin: 1.5            # factor on the charge that the remaining work is expected to need (1 to 10)
    strategy: "cells"             # coverage strategy for an order that names none: cells, lanes, spiral or bounce
    mode: "vacuum"                # cleaning mode for an order that names none: vacuum, mop or both
    explore_first: false          # map the whole floor before cleaning, even with the strategy cells
    refill_timeout: 1800.0        # s to wait on the dock for the water tank to be filled (1 to 604800)

/**/delivery:
  ros__parameters:
    fleet: false                  # take orders from the dispatcher, and ask it before using a lift, a door or a narrow passage
    home_dock: 1                  # which of the building's docks is home; in a fleet, until the dispatcher says (1 to 100)
    door_supervisor: false        # send door requests through Open-RMF's door supervisor, which otherwise shuts the doors
    reserve: 0.15                 # state of charge that plans leave unused (0 to 0.9)
    pick_up_timeout: 120.0        # s to wait at a door before the order fails, or goes back (1 to 86400)
    load_timeout: 300.0           # s to wait at a pick-up place to be loaded or unloaded (1 to 86400)
    lift_timeout: 120.0           # s for a lift to reach a new floor; double in a ride (5 to 3600)
    door_timeout: 30.0            # s for a door to open, after which routes avoid it for five minutes (2 to 3600)
    blocked_timeout: 60.0         # s for which a blocked path is retried (0 to 3600)

/**/dashboard:
  ros__parameters:
    listen: ""                    # HOST:PORT; empty for port 8080 on loopback, or a free one if that is taken
    hosts: ""                     # more names under which the page is reached, with commas between; any makes a token necessary
    token_file: ""                # a file with the token; if empty, a token is generated when one is needed
    manual_speed: 0.25            # m/s, the top linear speed in teleop (0.02 to 1.5)
    manual_turn: 1.0              # rad/s, the top angular speed in teleop (0.1 to 5)

/**/home_assistant:
  ros__parameters:
    mqtt: ""                      # the broker: mqtt://USER@HOST:PORT, or mqtts://… for TLS; the user and the port may be left out
    mqtt_password_file: ""        # a file whose one line is the user's password
    mqtt_ca_file: ""              # a PEM file with the authority that signed the broker's certificate; empty for the system's
    mqtt_id: ""                   # the robot's name in MQTT topics; if empty, it follows from the computer and the namespace
    discovery_prefix: "homeassistant" # the discovery prefix of Home Assistant's MQTT integration
    picture_period: 5.0           # s of wall time from one picture of the map to the next, at least; 0 sends none (0 to 3600)
