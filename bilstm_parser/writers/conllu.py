"""CoNLL-U, or CoNLL-U Plus in the columns of its input."""

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import COLUMNS, ID
from bilstm_parser.document.word_lines import WordLines
from bilstm_parser.writers.base import Headings, Writer


class ConlluWriter(Writer):
    def __init__(self) -> None:
        self._headings = Headings()

    def write(self, document: Document) -> bytes:
        lines, columns = document.lines, document.columns
        if lines is None:
            lines = WordLines.blank(document.size, len(COLUMNS))
            columns = {ID: document.read(ID), **columns}
        places = document.order.places
        cells = {places[column]: own for column, own in columns.items() if column in places}
        # Only a skipped block can hold undecodable bytes, and it is copied as it came.
        texts = self._texts_before_words(document).items()
        before = {word: text.encode("utf-8", "surrogateescape") for word, text in texts}
        ending = before.pop(document.size)
        return lines.to_bytes(cells, before) + ending

    def _texts_before_words(self, document: Document) -> dict[int, str]:
        """All that is no word's line. What ends the document stands before a word past its last."""
        openings = [*self._headings.comments(document), ""]
        for sentence, block in reversed(document.copied):
            openings[sentence] = block.to_conllu() + openings[sentence]
        openings[1:] = [f"\n{opening}" for opening in openings[1:]]  # it ends the sentence before
        firsts = [*document.first_words.tolist(), document.size]
        texts, trailing = dict(zip(firsts, openings, strict=True)), dict[int, str]()
        for sentence, words_before, line in document.other_lines:
            word = firsts[sentence] + words_before
            own = trailing if word == firsts[sentence + 1] else texts
            own[word] = f"{own.get(word, '')}{line}\n"
        return texts | {word: lines + texts[word] for word, lines in trailing.items()}
