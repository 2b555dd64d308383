# One of each hazard, in a small room.
version: 1
size: [3.2, 2.4]
dock: [0.35, 1.2, 3.1416]
stairs: [{at: [2.8, 2.0], size: [0.6, 0.6]}]
glass: [{from: [2.6, 0.1], to: [2.6, 0.7], thickness: 0.05}]
furniture: [{name: scales, at: [1.5, 0.3], size: [0.3, 0.3], height: 0.04}]
dark_rugs: [{at: [1.5, 2.1], size: [0.5, 0.4]}]
cables: [{at: [2.9, 0.95], size: [0.3, 0.02]}]
