card:
  language: fi
  name: Finnish
  licence: CC BY-SA 4.0
  treebank: UD Finnish-TDT 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/fi: >-
    UD Finnish-TDT 2.16 (CC BY-SA 4.0), by Filip Ginter, Jenna Kanerva, Veronika Laippala, Niko
    Miekka, Anna Missilä, Stina Ojala and Sampo Pyysalo. The model learned from 14,755 words of its
    official dev set, and not from its training set, so do not score the model on that dev set.
related:
  languages/fi/related/ood.conllu.gz: >-
    UD Finnish-OOD 2.17 (CC BY-SA 4.0), by Jenna Kanerva. The teacher learned from 18,926 of its
    words, so do not score the model on it.
  languages/fi/related/pud.conllu.gz: >-
    UD Finnish-PUD 2.16 (CC BY-SA 4.0), by Jenna Kanerva, Filip Ginter, Stina Ojala and Anna
    Missilä. The teacher learned from 15,813 of its words, so do not score the model on it.
text:
  languages/fi/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/fi/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/fi/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
respaced_text:
  languages/fi/text/eduskunta.txt.gz: >-
    Answers of Finnish ministers to Parliament (CC BY 4.0), from github.com/aajanki/eduskunta-vkk.
  languages/fi/text/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA 3.0), from github.com/mpsilfve/finer-data.
lexicon:
  languages/fi/lexicon.tsv.gz: >-
    Inflections from UniMorph (CC BY-SA 3.0).
token_examples:
  ./fi/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
