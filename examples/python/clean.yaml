version: 1
job: clean
generated: [{kind: home, count: 5, area: 25}]
strategies: [cells, lanes, slant.py:Slant]
sweep: {lane_angle: [0, 0.4, 0.8]}
