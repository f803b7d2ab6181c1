# The training protocol of Falenska & Kuhn 2019: bparse train --config falenska-kuhn ...
batch_size: 1
average_epochs: 0
learning_rate: 0.001
epochs: 30
patience: 0
tags: predicted
tag_dropout: 0
