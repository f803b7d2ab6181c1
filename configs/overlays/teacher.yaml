# What `distill` changes for its teacher, after the overlay `transformer`.
for: [biaffine, biaffine-large]
lstm_dim: 192
patience: 3
exact_resume: true
lemmatizer: false
