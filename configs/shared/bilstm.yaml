# The encoder and MLP of Falenska & Kuhn 2019.
extends: shared/training
word_dim: 100
tag_dim: 20
lstm_dim: 125
lstm_layers: 2
hidden_dim: 100
ablate: none
