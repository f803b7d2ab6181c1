card:
  language: pt
  name: Portuguese
  licence: CC BY-SA 4.0
  treebank: UD Portuguese-Bosque 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  treebanks/pt-2.16: >-
    UD Portuguese-Bosque 2.16 (CC BY-SA 4.0), by Alexandre Rademaker, Cláudia Freitas, Elvis de
    Souza, Aline Silveira, Tatiana Cavalcanti, Wograine Evelyn, Luisa Rocha, Isabela Soares-Bastos,
    Eckhard Bick, Fabricio Chalub, Guilherme Paulino-Passos, Livy Real, Valeria de Paiva, Daniel
    Zeman, Martin Popel, David Mareček, Natalia Silveira and André Martins. The model learned from
    its training set of 171,776 words.
text:
  languages/pt/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/pt/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-por.
  languages/pt/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/pt/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/pt/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/pt/text/scielo.txt.gz: >-
    SciELO articles (CC BY), from github.com/scieloorg/packtools.
  languages/pt/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/pt/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/davidsbatista/Annotated-Semantic-Relationships-Datasets.
lexicon:
  languages/pt/lexicon.tsv.gz: >-
    Inflections from MorphoBr (Apache 2.0).
token_examples:
  ./pt/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
