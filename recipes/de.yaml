card:
  language: de
  name: German
  licence: CC BY-SA 4.0
  treebank: UD German-GSD 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/de: >-
    UD German-GSD 2.16 (CC BY-SA 4.0), by Slav Petrov, Wolfgang Seeker, Ryan McDonald, Joakim Nivre,
    Daniel Zeman, Adriane Boyd and Verena Blaschke. The model learned from 8,938 words of its
    official dev set, and not from its training set, so do not score the model on that dev set.
related:
  languages/de/related/pud.conllu.gz: >-
    UD German-PUD 2.17 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt,
    Georg Rehm, Kim Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali
    Elkahky, Zhuoran Yu, Emily Pitler, Saran Lertpradit, Michael Mandl, Sebastian Bank, Martin Popel
    and Daniel Zeman. The teacher learned from 21,332 of its words, so do not score the model on it.
  languages/nl/train.conllu.gz: >-
    UD Dutch-Alpino 2.16 (CC BY-SA 4.0), by Daniel Zeman, Zdeněk Žabokrtský, Gosse Bouma and Gertjan
    van Noord. The teacher learned from 215,379 of its words.
text:
  languages/de/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/de/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-deu.
  languages/de/text/klexikon.txt.gz: >-
    Klexikon (CC BY-SA), from github.com/dennlinger/klexikon.
  languages/de/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/de/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/dennlinger/klexikon.
  languages/de/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
lexicon:
  languages/de/lexicon.tsv.gz: >-
    Inflections from UniMorph, by way of the SIGMORPHON shared tasks (CC BY-SA 3.0); Morphy, by way
    of LanguageTool, and the nouns of German Wiktionary (both CC BY-SA 4.0).
token_examples:
  ./de/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
