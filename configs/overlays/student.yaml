# What `distill` changes for its student, after the overlay `silver`. These values suit two million
# words. `distill` sets the epochs and the schedule, and raises the dropout for less text.
for: [biaffine, biaffine-large]
lstm_layers: 3
max_grams: 21000
average_epochs: 4
dropout: 0.08
recurrent_dropout: 0
scorer_dropout: 0
hide_tags: 0.9
exact_resume: true
float16: true
