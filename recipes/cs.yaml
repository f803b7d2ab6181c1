card:
  language: cs
  name: Czech
  licence: CC BY-SA 4.0
  treebank: UD Czech-CAC 2.17
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/cs: >-
    UD Czech-CAC 2.17 (CC BY-SA 4.0), by Barbora Hladká and Daniel Zeman. The model learned from
    7,177 words of its official dev set, and not from its training set, so do not score the model on
    that dev set.
related:
  languages/cs/related/cltt.conllu.gz: >-
    UD Czech-CLTT 2.17 (CC BY-SA 4.0), by Barbora Hladká, Daniel Zeman and Martin Popel. The teacher
    learned from 35,869 of its words, so do not score the model on it.
  languages/cs/related/pud.conllu.gz: >-
    UD Czech-PUD 2.17 (CC BY-SA 4.0), by Václava Kettnerová, Jan Hajič jr., Silvie Cinková, Zdeňka
    Urešová, Milan Straka, Jan Hajič, Jaroslava Hlaváčová and Daniel Zeman. The teacher learned from
    18,609 of its words, so do not score the model on it.
  languages/uk/train.conllu.gz: >-
    UD Ukrainian-ParlaMint 2.15 (CC BY-SA 4.0), by Maria Shvedova and Arsenii Lukashevskyi. The
    teacher learned from 30,200 of its words.
  languages/ru/train.conllu.gz: >-
    UD Russian-GSD 2.16 (CC BY-SA 4.0), by Ryan McDonald, Vitaly Nikolaev and Olga Lyashevskaya. The
    teacher learned from 8,196 of its words.
text:
  languages/cs/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/cs/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/cs/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-cze.
  languages/cs/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/cs/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
lexicon:
  languages/cs/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
token_examples:
  ./cs/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
