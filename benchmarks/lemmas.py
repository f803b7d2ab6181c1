"""Score the lemmas of a treebank alone, and with each further kind of evidence."""

import json
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

import click

from bilstm_parser.distillation.finishing import tagged_text
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM, XPOS, Sentence
from bilstm_parser.io.storage import Archive
from bilstm_parser.io.text import read_characters
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.analyses import gold_lemmas, tagged_words
from bilstm_parser.tagging.evidence import LemmaEvidence
from bilstm_parser.tagging.inflections import read_inflections
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.lemmatizer import Lemmatizer

WORD = re.compile(r"\w+(?:-\w+)*")
ENGLISH_VERB_FORMS = {"VBD", "VBG", "VBN", "VBZ"}
ENGLISH_INFLECTED = {*ENGLISH_VERB_FORMS, "NNS", "JJR", "JJS", "RBR", "RBS"}
TAGGED_PARAGRAPHS = 40_000


def lines_of(paths: Iterable[str]) -> list[str]:
    return [line for path in paths for line in "".join(read_characters(path, "utf-8")).split("\n")]


def cells(corpus: Corpus, column: int) -> list[str]:
    values, places = corpus.read(column)
    return [values[place] for place in places.tolist()]


def lemmas_of(lexicon: LemmaLexicon, tagged: Corpus) -> list[str]:
    lemmas, places = Lemmatizer(lexicon).lemmas(tagged_words(tagged))
    return [lemmas[place] for place in places.tolist()]


def kilobytes(lexicon: LemmaLexicon) -> int:
    archive = Archive({}, {})
    lexicon.add_to(archive)
    parts = [json.dumps(archive.description, ensure_ascii=False).encode()]
    parts += [array.tobytes() for array in archive.arrays.values()]
    return sum(len(zlib.compress(part)) for part in parts) // 1000


def scores(lexicon: LemmaLexicon, gold: Corpus, tagged: Corpus, known: set[str]) -> str:
    pairs = zip(gold_lemmas(gold), lemmas_of(lexicon, tagged), strict=True)
    wrong = [bool(right) and right != found for right, found in pairs]
    words = zip(cells(gold, FORM), cells(gold, XPOS), wrong, strict=True)
    new = [
        bad for form, tag, bad in words if tag in ENGLISH_INFLECTED and form.lower() not in known
    ]
    line = f"{100 - 100 * sum(wrong) / len(wrong):.2f}% right, {sum(wrong)} errors"
    return line + (f", {sum(new)} of {len(new)} new inflected words" if new else "")


def false_verbs(lexicon: LemmaLexicon, fiction: Corpus, verbs: set[str]) -> str:
    """Each form counts once, with its commonest lemma."""
    words = zip(
        cells(fiction, FORM), cells(fiction, XPOS), lemmas_of(lexicon, fiction), strict=True
    )
    pairs = Counter(
        (form.lower(), lemma.lower())
        for form, tag, lemma in words
        if tag in ENGLISH_VERB_FORMS and form.isalpha()
    )
    lemmas = dict(pair for pair, _ in reversed(pairs.most_common())).values()
    share = sum(lemma not in verbs for lemma in lemmas) / len(lemmas)
    return f"{share:.2%} of {len(lemmas)} verb forms get no verb"


def predicted(model: Model, sentences: Sequence[Sentence]) -> Corpus:
    pipeline = Pipeline(model, Options("predicted", predict=model.columns))
    return Corpus.of(parsed for _, parsed in pipeline.predictions(sentences))


@click.command(help=__doc__)
@click.argument("train")
@click.argument("gold")
@click.argument("texts", nargs=-1)
@click.option("--lexicon", required=True)
@click.option("--related", multiple=True)
@click.option("--model", help="It tags GOLD and some of the text. Otherwise the tags are gold.")
@click.option("--fiction", help="English text that is not among TEXTS. It needs --model.")
@click.option("--verbs", help="WordNet's verbs, one on each line, for --fiction.")
def main(
    train: str,
    gold: str,
    texts: tuple[str, ...],
    lexicon: str,
    related: tuple[str, ...],
    model: str | None,
    fiction: str | None,
    verbs: str,
) -> None:
    corpus, sentences = Corpus.of(Reader().read(train)), list(Reader().read(gold))
    tagger, paragraphs = Model.load(model) if model else None, lines_of(texts)
    right = Corpus.of(sentences)
    tagged = predicted(tagger, sentences) if tagger else right
    sample = paragraphs[:: 1 + len(paragraphs) // TAGGED_PARAGRAPHS]
    silver = tagged_text(tagger, sample) if tagger else None
    novel = tagged_text(tagger, lines_of([fiction])) if tagger and fiction else None
    words, rows = Counter(WORD.findall(" ".join(paragraphs))), read_inflections(lexicon)
    runs = {
        "treebank": LemmaEvidence(),
        "+ text": LemmaEvidence(words, silver),
        "+ lexicon": LemmaEvidence(words, silver, None, rows),
    }
    if related:
        others = Corpus.of(sentence for path in related for sentence in Reader().read(path))
        runs["+ related"] = LemmaEvidence(words, silver, others, rows)
    known = {form.lower() for form in corpus.counts(FORM)}
    for name, evidence in runs.items():
        started = time.process_time()
        learned = LemmaLexicon.learn(corpus, None, evidence)
        assert learned
        line = [name, f"{time.process_time() - started:.0f} s", f"{kilobytes(learned)} kB"]
        line.append(scores(learned, right, tagged, known))
        if novel:
            line.append(false_verbs(learned, novel, set(lines_of([verbs]))))
        click.echo(" | ".join(line))


if __name__ == "__main__":
    main()
