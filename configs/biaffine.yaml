# The default parser, after Dozat & Manning 2017.
arch: biaffine
extends: shared/bilstm
parser: biaffine

epochs: 100
patience: 10
min_gain: 0.1
batch_size: 128
batch_words: 400
learning_rate: 0.004
halving_updates: 6000
adam_beta2: 0.95
weight_decay: 0.1
average_epochs: 4

word_dropout: 1
tag_dropout: 0
gram_dropout: 0.15
input_dropout: 0.2
dropout: 0.33
recurrent_dropout: 0.2
scorer_dropout: 0.1
hide_tags: 0.8
tag_weight: 1
auxiliary: [xpos, feats]
lemmatizer: true

max_words: 10000
max_grams: 20000
prefixes: 6
suffixes: 7
inner_grams: 4

transformer: ""
imitate: ""
transformer_layer: 8
transformer_mix: 4

word_dim: 96
tag_dim: 16
lstm_dim: 128
cell: tied
residual: true
hidden_dim: 96
label_dim: 96
distance: true
decoder: auto
ud_rules: true
