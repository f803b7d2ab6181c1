title: Figure 3 of Falenska & Kuhn 2019, features with and without a BiLSTM
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
overrides: {tags: predicted, epochs: 30}
architectures:  # each row adds the feature in its name to the row before
  tb+s0: {arch: tbmin, features: [s0]}
  tb+s1: {arch: tbmin, features: [s0, s1]}
  tb+b0: {arch: tbmin, features: [s0, s1, b0]}
  tb+s2: {arch: tbmin, features: [s0, s1, s2, b0]}
  tb+s0L: {arch: tbmin, features: [s0, s1, s2, b0, s0L]}
  tb+s0R: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R]}
  tb+s1L: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R, s1L]}
  tb+s1R: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R]}
  tb+s2L: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L]}
  tb+s2R: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R]}
  tb+b0L: {arch: tbmin, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R, b0L]}
  gbmin: {arch: gbmin}
  gbmin+dist: {arch: gbmin, surface: [dist]}
  gbmin+±1: {arch: gbmin, surface: [dist, h±1, d±1]}
  gbmin+±2: {arch: gbmin, surface: [dist, h±1, d±1, h±2, d±2]}
  gbsibl: {arch: gbsibl}
  gbsibl+dist: {arch: gbsibl, surface: [dist]}
  gbsibl+±1: {arch: gbsibl, surface: [dist, h±1, d±1]}
  gbsibl+±2: {arch: gbsibl, surface: [dist, h±1, d±1, h±2, d±2]}
  plain-tb+s0: {arch: tbmin, lstm_layers: 0, features: [s0]}
  plain-tb+s1: {arch: tbmin, lstm_layers: 0, features: [s0, s1]}
  plain-tb+b0: {arch: tbmin, lstm_layers: 0, features: [s0, s1, b0]}
  plain-tb+s2: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0]}
  plain-tb+s0L: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L]}
  plain-tb+s0R: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R]}
  plain-tb+s1L: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R, s1L]}
  plain-tb+s1R: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R]}
  plain-tb+s2L: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L]}
  plain-tb+s2R: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R]}
  plain-tb+b0L: {arch: tbmin, lstm_layers: 0, features: [s0, s1, s2, b0, s0L, s0R, s1L, s1R, s2L, s2R, b0L]}
  plain-gbmin: {arch: gbmin, lstm_layers: 0}
  plain-gbmin+dist: {arch: gbmin, lstm_layers: 0, surface: [dist]}
  plain-gbmin+±1: {arch: gbmin, lstm_layers: 0, surface: [dist, h±1, d±1]}
  plain-gbmin+±2: {arch: gbmin, lstm_layers: 0, surface: [dist, h±1, d±1, h±2, d±2]}
  plain-gbsibl: {arch: gbsibl, lstm_layers: 0}
  plain-gbsibl+dist: {arch: gbsibl, lstm_layers: 0, surface: [dist]}
  plain-gbsibl+±1: {arch: gbsibl, lstm_layers: 0, surface: [dist, h±1, d±1]}
  plain-gbsibl+±2: {arch: gbsibl, lstm_layers: 0, surface: [dist, h±1, d±1, h±2, d±2]}
report:
  data: dev
  compare: [[gbmin+±2, gbsibl+±2], [plain-gbmin+±2, plain-gbsibl+±2]]
  figures: [features]
