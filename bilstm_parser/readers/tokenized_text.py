"""Raw texts as a document, with all that it takes to turn the tokens back into the texts."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.attributes import OPENS_PARAGRAPH, OPENS_TEXT, Attributes, OtherLine
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import escaped
from bilstm_parser.document.offsets import word_spans
from bilstm_parser.document.sentence import BLANK, FORM, MISC, NO_SPACE
from bilstm_parser.document.surface import single_spaced
from bilstm_parser.readers.passages import TextPart, for_tokenizer

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens

_BLANK_COLUMNS = f"\t{BLANK}" * 7  # between FORM and MISC
_USUAL_MISC = [BLANK, NO_SPACE]  # by whether the next token touches this one
_TO_ESCAPE = re.compile("[\\s|\\\\\ufeff\0\ud800-\udfff]")
_DROPPED = "\0"  # holds the place of a character that forms and `# text` leave out


class TokenizedText:
    """Parts that each have a token, joined by line ends so that they are tokenised at once."""

    def __init__(self, parts: Sequence[TextPart], tokenizer: "Tokenizer", splits: bool) -> None:
        self._parts = parts
        self._text = "\n".join([part.text for part in parts])
        self._spaced = for_tokenizer(self._text)
        self._codes = np.frombuffer(self._text.encode("utf-32-le", "surrogatepass"), "<u4")
        passage_starts, passage_ends, part_starts, end = [], [], [], NONE
        for part in parts:
            part_starts.append(end := end + 1)
            for passage in part.passages:
                passage_starts.append(end)
                passage_ends.append(end := end + len(passage.text))
        self._passage_starts, self._passage_ends, self._part_starts = (
            np.array(own, np.int64) for own in (passage_starts, passage_ends, part_starts)
        )
        self._tokens = tokens_in(tokenizer, self._spaced, self._passage_starts, splits)
        self._owners = self._part_starts[1:].searchsorted(self._tokens.starts, "right")

    def document(self, ranges: bool) -> Document:
        tokens = self._tokens
        shifts = np.array([part.offset for part in self._parts], np.int64) - self._part_starts
        offsets = (np.array([tokens.starts, tokens.ends]) + shifts[self._owners]).T
        written = Column.of_spans(self._spaced, tokens.starts, tokens.ends)
        shown, forms, spaced = self._spaced, written, []
        if _holds_space("".join(written.values)):
            spaced = where(written.numbers(_holds_space) > 0).tolist()
            shown = tokens.without_wrapping(shown, spaced, _DROPPED)
            if shown != self._spaced:
                written = Column.of_spans(shown, tokens.starts, tokens.ends)
            forms = written.mapped(_as_output).merged()
        misc = self._misc(forms, spaced, offsets if ranges else None)
        lengths = tokens.sentence_ends.copy()
        lengths[1:] -= tokens.sentence_ends[:-1]
        columns = {FORM: forms, MISC: misc}
        document = Document(lengths, self._attributes(shown), columns, offsets=offsets)
        return _with_words(document, tokens) if tokens.multiword else document

    def _attributes(self, shown: str) -> Attributes:
        tokens, parts = self._tokens, self._parts
        firsts = np.concatenate(((0,), tokens.sentence_ends[:-1]))
        starts, ends = tokens.starts[firsts], tokens.ends[tokens.sentence_ends - 1]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        comments = [f"# text = {_as_output(shown[start:end])}\n" for start, end in spans]
        openings = np.zeros(len(firsts), np.int64)
        opens_paragraph = [passage.opens_paragraph for part in parts for passage in part.passages]
        openings[starts.searchsorted(self._passage_starts[opens_paragraph])] = OPENS_PARAGRAPH
        opens_text = [not part.offset for part in parts]
        openings[starts.searchsorted(self._part_starts[opens_text])] = OPENS_TEXT
        owners, line_ends = self._owners[firsts], where(self._codes == ord("\n"))
        shifts = np.array([part.line for part in parts]) - line_ends.searchsorted(self._part_starts)
        lines = line_ends.searchsorted(starts) + shifts[owners] - 1  # as if the comment came before
        origins = [parts[owner].origin for owner in owners.tolist()]
        return Attributes(origins, lines.tolist(), comments, openings.tolist())

    def _misc(self, forms: Column, spaced: list[int], ranges: Ints | None) -> Column:
        """For each token. Those in `spaced` hold white space."""
        text, starts, ends = self._text, self._tokens.starts, self._tokens.ends
        first_tokens = starts.searchsorted(self._passage_starts)  # [passage]
        gap_ends = np.concatenate((starts[1:], (0,)))
        gap_ends[first_tokens[1:] - 1], gap_ends[-1] = self._passage_ends[:-1], len(text)
        touching: Bools = gap_ends == ends
        # UD forbids SpaceAfter=No before a new document, so SpacesAfter is written, even if empty.
        followed = where(np.array([part.precedes_text for part in self._parts]))
        touching[self._owners.searchsorted(followed, "right") - 1] = False
        unusual: dict[int, str] = {}

        def add(token: int, item: str) -> None:
            earlier = unusual.get(token) or _USUAL_MISC[int(touching[token])]
            unusual[token] = item if earlier == BLANK else f"{earlier}|{item}"

        is_one_space = (gap_ends - ends == 1) & (self._codes.take(ends, mode="clip") == ord(" "))
        for token in where(~touching & ~is_one_space).tolist():
            add(token, f"SpacesAfter={_escaped(text[ends[token] : gap_ends[token]])}")
        indented = starts[first_tokens] > self._passage_starts
        for token, start in zip(
            first_tokens[indented], self._passage_starts[indented], strict=True
        ):
            add(token, f"SpacesBefore={_escaped(text[start : starts[token]])}")
        for token in spaced:
            if (written := text[starts[token] : ends[token]]) != forms.values[forms.places[token]]:
                add(token, f"SpacesInToken={_escaped(written)}")
        for token, (start, end) in enumerate([] if ranges is None else ranges.tolist()):
            add(token, f"TokenRange={start}:{end}")
        usual = Column(list(_USUAL_MISC), touching.astype(np.int64))
        if not unusual:
            return usual
        return usual.replaced(np.array(list(unusual), np.int64), Column.of(list(unusual.values())))


def _with_words(of_tokens: Document, tokens: "Tokens") -> Document:
    """The words of each multiword token take its place."""
    counts, chosen = tokens.word_counts(), np.array(sorted(tokens.multiword), np.int64)
    token_of, ends = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts)
    assert of_tokens.offsets is not None
    offsets, forms, misc = of_tokens.offsets, of_tokens.read(FORM), of_tokens.read(MISC)
    lengths = np.add.reduceat(counts, of_tokens.first_words)
    document = Document(lengths, of_tokens.attributes, {}, offsets=offsets[token_of])
    sentences = tokens.sentence_ends.searchsorted(chosen, "right")
    befores = (ends - counts)[chosen] - document.first_words[sentences]
    columns = chosen, sentences, befores, forms.places[chosen], misc.places[chosen], offsets[chosen]
    new_forms, spans = list[str](), []
    for token, sentence, before, form, item, start, end in np.column_stack(columns).tolist():
        words = tokens.multiword[token]
        new_forms += words
        spans += word_spans(forms.values[form], start, end, words)
        cells = f"{forms.values[form]}{_BLANK_COLUMNS}\t{misc.values[item]}"
        line = f"{before + 1}-{before + len(words)}\t{cells}"
        document.other_lines.append(OtherLine(sentence, before, line))
    inner = where(counts[token_of] > 1)
    assert document.offsets is not None
    document.offsets[inner] = spans
    misc = misc.select(token_of)
    misc.places[inner] = _USUAL_MISC.index(BLANK)
    forms = forms.select(token_of).replaced(inner, Column.of(new_forms)).merged()
    document.columns = {FORM: forms, MISC: misc}
    return document


def tokens_in(tokenizer: "Tokenizer", text: str, passage_starts: Ints, splits: bool) -> "Tokens":
    """Without `splits`, a passage is split into sentences only if it is past the limit."""
    tokens = tokenizer.tokenize(text, passage_starts, splits)
    if splits:
        return tokens
    ends = tokens.sentence_ends
    too_long = np.diff(np.cumsum(tokens.word_counts())[ends - 1], prepend=0) > limits.SENTENCE_WORDS
    if not too_long.any():
        return tokens
    finer = tokenizer.tokenize(text, passage_starts, True).sentence_ends
    return tokens._replace(
        sentence_ends=np.union1d(ends, finer[too_long[ends.searchsorted(finer)]])
    )


def _holds_space(text: str) -> bool:
    return " " in text or not text.isprintable()


def _as_output(text: str) -> str:
    return single_spaced(text.replace(_DROPPED, ""))


def _escaped(text: str) -> str:
    return escaped(text, _TO_ESCAPE)
