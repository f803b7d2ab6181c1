card:
  language: vi
  name: Vietnamese
  licence: CC BY-SA 4.0
  treebank: UD Vietnamese-VTB 2.17
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
    - The treebank often gives a noun an obl. The model does not, as UD now forbids that.
rules: [obl-in-clause]
train:
  treebanks/vi-2.17: >-
    UD Vietnamese-VTB 2.17 (CC BY-SA 4.0), by Lương Nguyễn Thị, Linh Hà Mỹ, Phương Lê Hồng and Huyền
    Nguyễn Thị Minh. The model learned from its training set of 20,215 words.
text:
  languages/vi/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/vi/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/vi/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA), from github.com/tuananh1406/them_dau_tieng_viet.
  languages/vi/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
token_examples:
  ./vi/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
