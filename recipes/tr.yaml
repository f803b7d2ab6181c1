card:
  language: tr
  name: Turkish
  licence: CC BY-SA 4.0
  treebank: UD Turkish-BOUN 2.18
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/tr: >-
    UD Turkish-BOUN 2.18 (CC BY-SA 4.0), by Büşra Marşan, Furkan Akkurt, Utku Türk, Furkan Atmaca,
    Şaziye Betül Özateş, Gözde Berk, Seyyit Talha Bedir, Abdullatif Köksal, Balkız Öztürk Başaran,
    Tunga Güngör and Arzucan Özgür. The model learned from 8,767 words of its official dev set, and
    not from its training set, so do not score the model on that dev set.
related:
  languages/tr/related/kenet.conllu.gz: >-
    UD Turkish-Kenet 2.16 (CC BY-SA 4.0), by Aslı Kuzgun, Neslihan Cesur, Olcay Taner Yıldız,
    Oğuzhan Kuyrukçu, Arife Betül Yenice, Bilge Nas Arıcan and Ezgi Sanıyar. The teacher learned
    from 34,836 of its words, so do not score the model on it.
  languages/tr/related/penn.conllu.gz: >-
    UD Turkish-Penn 2.17 (CC BY-SA 4.0), by Neslihan Cesur, Aslı Kuzgun, Olcay Taner Yıldız, Büşra
    Marşan, Neslihan Kara, Bilge Nas Arıcan, Merve Özçelik and Deniz Baran Aslan. The teacher
    learned from 16,972 of its words, so do not score the model on it.
text:
  languages/tr/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/tr/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/tr/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/tr/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/tr/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/tr/text/parlamint.txt.gz: >-
    ParlaMint debates (CC BY 4.0), from github.com/coltekin/ParlaMint-TR.
  languages/tr/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
respaced_text:
  languages/tr/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA 4.0), from github.com/turkish-nlp-suite/Turkish-Wiki-NER-Dataset.
lexicon:
  languages/tr/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
