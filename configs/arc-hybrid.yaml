# Arc-hybrid with a dynamic oracle and the simple features (Kiperwasser & Goldberg 2016).
arch: arc-hybrid
extends: shared/bilstm
parser: arc-hybrid
lstm_dropout: 0
tag_dim: 25
features: [s2, s1, s0, b0]
explore: true
explore_probability: 0.1
