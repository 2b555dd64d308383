version: 1
job: explore
worlds: [flat]
explorers: [frontier, lattice.py:Lattice]
seeds: 3
