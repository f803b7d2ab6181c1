card:
  language: da
  name: Danish
  licence: CC BY-SA 4.0
  treebank: UD Danish-DDT 2.7
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - >-
      The training set, but not the test set, was brought up to today's rules of UD: an adverbial
      clause is advcl, an adverbial noun is obl, the expletive "der" is a pronoun, and a fixed
      expression has ExtPos. The model also obeys the other rules that the treebank breaks.
mend:
  'pattern { * -[1=advmod]-> W; W -[fixed]-> * }': W.ExtPos=ADV
  'pattern { * -[1=case]-> W; W -[fixed]-> * }': W.ExtPos=ADP
  'pattern { * -[1=cc]-> W; W -[fixed]-> * }': W.ExtPos=CCONJ
  'pattern { * -[1=mark]-> W; W -[fixed]-> * }': W.ExtPos=SCONJ
  'pattern { W [upos=VERB]; * -[advmod]-> W } without { W -[fixed]-> * }': W.deprel=advcl
  'pattern { W [upos=NOUN|PROPN]; * -[advmod]-> W } without { W -[fixed]-> * }': W.deprel=obl
  'pattern { * -[expl]-> W }': W.upos=PRON
rules:
  [appos-direction, cop-leaf, goeswith-adjacent, goeswith-leaf, goeswith-tag, mark-leaf, mark-tag,
   punct-projective]
train:
  languages/da: >-
    UD Danish-DDT 2.7 (CC BY-SA 4.0), by Anders Johannsen, Héctor Martínez Alonso and Barbara Plank.
    The model learned from its training set of 80,378 words, read back from a copy in spaCy's format
    that has no paragraph marks.
related:
  languages/sv/train.conllu.gz: >-
    UD Swedish-Talbanken 2.7 (CC BY-SA 4.0), by Joakim Nivre and Aaron Smith. The teacher learned
    from 66,645 of its words.
text:
  languages/da/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/da/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/da/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
lexicon:
  languages/da/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
