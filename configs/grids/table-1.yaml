title: Table 1 of Falenska & Kuhn 2019, with Chu-Liu-Edmonds beside Eisner
# The file codes of UD 2.0. en-ptb is a folder with the converted Penn Treebank.
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
overrides: {tags: predicted, epochs: 30}
architectures:
  tbmin:
  tbext:
  gbmin:
  gbsibl:
  gbmin-cle: {arch: gbmin, decoder: chu-liu-edmonds}
report:
  compare: [[tbmin, tbext], [gbmin, gbsibl], [gbmin, gbmin-cle]]
  figures: [length, errors]
  impact: [tbmin, gbmin]
