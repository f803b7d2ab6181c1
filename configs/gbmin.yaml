# First-order graph-based parser (Kiperwasser & Goldberg 2016; Falenska & Kuhn 2019).
arch: gbmin
extends: shared/bilstm
parser: graph
lstm_dropout: 0
siblings: false
surface: []
decoder: eisner
cost_augmented: true
