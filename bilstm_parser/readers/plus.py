"""CoNLL-U Plus: a `# global.columns` comment names the columns from its sentence on."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bilstm_parser.document.sentence import COLUMNS, DECLARATION_KEY, STANDARD, ColumnOrder
from bilstm_parser.errors import DataError, fault, quote
from bilstm_parser.readers.pieces import Piece, last_sentence_end

_DECLARATION = re.compile(rf"^#[ \t]*{re.escape(DECLARATION_KEY)}[ \t]*=(.*)", re.MULTILINE)


def with_orders(files: Iterable[Iterable[Piece]], written: Sequence[int]) -> Iterator[Piece]:
    """The pieces of all files, cut again so that each has one order of columns.

    A file that lacks a `written` column gains it at the end.
    """
    previous = STANDARD
    for pieces in files:
        order = STANDARD
        for found in pieces:
            for piece in _cut_at_declarations(found._replace(order=order), written):
                order = piece.order
                yield piece if order == previous or not piece.text else _declared(piece)
                previous = order if piece.text else previous


def _cut_at_declarations(piece: Piece, written: Sequence[int]) -> Iterator[Piece]:
    if DECLARATION_KEY not in piece.text:
        yield piece
        return
    text, order = piece.text, piece.order
    start, first_line = 0, piece.first_line
    for found in _DECLARATION.finditer(text):
        try:
            declared = _read_order(found[1].split(), written)
        except DataError as error:
            line = first_line + text.count("\n", start, found.start())
            raise fault(piece.source, line, str(error)) from None
        if declared != order and (end := last_sentence_end(text, start, found.start())) > start:
            yield _part(piece, start, end, first_line, order)
            start, first_line = end, first_line + text.count("\n", start, end)
        order = declared
    yield _part(piece, start, len(text), first_line, order)


def _part(piece: Piece, start: int, end: int, first_line: int, order: ColumnOrder) -> Piece:
    text = piece.text[start:end]
    if order.added:
        text = _DECLARATION.sub(lambda _: order.declaration, text)
    return piece._replace(text=text, first_line=first_line, order=order)


def _declared(piece: Piece) -> Piece:
    """In one output, plain CoNLL-U that follows CoNLL-U Plus must name its columns too."""
    if piece.order != STANDARD or _DECLARATION.match(piece.text):
        return piece
    text = f"{piece.order.declaration}\n{piece.text}"
    return piece._replace(text=text, first_line=piece.first_line - 1)


def _read_order(names: Sequence[str], written: Sequence[int]) -> ColumnOrder:
    known = [name.upper() for name in names]
    for name in ("ID", "FORM"):
        if name not in known:
            raise DataError(
                f"{DECLARATION_KEY} lacks {name}; name every column, with spaces between the "
                f"names, as in {quote(STANDARD.declaration, 100)}"
            )
    for name in COLUMNS:
        if known.count(name) > 1:
            raise DataError(f"{DECLARATION_KEY} names {name} twice; rename one of the two")
    added = [name for column, name in enumerate(COLUMNS) if column in written and name not in known]
    return ColumnOrder(tuple(names), tuple(added))
