card:
  language: es
  name: Spanish
  licence: CC BY-SA 4.0
  treebank: UD Spanish-GSD 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/es: >-
    UD Spanish-GSD 2.16 (CC BY-SA 4.0), by Miguel Ballesteros, Héctor Martínez Alonso, Ryan
    McDonald, Elena Pascual, Natalia Silveira, Daniel Zeman and Joakim Nivre. The model learned from
    33,596 words of its official dev set, and not from its training set, so do not score the model
    on that dev set.
related:
  languages/es/related/pud.conllu.gz: >-
    UD Spanish-PUD 2.18 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt, Kim
    Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali Elkahky, Zhuoran
    Yu, Emily Pitler, Saran Lertpradit, Hector Fernandez Alcalde, Laura Moreno Romero, Martin Popel,
    Daniel Zeman and Héctor Martínez Alonso. The teacher learned from 23,283 of its words, so do not
    score the model on it.
  treebanks/pt-2.16/train.conllu: >-
    UD Portuguese-Bosque 2.16 (CC BY-SA 4.0), by Alexandre Rademaker, Cláudia Freitas, Elvis de
    Souza, Aline Silveira, Tatiana Cavalcanti, Wograine Evelyn, Luisa Rocha, Isabela Soares-Bastos,
    Eckhard Bick, Fabricio Chalub, Guilherme Paulino-Passos, Livy Real, Valeria de Paiva, Daniel
    Zeman, Martin Popel, David Mareček, Natalia Silveira and André Martins. The teacher learned from
    171,776 of its words.
text:
  languages/es/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/es/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-spa.
  languages/es/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/es/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/es/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/es/text/parlamint.txt.gz: >-
    ParlaMint debates (CC BY 4.0), from github.com/calzada/PARLAMINT-ES-MC.
  languages/es/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/es/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
lexicon:
  languages/es/lexicon.tsv.gz: >-
    Inflections from UniMorph, by way of the SIGMORPHON shared tasks, and
    github.com/doozan/spanish_data (both CC BY-SA 3.0).
token_examples:
  ./es/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
