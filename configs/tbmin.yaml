# Arc-standard with SWAP and the minimal features (Falenska & Kuhn 2019).
arch: tbmin
extends: shared/bilstm
parser: arc-swap
lstm_dropout: 0
features: [s0, s1, b0]
oracle: lazy
