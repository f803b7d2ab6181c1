# What `train --transformer` changes. Such features are learned from in few epochs.
for: [biaffine, biaffine-large]
epochs: 30
patience: 4
learning_rate: 0.003
halving_updates: 2000
average_epochs: 2
transformer_layer: 10
transformer_mix: 7
hidden_dim: 160
label_dim: 128
hide_tags: 0.95
