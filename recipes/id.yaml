card:
  language: id
  name: Indonesian
  licence: CC BY-SA 4.0
  treebank: UD Indonesian-GSD 2.17
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/id: >-
    UD Indonesian-GSD 2.17 (CC BY-SA 4.0), by Ryan McDonald, Joakim Nivre, Daniel Zeman, Septina
    Dian Larasati and Ika Alfina. The model learned from 9,161 words of its official dev set, and
    not from its training set, so do not score the model on that dev set.
related:
  languages/id/related/csui.conllu.gz: >-
    UD Indonesian-CSUI 2.18 (CC BY-SA 4.0), by Ika Alfina, Jessica Naraiswari Arwidarasti, Muhammad
    Yudistira Hanifmuti, Arawinda Dinakaramani, Ruli Manurung, Fam Rashel and Andry Luthfi. The
    teacher learned from 28,229 of its words, so do not score the model on it.
  languages/id/related/pud.conllu.gz: >-
    UD Indonesian-PUD 2.17 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt,
    Kim Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali Elkahky,
    Zhuoran Yu, Emily Pitler, Saran Lertpradit, Ruli Manurung, Muh Shohibussirri, Martin Popel,
    Daniel Zeman, Ika Alfina, Arawinda Dinakaramani, Muhammad Yudistira Hanifmuti, Jessica
    Naraiswari Arwidarasti and Yogi Lesmana Sulestio. The teacher learned from 19,446 of its words,
    so do not score the model on it.
text:
  languages/id/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/id/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/id/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/id/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/id/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/id/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/id/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/rifkiaputri/IDK-MRC.
token_examples:
  ./id/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
