"""Users' text in a TSV cell, which pandas and R read back exactly and no spreadsheet runs."""

import re

# One of these signs alone is no formula. The wide forms count in East Asian locales.
_FORMULA = re.compile(r"\s*[-+=@\uff0d\uff0b\uff1d\uff20].", re.DOTALL)
_NEEDS_QUOTES = re.compile('["\t\r\n]')


def tsv_cell(text: str) -> str:
    """The guard is a backslash, not the usual apostrophe, because both readers can drop that."""
    text = text.replace("\\", "\\\\")
    if _FORMULA.match(text):
        text = f"\\{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
