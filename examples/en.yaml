# What the packaged English model changes in the overlay `silver`: a third layer, in under 12 MB.
lstm_layers: 3
max_grams: 21000
float16: true
epochs: 8
halving_updates: 7000
average_epochs: 4
dropout: 0.08
recurrent_dropout: 0
scorer_dropout: 0
hide_tags: 0.9
