"""A treebank as running text: its surface tokens, and the spaces and paragraphs between them."""

from collections.abc import Iterable
from typing import NamedTuple

from bilstm_parser.document.sentence import FORM, ID, MISC, NO_SPACE, Sentence


class SurfaceToken(NamedTuple):
    form: str
    space_after: bool
    words: list[list[str]]  # ten columns each; a multiword token has several


def single_spaced(text: str) -> str:
    """Of a text with no white space at its ends."""
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def surface_tokens(sentence: Sentence) -> list[SurfaceToken]:
    ranges = {}
    for row in sentence.other_rows().values():
        first, dash, last = row[ID].partition("-")
        if dash:
            ranges[first] = (int(last), row)
    tokens, start = [], 0
    while start < len(sentence.words):
        word = sentence.words[start]
        end, row = ranges.get(word[ID], (start + 1, word))
        space_after = NO_SPACE not in row[MISC].split("|")
        tokens.append(SurfaceToken(row[FORM], space_after, sentence.words[start:end]))
        start = end
    return tokens


def starts_paragraph(sentence: Sentence) -> bool:
    return any(line.startswith(("# newdoc", "# newpar")) for line in sentence.lines)


def raw_text(sentences: Iterable[Sentence]) -> str:
    """The text from which raw-text scores are measured.

    A space follows each token that lacks `SpaceAfter=No`, also at the end of a sentence. A blank
    line stands before each `# newdoc` and `# newpar`.
    """
    paragraphs: list[list[str]] = [[]]
    for sentence in sentences:
        if paragraphs[-1] and starts_paragraph(sentence):
            paragraphs.append([])
        for token in surface_tokens(sentence):
            paragraphs[-1].append(f"{token.form} " if token.space_after else token.form)
    return "\n\n".join("".join(forms).rstrip(" ") for forms in paragraphs) + "\n"
