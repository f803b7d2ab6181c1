"""Gold data for training and scoring: reading it whole, finding its files, and splitting it."""
