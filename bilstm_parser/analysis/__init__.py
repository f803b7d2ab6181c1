"""Where a parser errs and what its BiLSTM knows. Measurements return tables; `views` draws them."""
