# Half the default widths and a short training, for simulations that train many models.
epochs: 20
batch_words: 150
learning_rate: 0.008
average_epochs: 2
word_dim: 48
lstm_dim: 64
hidden_dim: 48
label_dim: 48
tokenizer: false
