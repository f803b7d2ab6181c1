"""Finding the tags that new data gives a word again and again, where the model gives another."""

import itertools
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence, column_named
from bilstm_parser.errors import counted, quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.stored.model import Model, build_network
from bilstm_parser.vocabulary.tag_corrections import ANY_VALUE, ANY_WORD, TagCorrection, word_hashes
from bilstm_parser.vocabulary.vocabulary import UNKNOWN, composed

Pairs = Counter[tuple[str, str]]  # of an answer and a gold value

_LEAST_CASES = 3
_FREQUENT = 10
_LEAST_SHARE = 0.9  # the rest may be slips
_LEAST_RENAMED_FORMS, _LEAST_RENAMED_SHARE = 5, 0.75  # the rest may be errors of the model
_SHOWN = 3
_SENTENCES_COMPARED = 1000
log = logging.getLogger(__name__)


class Answers:
    """For each form in lower case, how often a model's answer met each gold value."""

    def __init__(self) -> None:
        self.by_form: defaultdict[str, Pairs] = defaultdict(Counter)

    def add(self, form: str, answer: str, gold: str) -> None:
        self.by_form[composed(form).lower()][answer, gold] += 1

    def changes(self) -> Iterator[tuple[str, str, str]]:
        """Each form with an old value that the data has given up, and the value in its place."""
        for form, pairs in self.by_form.items():
            replaced = _replaced(pairs, _LEAST_SHARE)
            for old, new in replaced:
                if sum(pairs[pair] for pair in replaced if pair[1] == new) >= _LEAST_CASES:
                    yield form, old, new

    def only_values(self) -> Iterator[tuple[str, str, str]]:
        """Frequent forms with a new value throughout, which leave no room for another reading."""
        for form, pairs in self.by_form.items():
            ((new, count),) = _gold_counts(pairs).most_common(1)
            is_only = count >= max(_FREQUENT, _LEAST_SHARE * pairs.total())
            if is_only and 2 * pairs[new, new] < count:
                yield form, ANY_VALUE, new

    def renamings(self, known: Collection[str]) -> Iterator[tuple[str, str]]:
        """Values that the data has given up for all words. Only known forms can prove it."""
        of_known = _sum(self.by_form[form] for form in known)
        annotated = _gold_counts(_sum(self.by_form.values()))
        for old, new in _replaced(of_known, _LEAST_RENAMED_SHARE):
            forms = sum((old, new) in self.by_form[form] for form in known)
            if forms >= _LEAST_RENAMED_FORMS and not annotated[old]:
                yield old, new


def _sum(counts: Iterable[Pairs]) -> Pairs:
    return Counter(itertools.chain.from_iterable(pairs.elements() for pairs in counts))


def _gold_counts(pairs: Pairs) -> Counter[str]:
    return Counter(value for _, value in pairs.elements())


def _replaced(pairs: Pairs, share: float) -> list[tuple[str, str]]:
    """Answers that are nearly always corrected to one value, and hardly ever wanted."""
    answered, annotated = Counter(answer for answer, _ in pairs.elements()), _gold_counts(pairs)
    return [
        (old, new)
        for (old, new), count in pairs.items()
        if old != new and count >= share * (answered[old] + annotated[old])
    ]


def with_corrections(
    model: Model, start: Model, train: Sequence[Sentence], corpus: Corpus
) -> Model:
    """`model` is as fine-tuning begins, with the new classes and none of the corrections."""
    corrections: list[TagCorrection] = []
    for head in model.vocabulary.column_heads if model.config.tags_itself else ():
        usable = corpus.annotated(column_named(head.name))
        usable &= corpus.lengths <= model.network.word_limit
        answers = _answers(model, itertools.compress(train, usable), head.name)
        found = (*_still_valid(start, head.name, answers), *_new(start, head.name, answers))
        writable = (own for own in found if {own.old, own.new} <= {*head.classes, ANY_VALUE})
        corrections += {(own.word, own.old): own for own in writable}.values()
    vocabulary = replace(model.vocabulary, corrections=tuple(corrections))
    return replace(model, network=build_network(model.config, vocabulary))


def _answers(model: Model, sentences: Iterable[Sentence], name: str) -> Answers:
    """XPOS and FEATS are chosen to fit the gold UPOS."""
    column, answers = column_named(name), Answers()
    options = Options("predicted") if column == UPOS else Options(predict=(name,))
    pipeline = Pipeline(model, replace(options, precision="float32"), quiet=True)
    for gold, parsed in pipeline.predictions(sentences):
        for word, answer in zip(gold.words, parsed.column(column), strict=True):
            if column != UPOS or word[UPOS] != BLANK:
                answers.add(word[FORM], answer, word[column])
    return answers


def _new(start: Model, name: str, answers: Answers) -> Iterator[TagCorrection]:
    forms, changes = list(answers.by_form), [*answers.changes(), *answers.only_values()]
    is_known = start.vocabulary.word_ids(forms, start.config) != UNKNOWN
    for old, new in answers.renamings(list(itertools.compress(forms, is_known))):
        log.info(f"{name.upper()}: the new data has {quote(new)} in place of {quote(old)}")
        yield TagCorrection(name, ANY_WORD, old, new)
    report_changes(name, changes)
    for form, old, new in changes:
        yield TagCorrection(name, int(word_hashes([form])[0]), old, new)


def _still_valid(start: Model, name: str, answers: Answers) -> Iterator[TagCorrection]:
    """The corrections of earlier rounds, unless the data has gone back to the old value."""
    hashes = word_hashes(list(answers.by_form)).tolist()
    pairs = dict(zip(hashes, answers.by_form.values(), strict=True))
    in_all = _gold_counts(_sum(pairs.values()))
    for own in start.vocabulary.corrections:
        if own.word == ANY_WORD:
            is_wanted = in_all[own.old] > 0
        else:
            counts = _gold_counts(pairs.get(own.word, Counter()))
            against = counts.total() - counts[own.new] if own.old == ANY_VALUE else counts[own.old]
            is_wanted = against > (1 - _LEAST_SHARE) * counts.total()
        if own.column == name and not is_wanted:
            yield own


def warn_of_unlearned_labels(tuned: Model, train: Sequence[Sentence]) -> None:
    """Only the network learns labels, and a few cases may not be enough for it."""
    pipeline = Pipeline(tuned, Options("predicted", precision="float32"), quiet=True)
    sample = train[:: len(train) // _SENTENCES_COMPARED + 1]
    pairs = Counter(
        (answer[DEPREL], word[DEPREL])
        for gold, parsed in pipeline.predictions(s for s in sample if not s.problem(pipeline.check))
        for word, answer in zip(gold.words, parsed.words, strict=True)
        if word[HEAD] == answer[HEAD] and word[DEPREL] != BLANK
    )
    for old, new in _replaced(pairs, _LEAST_RENAMED_SHARE):
        if pairs[old, new] >= _LEAST_CASES:
            log.warning(
                f"the model still writes {quote(old)} for {pairs[old, new]:,} words to which the "
                f"training data gives {quote(new)}; correct more such sentences, and put some "
                "of them in --dev"
            )


def report_changes(name: str, changes: Sequence[tuple[str, str, str]]) -> None:
    if forms := list(dict.fromkeys(form for form, _, _ in changes)):
        shown = ", ".join(map(quote, forms[:_SHOWN])) + (" and more" if forms[_SHOWN:] else "")
        log.info(f"{name.upper()}: the new data corrects {counted(len(forms), 'word')}: {shown}")
