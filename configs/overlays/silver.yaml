# What `train --silver` changes. With so much data, a model needs less dropout and more words.
for: [biaffine, biaffine-large]
epochs: 9
patience: 0
batch_words: 800
batch_size: 256
halving_updates: 4500
average_epochs: 2
max_words: 18000
max_grams: 22000
gram_dropout: 0.05
input_dropout: 0.05
dropout: 0.12
recurrent_dropout: 0.05
scorer_dropout: 0.05
