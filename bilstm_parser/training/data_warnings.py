"""Signs that training data is not what its user takes it for."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.probabilities import misc_values
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD, MISC, Sentence
from bilstm_parser.document.surface import surface_tokens
from bilstm_parser.errors import counted, quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.scoring.scorer import score
from bilstm_parser.stored.model import Model

_SENTENCES_COMPARED = 100  # of each file
_TELLING_WORDS = 100
_SAME_ARCS = 99  # percent; 8-bit products change a few
_NEW_WORD_SHARE = 0.03  # with fewer, the model may simply have learned the file by heart
log = logging.getLogger(__name__)


def warn_of_confidences(sentences: Iterable[Sentence]) -> None:
    sources = Counter(
        sentence.source
        for sentence in sentences
        if any("Confidence=" in misc and misc_values(misc) for misc in sentence.column(MISC))
    )
    for source, count in sources.most_common(1):
        log.warning(
            f"{source} has a parser's confidences in {counted(count, 'sentence')}, so it may be "
            "uncorrected output, which belongs under --silver; if you have corrected it, remove "
            "the confidences with `bparse strip`"
        )


def warn_of_own_output(start: Model, sentences: Iterable[Sentence]) -> None:
    """A model gets new text all right only if the trees are its own."""
    pipeline = Pipeline(start, Options("predicted", precision="float32"), quiet=True)
    for source, own in itertools.groupby(sentences, attrgetter("source")):
        usable = (s for s in own if len(s) > 1 and not s.problem(pipeline.check))
        sample = list(itertools.islice(usable, _SENTENCES_COMPARED))
        corpus = Corpus.of(sample)
        if corpus.size < _TELLING_WORDS or corpus.heads().min() < 0:
            continue
        known = start.vocabulary.known_words(corpus.counts(FORM), start.config)
        if known > (1 - _NEW_WORD_SHARE) * corpus.size:
            continue
        if score(pipeline.predictions(sample), partial=True).las_full >= _SAME_ARCS:
            log.warning(
                f"the trees of {source} are just those that the model of --init gives, so they "
                "may be its uncorrected output; check that you named the corrected file"
            )
            return


def warn_of_two_trees(sentences: Sequence[Sentence]) -> None:
    """Joined files often share their ids, so the text must be the same too."""
    first: dict[tuple[str, int], tuple[int, int]] = {}
    pairs = []
    for index, sentence in enumerate(sentences):
        if name := sentence.comment("sent_id"):
            text = "".join("".join(token.form.split()) for token in surface_tokens(sentence))
            tree = hash((*sentence.column(HEAD), *sentence.column(DEPREL)))
            earlier, earlier_tree = first.setdefault((name, hash(text)), (index, tree))
            if tree != earlier_tree:
                pairs.append((name, earlier, index))
    if pairs:
        name, earlier, later = pairs[0]
        places = (f"{sentences[n].source}:{sentences[n].first_line}" for n in (earlier, later))
        log.warning(
            f"the training data has two trees for {counted(len(pairs), 'sentence')}, such as "
            f"sent_id {quote(name)} at {' and '.join(places)}; keep only the corrected one"
        )
