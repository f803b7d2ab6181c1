title: The Stack-LSTM ablations of Dyer et al. 2015, with Chen & Manning 2014
# The paper used the English and Chinese Penn treebanks. These are Falenska & Kuhn's ten.
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
overrides: {arch: stack-lstm, tags: predicted, vectors: true}
architectures:
  stack-lstm:
  beam-8: {beam: 8}
  no-pos: {tag_dim: 0}
  no-pretraining: {vectors: false}
  no-composition: {composition: false}
  s-rnn: {cell: simple}
  chen-manning: {arch: chen-manning}
report:
  metrics: [uas, las_full]
  punctuation: false
  figures: []
