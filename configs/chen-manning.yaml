# Feed-forward arc-standard parser (Chen & Manning 2014).
arch: chen-manning
extends: shared/training
parser: chen-manning
features: [s0, s1, s2, b0, b1, b2,
           s0L, s0R, s0L2, s0R2, s0LL, s0RR,
           s1L, s1R, s1L2, s1R2, s1LL, s1RR]
word_dim: 50
tag_dim: 50
label_dim: 50
hidden_dim: 200
dropout: 0.5
precomputed_words: 2000
optimizer: adagrad
learning_rate: 0.03
clip_norm: 0
l2: 1.0e-8
word_dropout: 2
singleton_dropout: 0.5
