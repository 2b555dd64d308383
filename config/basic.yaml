# The cleaner without lidar and encoders: what differs from cleaner.yaml. "--body basic" applies both.
/**:
  ros__parameters:
    fitted.lidar: false
    fitted.encoders: false
    strategy: bounce
    creep_gap: 0.03
