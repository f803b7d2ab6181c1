card:
  language: ru
  name: Russian
  licence: CC BY-SA 4.0
  treebank: UD Russian-GSD 2.16
  notes:
    - >-
      The texts were model-labelled by a teacher that read
      XLM-RoBERTa base (Conneau et al. 2020, MIT licence).
train:
  languages/ru: >-
    UD Russian-GSD 2.16 (CC BY-SA 4.0), by Ryan McDonald, Vitaly Nikolaev and Olga Lyashevskaya. The
    model learned from 8,196 words of its official dev set, and not from its training set, so do not
    score the model on that dev set.
related:
  languages/ru/related/poetry.conllu.gz: >-
    UD Russian-Poetry 2.16 (CC BY-SA 4.0), by Olga Lyashevskaya, Natalia Vlasova and Dmitri
    Sitchinava. The teacher learned from 20,058 of its words, so do not score the model on it.
  languages/ru/related/pud.conllu.gz: >-
    UD Russian-PUD 2.16 (CC BY-SA 3.0), by Hans Uszkoreit, Vivien Macketanz, Aljoscha Burchardt, Kim
    Harris, Katrin Marheinecke, Slav Petrov, Tolga Kayadelen, Mohammed Attia, Ali Elkahky, Zhuoran
    Yu, Emily Pitler, Saran Lertpradit, Tatiana Lando, Olga Loginova, Martin Popel, Daniel Zeman and
    Kira Droganova. The teacher learned from 19,355 of its words, so do not score the model on it.
  languages/ru/related/taiga.conllu.gz: >-
    UD Russian-Taiga 2.16 (CC BY-SA 4.0), by Olga Lyashevskaya, Olga Rudina, Natalia Vlasova and
    Anna Zhuravleva. The teacher learned from 74,421 of its words, so do not score the model on it.
  languages/uk/train.conllu.gz: >-
    UD Ukrainian-ParlaMint 2.15 (CC BY-SA 4.0), by Maria Shvedova and Arsenii Lukashevskyi. The
    teacher learned from 30,200 of its words.
text:
  languages/ru/text/commonvoice.txt.gz: >-
    Mozilla Common Voice sentences (CC0), from github.com/johngian/voice-web.
  languages/ru/text/debian-handbook.txt.gz: >-
    The Debian Administrator's Handbook (CC BY-SA 3.0).
  languages/ru/text/flores.txt.gz: >-
    FLORES-200 translations (CC BY-SA 4.0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/ru/text/ntrex.txt.gz: >-
    NTREX news translations (CC BY-SA 4.0), from github.com/MicrosoftTranslator/NTREX.
  languages/ru/text/opensource-guide.txt.gz: >-
    GitHub's Open Source Guides (CC BY 4.0), from github.com/github/opensource.guide.
  languages/ru/text/ruslit.txt.gz: >-
    Classic Russian prose (public domain), from github.com/d0rj/RusLit.
  languages/ru/text/tatoeba.txt.gz: >-
    Tatoeba sentences (CC0), from github.com/ssvb/xztextfilter.
  languages/ru/text/tico19.txt.gz: >-
    TICO-19 translations (CC0), from github.com/Helsinki-NLP/OPUS-MT-testsets.
  languages/ru/text/xquad.txt.gz: >-
    XQuAD paragraphs (CC BY-SA 4.0), from github.com/google-deepmind/xquad.
respaced_text:
  languages/ru/text/opencorpora.txt.gz: >-
    OpenCorpora (CC BY-SA 3.0), from github.com/dialogue-evaluation/morphoRuEval-2017.
lexicon:
  languages/ru/lexicon.tsv.gz: >-
    Inflections from OpenCorpora, by way of pymorphy3-dicts-ru (CC BY-SA 3.0).
token_examples:
  ./ru/tokenizer-examples.conllu: Examples for the tokeniser, written and labelled by a language model.
