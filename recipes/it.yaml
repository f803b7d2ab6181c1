card:
  language: it
  name: Italian
  licence: CC BY-SA 4.0
  treebank: UD Italian-MarkIT 2.17
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/it: >-
    UD Italian-MarkIT 2.17 (CC BY 4.0), by Teresa Paccosi, Alessio Palmero Aprosio and Sara Tonelli.
    The model learned from 26,785 words of its training and dev sets, so do not score the model on
    that dev set.
related:
  languages/it/related/parlamint.conllu.gz: >-
    UD Italian-ParlaMint 2.17 (CC BY-SA 4.0), by Chiara Alzetta, Marta Sartor, Simonetta Montemagni
    and Giulia Venturi. The teacher learned from 20,340 of its words, so do not score the model on
    it.
  languages/it/related/pud.conllu.gz: >-
    UD Italian-PUD 2.18 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt, Kim
    Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali Elkahky, Zhuoran
    Yu, Emily Pitler, Saran Lertpradit, Antonio Stella, Davide Rovati, Martin Popel, Daniel Zeman,
    Maria Simi and Manuela Sanguinetti. The teacher learned from 23,732 of its words, so do not
    score the model on it.
  languages/it/related/twittiro.conllu.gz: >-
    UD Italian-TWITTIRO 2.17 (CC BY-SA 4.0), by Alessandra T. Cignarella, Cristina Bosco and Manuela
    Sanguinetti. The teacher learned from 29,555 of its words, so do not score the model on it.
  languages/es/train.conllu.gz: >-
    UD Spanish-GSD 2.16 (CC BY-SA 4.0), by Miguel Ballesteros, Héctor Martínez Alonso, Ryan
    McDonald, Elena Pascual, Natalia Silveira, Daniel Zeman and Joakim Nivre. The teacher learned
    from 33,596 of its words.
  languages/fr/train.conllu.gz: >-
    UD French-GSD 2.16 (CC BY-SA 4.0), by Marie-Catherine de Marneffe, Bruno Guillaume, Ryan
    McDonald, Alane Suhr, Joakim Nivre, Matias Grioni, Carly Dickerson and Guy Perrier. The teacher
    learned from 32,145 of its words.
text:
  languages/it/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/it/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/it/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-ita.
  languages/it/text/eutopian.txt.gz: >-
    Pages of the association Eutopian (CC BY 4.0), from github.com/reale/eutopian.
  languages/it/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/it/text/government.txt.gz: >-
    Official documents (CC0), from github.com/italia/pianotriennale-ict-doc.
  languages/it/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/it/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/it/text/simpitiki.txt.gz: >-
    SIMPITIKI (CC BY 4.0), from github.com/dhfbk/simpitiki.
lexicon:
  languages/it/lexicon.tsv.gz: >-
    Inflections from Morph-it! 0.48 by Baroni and Zanchetta (CC BY-SA 2.0), and UniMorph (CC BY-SA
    3.0).
token_examples:
  ./it/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
