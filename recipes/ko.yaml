card:
  language: ko
  name: Korean
  licence: CC BY-SA 4.0
  treebank: UD Korean-GSD 2.10
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  treebanks/ko-2.10: >-
    UD Korean-GSD 2.10 (CC BY-SA 4.0), by Ryan McDonald, Joakim Nivre, Daniel Zeman, Jinho Choi,
    Na-Rae Han, Jena Hwang and Jayeol Chun. The model learned from its training set of 56,687 words.
text:
  languages/ko/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/ko/text/klue.txt.gz: >-
    KLUE sentences (CC BY-SA 4.0), from github.com/KLUE-benchmark/KLUE.
  languages/ko/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/ko/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/97danielj/WordEmbedding.
