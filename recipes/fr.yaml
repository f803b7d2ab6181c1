card:
  language: fr
  name: French
  licence: CC BY-SA 4.0
  treebank: UD French-GSD 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/fr: >-
    UD French-GSD 2.16 (CC BY-SA 4.0), by Marie-Catherine de Marneffe, Bruno Guillaume, Ryan
    McDonald, Alane Suhr, Joakim Nivre, Matias Grioni, Carly Dickerson and Guy Perrier. The model
    learned from 32,145 words of its official dev set, and not from its training set, so do not
    score the model on that dev set.
related:
  languages/fr/related/parisstories.conllu.gz: >-
    UD French-ParisStories 2.17 (CC BY-SA 4.0), by Kim Gerdes, Sylvain Kahane and Menel Mahamdi. The
    teacher learned from 42,515 of its words, so do not score the model on it.
  languages/fr/related/pud.conllu.gz: >-
    UD French-PUD 2.17 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt, Kim
    Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali Elkahky, Zhuoran
    Yu, Emily Pitler, Saran Lertpradit, Jana Strnadová, Gauthier Caron, Martin Popel, Daniel Zeman,
    Marie-Catherine de Marneffe and Bruno Guillaume. The teacher learned from 24,726 of its words,
    so do not score the model on it.
  languages/fr/related/rhapsodie.conllu.gz: >-
    UD French-Rhapsodie 2.17 (CC BY-SA 4.0), by Kim Gerdes, Sylvain Kahane, Mariam Nakhlé, Chunxiao
    Yan, Aline Etienne and Marine Courtin. The teacher learned from 43,121 of its words, so do not
    score the model on it.
text:
  languages/fr/text/assemblee.txt.gz: >-
    Debates of the French National Assembly (CC0), from github.com/common-voice/commonvoice-fr.
  languages/fr/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/fr/text/eltec.txt.gz: >-
    ELTeC novels (public domain), from github.com/COST-ELTeC/ELTeC-fra.
  languages/fr/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/fr/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/fr/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/fr/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/fr/text/vikidia.txt.gz: >-
    Vikidia (CC BY-SA), from github.com/m2litl2019/Projet-conception-Vikidia.
  languages/fr/text/wikinews.txt.gz: >-
    Wikinews (CC BY 2.5), from github.com/YoannDupont/WiNER-fr.
respaced_text:
  languages/fr/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/m2litl2019/Projet-conception-Vikidia.
lexicon:
  languages/fr/lexicon.tsv.gz: >-
    Inflections from Lexique 3.83 (CC BY-SA 4.0), and UniMorph by way of the SIGMORPHON shared tasks
    (CC BY-SA 3.0).
token_examples:
  ./fr/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
