# biaffine, wider and deeper: over twice the time to train and to parse.
arch: biaffine-large
extends: biaffine
max_words: 50000
max_grams: 60000
lstm_dim: 200
lstm_layers: 3
hidden_dim: 160
label_dim: 128
learning_rate: 0.003
recurrent_dropout: 0.3
