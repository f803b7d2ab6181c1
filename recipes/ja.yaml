card:
  language: ja
  name: Japanese
  licence: CC BY-SA 4.0
  treebank: UD Japanese-GSD 2.9
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - The treebank gives some verbs two subjects. The model does not, as UD now forbids that.
rules: [one-subject]
train:
  languages/ja: >-
    UD Japanese-GSD 2.9 (CC BY-SA 4.0), by Mai Omura, Yusuke Miyao, Hiroshi Kanayama, Hiroshi
    Matsuda, Aya Wakasa, Kayo Yamashita, Masayuki Asahara, Takaaki Tanaka, Yugo Murawaki, Yuji
    Matsumoto, Shinsuke Mori, Sumire Uematsu, Ryan McDonald, Joakim Nivre and Daniel Zeman. The
    model learned from its training set of 168,333 words, read back from a copy in spaCy's format
    that has no paragraph marks.
text:
  languages/ja/text/jaquad.txt.gz: >-
    JaQuAD paragraphs from Wikipedia (CC BY-SA 3.0), from github.com/SkelterLabsInc/JaQuAD.
  languages/ja/text/kyoto-wikipedia.txt.gz: >-
    NICT's Wikipedia articles on Kyoto (CC BY-SA 3.0), from github.com/venali/BilingualCorpus.
  languages/ja/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
