# The embedding sizes and training of Dyer et al. 2015.
for: [stack-lstm]
word_dim: 32
tag_dim: 12
optimizer: sgd
learning_rate: 0.1
learning_rate_decay: 0.08
l2: 1.0e-5  # at the first rate, each update shrinks the weights by 1e-6
batch_size: 1
average_epochs: 0
dropout: 0
normalize_words: false
word_dropout: 0
singleton_dropout: 0.2
tag_dropout: 0
