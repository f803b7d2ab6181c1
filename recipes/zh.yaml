card:
  language: zh
  name: Chinese
  licence: CC BY-SA 4.0
  treebank: UD Chinese-GSDSimp 2.12
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - The model reads simplified characters. Convert traditional ones first.
    - >-
      The training set, but not the test set, was brought up to today's rules of UD: a numeral or
      determiner depends on its noun, and the classifier depends on the numeral or determiner.
mend:
  'pattern { N -[clf]-> C; C -[nummod|det]-> W }': W.head=N
  'pattern { N -[clf]-> C; N -[nummod|det]-> W; W < C }': C.head=W
train:
  languages/zh: >-
    UD Chinese-GSDSimp 2.12 (CC BY-SA 4.0), by Peng Qi and Koichi Yasuoka. The model learned from
    its training set of 98,616 words, read back from a copy in spaCy's format that has no paragraph
    marks.
text:
  languages/zh/text/cmrc2018.txt.gz: >-
    CMRC 2018 paragraphs from Wikipedia (CC BY-SA 4.0), from github.com/ymcui/cmrc2018.
  languages/zh/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/zh/text/drcd-simplified.txt.gz: >-
    DRCD paragraphs from Wikipedia, in simplified characters (CC BY-SA 3.0), from
    github.com/DRCKnowledgeTeam/DRCD.
  languages/zh/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/zh/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/zh/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/zh/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/KazuhiraDZ/NLP-Learning.
  languages/zh/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
