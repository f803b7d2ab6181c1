card:
  language: sv
  name: Swedish
  licence: CC BY-SA 4.0
  treebank: UD Swedish-Talbanken 2.7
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
  languages/sv: >-
    UD Swedish-Talbanken 2.7 (CC BY-SA 4.0), by Joakim Nivre and Aaron Smith. The model learned from
    its training set of 66,645 words, read back from a copy in spaCy's format that has no paragraph
    marks.
related:
  languages/da/train.conllu.gz: >-
    UD Danish-DDT 2.7 (CC BY-SA 4.0), by Anders Johannsen, Héctor Martínez Alonso and Barbara Plank.
    The teacher learned from 80,378 of its words.
text:
  languages/sv/text/absabank.txt.gz: >-
    ABSAbank-Imm (CC BY 4.0), from github.com/spraakbanken/SuperLim-2.
  languages/sv/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/sv/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/sv/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-swe.
  languages/sv/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/sv/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/sv/text/swefaq.txt.gz: >-
    SweFAQ (CC BY 4.0), from github.com/spraakbanken/SuperLim-2.
lexicon:
  languages/sv/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
