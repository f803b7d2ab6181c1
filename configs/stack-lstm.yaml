# Stack-LSTM parser (Dyer et al. 2015), with SWAP.
arch: stack-lstm
extends: shared/training
parser: stack-lstm
word_dim: 100
tag_dim: 25
action_dim: 16
relation_dim: 20
lstm_dim: 100
lstm_layers: 2
hidden_dim: 100
cell: coupled
composition: true
oracle: lazy
dropout: 0.25
word_dropout: 2
