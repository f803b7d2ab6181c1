title: From the training protocol of Falenska & Kuhn 2019 to the gbmin preset
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
overrides: {arch: gbmin, config: falenska-kuhn}
architectures:  # each row keeps the changes of the one before
  paper:
  batches: {batch_size: 32, learning_rate: 0.003}
  averaging: {batch_size: 32, learning_rate: 0.003, average_epochs: 2}
  tag-dropout: {batch_size: 32, learning_rate: 0.003, average_epochs: 2, tag_dropout: 0.25}
report:
  compare: [[paper, tag-dropout]]
  figures: []
