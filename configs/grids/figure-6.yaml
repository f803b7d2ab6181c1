title: Figure 6 of Falenska & Kuhn 2019, words deleted from the BiLSTM's input
treebanks: [en-ptb, ar, en, fi, grc_proiel, he, ko, ru, sv, zh]
seeds: [1, 2, 3, 4, 5, 6]
longest: 200  # the limit of an ablated model; the intact ones get the same sentences
overrides: {tags: predicted, epochs: 30}
architectures:
  tbmin:
  tbmin-s0: {arch: tbmin, ablate: s0}
  tbmin-s1: {arch: tbmin, ablate: s1}
  tbmin-s2: {arch: tbmin, ablate: s2}
  tbmin-b0: {arch: tbmin, ablate: b0}
  tbmin-b1: {arch: tbmin, ablate: b1}
  tbmin-b2: {arch: tbmin, ablate: b2}
  tbmin-s0L: {arch: tbmin, ablate: s0L}
  tbmin-s0R: {arch: tbmin, ablate: s0R}
  tbmin-s0L~: {arch: tbmin, ablate: s0L~}
  tbmin-s0R~: {arch: tbmin, ablate: s0R~}
  tbmin-s1L: {arch: tbmin, ablate: s1L}
  tbmin-s1R: {arch: tbmin, ablate: s1R}
  tbmin-s1L~: {arch: tbmin, ablate: s1L~}
  tbmin-s1R~: {arch: tbmin, ablate: s1R~}
  tbmin-s2L: {arch: tbmin, ablate: s2L}
  tbmin-s2R: {arch: tbmin, ablate: s2R}
  tbmin-s2L~: {arch: tbmin, ablate: s2L~}
  tbmin-s2R~: {arch: tbmin, ablate: s2R~}
  gbmin:
  gbmin-h: {arch: gbmin, ablate: h}
  gbmin-d: {arch: gbmin, ablate: d}
  gbmin-s: {arch: gbmin, ablate: s}
  gbmin-c: {arch: gbmin, ablate: c}
  gbmin-g: {arch: gbmin, ablate: g}
  gbmin-h±1: {arch: gbmin, ablate: h±1}
  gbmin-d±1: {arch: gbmin, ablate: d±1}
  gbmin-h±2: {arch: gbmin, ablate: h±2}
  gbmin-d±2: {arch: gbmin, ablate: d±2}
report:
  data: dev
  figures: [ablation]
