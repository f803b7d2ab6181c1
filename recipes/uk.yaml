card:
  language: uk
  name: Ukrainian
  licence: CC BY-SA 4.0
  treebank: UD Ukrainian-ParlaMint 2.15
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/uk: >-
    UD Ukrainian-ParlaMint 2.15 (CC BY-SA 4.0), by Maria Shvedova and Arsenii Lukashevskyi. The
    model learned from its training set of 30,200 words.
related:
  languages/ru/train.conllu.gz: >-
    UD Russian-GSD 2.16 (CC BY-SA 4.0), by Ryan McDonald, Vitaly Nikolaev and Olga Lyashevskaya. The
    teacher learned from 8,196 of its words.
  languages/cs/train.conllu.gz: >-
    UD Czech-CAC 2.17 (CC BY-SA 4.0), by Barbora Hladká and Daniel Zeman. The teacher learned from
    7,177 of its words.
text:
  languages/uk/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/uk/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-ukr.
  languages/uk/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/uk/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/uk/text/ua-gec.txt.gz: >-
    UA-GEC (CC BY 4.0), from github.com/grammarly/ua-gec.
  languages/uk/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/ssvb/xztextfilter.
lexicon:
  languages/uk/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
token_examples:
  ./uk/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
