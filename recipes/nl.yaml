card:
  language: nl
  name: Dutch
  licence: CC BY-SA 4.0
  treebank: UD Dutch-Alpino 2.16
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
  'pattern { * -[1=det]-> W; W -[fixed]-> * }': W.ExtPos=DET
train:
  languages/nl: >-
    UD Dutch-Alpino 2.16 (CC BY-SA 4.0), by Daniel Zeman, Zdeněk Žabokrtský, Gosse Bouma and Gertjan
    van Noord. The model learned from 215,379 words that were converted anew from its makers'
    sources, without the release's news part.
text:
  languages/nl/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/nl/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/nl/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/nl/text/government.txt.gz: >-
    Official documents (official texts), from github.com/statengeneraal/laws-markdown.
  languages/nl/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/nl/text/openboek.txt.gz: >-
    OpenBoek novels (public domain; the corpus is CC BY 4.0), from github.com/andreasvc/openboek.
  languages/nl/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
lexicon:
  languages/nl/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
token_examples:
  ./nl/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
