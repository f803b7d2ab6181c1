"""`parse --enhanced`. Its rules read LEMMA and FEATS, which the input may lack."""

from collections.abc import Callable
from dataclasses import replace

from bilstm_parser.arrays import where
from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, FEATS, LEMMA, column_named
from bilstm_parser.pipeline.options import Options
from bilstm_parser.stored.model import Model
from bilstm_parser.ud.enhanced import enhance


def parse_and_enhance(
    document: Document, model: Model, options: Options, parse: Callable[[Options], Counts]
) -> Counts:
    """Where a sentence lacks a column, the model predicts it for the rules, not for the output."""
    unasked = [n for n in ("lemma", "feats") if n in model.columns and n not in options.predict]
    lacks = {
        name: ~document.any_word(~document.holds(column_named(name), BLANK)) for name in unasked
    }
    given = {name: document.column(name) for name in unasked if lacks[name].any()}
    counts = parse(replace(options, predict=(*options.predict, *given)))
    evidence = {column: document.read(column) for column in (LEMMA, FEATS)}
    for name, own in given.items():
        column, words = column_named(name), where(document.for_words(lacks[name]))
        evidence[column] = own.replaced(words, evidence[column].select(words))
        document.write(column, *own)
    enhance(document, evidence[LEMMA], evidence[FEATS])
    return counts
