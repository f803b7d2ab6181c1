card:
  language: ro
  name: Romanian
  licence: CC BY-SA 4.0
  treebank: UD Romanian-RRT 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - >-
      UD now demands the feature ExtPos on many fixed expressions, and the treebank lacks it. It was
      added to the training set, but not to the test set.
mend:
  'pattern { * -[1=advmod]-> W; W -[fixed]-> * }': W.ExtPos=ADV
  'pattern { * -[1=case]-> W; W -[fixed]-> * }': W.ExtPos=ADP
  'pattern { * -[1=cc]-> W; W -[fixed]-> * }': W.ExtPos=CCONJ
  'pattern { * -[1=mark]-> W; W -[fixed]-> * }': W.ExtPos=SCONJ
train:
  languages/ro: >-
    UD Romanian-RRT 2.16 (CC BY-SA 4.0), by Verginica Barbu Mititelu, Elena Irimia, Cenel-Augusto
    Perez, Radu Ion, Radu Simionescu and Martin Popel. The model learned from its training set of
    185,125 words, read back from a copy in spaCy's format that has no paragraph marks.
text:
  languages/ro/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/ro/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-rom.
  languages/ro/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/ro/text/laws.txt.gz: >-
    Romanian laws (public domain), from github.com/legalize-dev/legalize-ro.
  languages/ro/text/mlqe.txt.gz: >-
    MLQE source sentences (CC BY-SA 4.0), from github.com/facebookresearch/mlqe.
  languages/ro/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/ro/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/ro/text/ronec.txt.gz: >-
    RONEC sentences (MIT), from github.com/dumitrescustefan/ronec.
  languages/ro/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
lexicon:
  languages/ro/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
token_examples:
  ./ro/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
