version: 1
job: navigate
worlds: [clutter]
trips: [{from: [1, 3, 0], to: [11, 3]}]
controllers: [pure_pursuit, mppi, carrot.py:Carrot]
sensors: [realistic]
seeds: 5
