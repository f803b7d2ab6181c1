card:
  language: en
  name: English
  licence: CC BY-SA 4.0
  treebank: UD English-EWT 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      RoBERTa base (Liu et al. 2019, MIT licence).
    - >-
      The treebank gives most verbs of "I was" the feature Person=3. That was mended to Person=1 in
      the training set, but not in the test set.
transformer: FacebookAI/roberta-base
words: 4500000
teacher: {epochs: 14}
student: {epochs: 6}
mend:
  'pattern { S [lemma=I]; V [form=was|Was|WAS]; H -[1=nsubj]-> S; H -[1=aux|cop]-> V }': V.Person=1
train:
  treebanks/en-2.16: >-
    UD English-EWT 2.16 (CC BY-SA 4.0), by Natalia Silveira, Timothy Dozat, Christopher Manning,
    Sebastian Schuster, Ethan Chi, John Bauer, Miriam Connor, Marie-Catherine de Marneffe, Nathan
    Schneider, Sam Bowman, Hanzhi Zhu and Daniel Galbraith. The model learned from its training set
    of 204,577 words.
text:
  languages/en/text/elife.txt.gz: >-
    eLife articles (CC BY), from github.com/elifesciences/elife-tools.
  languages/en/text/fiction.txt.gz: >-
    LitBank novels (public domain; the corpus is CC BY 4.0), from github.com/dbamman/litbank.
  languages/en/text/plos.txt.gz: >-
    PLOS articles (CC BY), from github.com/PLOS/allofplos.
  text-en/18f-blog.txt.gz: >-
    The 18F blog of the US General Services Administration (CC0).
  text-en/casino-chat.txt.gz: >-
    CaSiNo negotiation chats, by Chawla et al. 2021 (CC BY 4.0).
  text-en/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0).
  text-en/onestop-news.txt.gz: >-
    OneStopEnglish news, by Vajjala and Lučić 2018 (CC BY-SA 4.0).
  text-en/se-beer.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/se-bicycles-meta.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/se-history-meta.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/se-matheducators.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/se-misc.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/se-travel-titles.txt.gz: >-
    Posts by the users of Stack Exchange (CC BY-SA 2.5, 3.0 or 4.0).
  text-en/sgd-dialogue.txt.gz: >-
    Schema-Guided Dialogue, by Rastogi et al. 2020 (CC BY-SA 4.0).
  text-en/state-of-the-union.txt.gz: >-
    State of the Union addresses (public domain).
  text-en/wikinews.txt.gz: >-
    Wikinews (CC BY 2.5).
  text-en/wikipedia.txt.gz: >-
    Wikipedia (CC BY-SA 3.0).
lexicon:
  languages/en/lexicon.tsv.gz: >-
    Inflections from WordNet 3.0 (© Princeton University, under the WordNet licence), and UniMorph
    by way of the SIGMORPHON shared tasks (CC BY-SA 3.0).
token_examples:
  ./en/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
