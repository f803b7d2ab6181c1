"""Raw texts as a document, with all that it takes to turn the tokens back into the texts."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.document.attributes import OPENS_PARAGRAPH, OPENS_TEXT, Attributes, OtherLine
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.metadata import escaped
from bilstm_parser.document.offsets import word_spans
from bilstm_parser.document.sentence import BLANK, FORM, MISC, NO_SPACE
from bilstm_parser.readers.passages import TextPart, for_tokenizer

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.tokenizer import Tokenizer, Tokens

_BLANK_COLUMNS = f"\t{BLANK}" * 7  # between FORM and MISC
_USUAL_MISC = [BLANK, NO_SPACE]  # by whether the next token touches this one
_TO_ESCAPE = re.compile("[\\s|\\\\\ufeff\0\ud800-\udfff]")


class TokenizedText:
    """Parts that each have a token, joined by line ends so that they are tokenised at once."""

    def __init__(self, parts: Sequence[TextPart], tokenizer: "Tokenizer", splits: bool) -> None:
        self._parts = parts
        self._text = "\n".join([part.text for part in parts])
        self._spaced = for_tokenizer(self._text)
        self._codes = np.frombuffer(self._text.encode("utf-32-le", "surrogatepass"), "<u4")
        sizes = np.array([len(passage.text) for part in parts for passage in part.passages])
        owners = np.repeat(np.arange(len(parts)), [len(part.passages) for part in parts])
        self._passage_ends = np.cumsum(sizes) + owners
        self._passage_starts = self._passage_ends - sizes
        self._part_starts = self._passage_starts[np.searchsorted(owners, np.arange(len(parts)))]
        self._tokens = tokens_in(tokenizer, self._spaced, self._passage_starts, splits)
        self._owners = np.searchsorted(self._part_starts, self._tokens.starts, "right") - 1

    def document(self, ranges: bool) -> Document:
        tokens, counts = self._tokens, self._tokens.word_counts()
        shifts = np.array([part.offset for part in self._parts]) - self._part_starts
        token_offsets = np.column_stack([tokens.starts, tokens.ends]) + shifts[self._owners, None]
        spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
        forms = [self._spaced[start:end] for start, end in spans]
        misc = self._misc(forms, token_offsets if ranges else None)

        token_of, ends = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts)
        lengths = np.diff(ends[tokens.sentence_ends - 1], prepend=0)
        offsets = token_offsets[token_of]
        document = Document(lengths, self._attributes(), {}, offsets=offsets)
        word_forms, copied = [], 0
        for token, words in sorted(tokens.multiword.items()):
            word_forms += [*forms[copied:token], *words]
            copied, first = token + 1, len(word_forms) - len(words)
            start, end = token_offsets[token].tolist()
            offsets[first : len(word_forms)] = word_spans(forms[token], start, end, words)
            sentence = int(tokens.sentence_ends.searchsorted(token, "right"))
            before = first - int(document.first_words[sentence])
            cells = f"{forms[token]}{_BLANK_COLUMNS}\t{misc.values[misc.places[token]]}"
            line = f"{before + 1}-{before + len(words)}\t{cells}"
            document.other_lines.append(OtherLine(sentence, before, line))
        document.columns[FORM] = Column.of(word_forms + forms[copied:])
        places = misc.places.copy()
        places[list(tokens.multiword)] = _USUAL_MISC.index(BLANK)
        document.columns[MISC] = Column(misc.values, places[token_of])
        return document

    def _attributes(self) -> Attributes:
        tokens, parts = self._tokens, self._parts
        firsts = np.append(0, tokens.sentence_ends[:-1])
        starts, ends = tokens.starts[firsts], tokens.ends[tokens.sentence_ends - 1]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        comments = [f"# text = {_single_spaced(self._spaced[start:end])}\n" for start, end in spans]
        openings = np.zeros(len(firsts), np.int64)
        opens_paragraph = [passage.opens_paragraph for part in parts for passage in part.passages]
        openings[np.searchsorted(starts, self._passage_starts[opens_paragraph])] = OPENS_PARAGRAPH
        opens_text = [not part.offset for part in parts]
        openings[np.searchsorted(starts, self._part_starts[opens_text])] = OPENS_TEXT
        owners, line_ends = self._owners[firsts], where(self._codes == ord("\n"))
        shifts = np.array([part.line for part in parts]) - line_ends.searchsorted(self._part_starts)
        lines = line_ends.searchsorted(starts) + shifts[owners] - 1  # as if the comment came before
        origins = [parts[owner].origin for owner in owners.tolist()]
        return Attributes(origins, lines.tolist(), comments, openings.tolist())

    def _misc(self, forms: list[str], ranges: Ints | None) -> Column:
        """For each token. It also makes the white space inside `forms` single spaces."""
        text, starts, ends = self._text, self._tokens.starts, self._tokens.ends
        first_tokens = np.searchsorted(starts, self._passage_starts)  # [passage]
        gap_ends = np.append(starts[1:], 0)
        gap_ends[first_tokens[1:] - 1], gap_ends[-1] = self._passage_ends[:-1], len(text)
        touching: Bools = gap_ends == ends
        # UD forbids SpaceAfter=No before a new document, so SpacesAfter is written, even if empty.
        followed = where(np.array([part.precedes_text for part in self._parts]))
        touching[np.searchsorted(self._owners, followed, "right") - 1] = False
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
        together = "".join(forms)
        for token in range(len(forms) if _holds_space(together) else 0):
            if not _holds_space(forms[token]):
                continue
            forms[token] = _single_spaced(forms[token])
            if (written := text[starts[token] : ends[token]]) != forms[token]:
                add(token, f"SpacesInToken={_escaped(written)}")
        for token, (start, end) in enumerate([] if ranges is None else ranges.tolist()):
            add(token, f"TokenRange={start}:{end}")
        usual = Column(_USUAL_MISC, touching.astype(np.int64))
        return usual.replaced(np.array(list(unusual), np.int64), Column.of(list(unusual.values())))


def tokens_in(tokenizer: "Tokenizer", text: str, passage_starts: Ints, splits: bool) -> "Tokens":
    """Without `splits`, a passage is split into sentences only if it is past the limit."""
    tokens = tokenizer.tokenize(text, passage_starts.tolist(), splits)
    if splits:
        return tokens
    ends = tokens.sentence_ends
    too_long = np.diff(np.cumsum(tokens.word_counts())[ends - 1], prepend=0) > limits.SENTENCE_WORDS
    if not too_long.any():
        return tokens
    finer = tokenizer.tokenize(text, passage_starts.tolist(), True).sentence_ends
    return tokens._replace(
        sentence_ends=np.union1d(ends, finer[too_long[ends.searchsorted(finer)]])
    )


def _holds_space(text: str) -> bool:
    return " " in text or not text.isprintable()


def _single_spaced(text: str) -> str:
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def _escaped(text: str) -> str:
    return escaped(text, _TO_ESCAPE)
