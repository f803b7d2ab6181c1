# What every architecture starts from. docs/configuration.md explains each key.
seed: 1
epochs: 20
related_epochs: 0
patience: 0
min_gain: 0
batch_size: 32
batch_words: 0
optimizer: adam
learning_rate: 0.003
learning_rate_decay: 0
halving_updates: 0
adam_beta2: 0.999
clip_norm: 5
l2: 0
weight_decay: 0
average_epochs: 2
exact_resume: false
float16: false
roots: auto
tokenizer: true

tags: given
folds: 5
tagger_iterations: 60
tagger_l1: 0.05
tagger_l2: 0.05

normalize_words: true
word_dropout: 0.25
singleton_dropout: 0
tag_dropout: 0.25
max_vectors: 100000
