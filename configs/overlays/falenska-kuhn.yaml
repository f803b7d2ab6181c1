# The training protocol that the text of Falenska & Kuhn 2019 describes.
for: [gbmin, gbsibl, tbmin, tbext, arc-hybrid, stack-lstm, chen-manning]
batch_size: 1
average_epochs: 0
learning_rate: 0.001
epochs: 30
patience: 0
tags: predicted
tag_dropout: 0
