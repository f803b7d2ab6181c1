title: The protocol of Falenska & Kuhn 2019, without and with the LSTM dropout of their program
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
overrides: {arch: gbmin, config: falenska-kuhn}
architectures:
  paper:
  dropout: {lstm_dropout: 0.33}
report:
  figures: []
