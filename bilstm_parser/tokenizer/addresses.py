"""What is one token in every language: addresses, hashtags, handles and names from computing."""

import re
from collections.abc import Iterator

import numpy as np

from bilstm_parser.arrays import where
from bilstm_parser.tokenizer.clusters import NO_SPANS, Clusters, Spans

# Quick to search for, and found in everything that _ADDRESS matches.
_HINT = re.compile(
    r"[-.:@#_+](?:(?<=\.)[^\W\d][^\W_]|(?<=:)//|(?<=@)[\w\[]|(?<=-)[LR][RSC]B-|(?<=[wW]\.)\w"
    r"|(?<=#)|(?<=[^\W_]_)[^\W_]|(?<=\+)\+)"
)

# An attempt that can fail reads only a bounded stretch, so the search is linear. Letters are those
# of scripts with spaces wherever another word could follow or precede at once.
_ASCII = "a-zA-Z0-9"
_LETTER = rf"{_ASCII}_\xc0-\u060b\u0620-\u0963\u0966-\u0dff\u1e00-\u1fff"
_LABEL = rf"[\w{_LETTER}-]{{1,63}}+"
_HOST = rf"(?:(?:{_LABEL}\.(?=\w)){{0,12}}+(?:[{_LETTER}-]++|{_LABEL})|\[[0-9a-fA-F:.]{{2,45}}\])"
_AFTER_PATH = r"\s<>\"“”„«»…—\u3000-\u3003\u3008-\u301f\uff01-\uff20"
_LINK_TEXT_END = r"\]\("  # in Markdown
# Thai, kana or Han straight after a Latin word, or a Japanese particle after a slash.
_SENTENCE_GOES_ON = (
    rf"(?<=[{_ASCII}])[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|(?<=/)[\u3040-\u309f]"
)
_IN_PATH = rf"(?!{_LINK_TEXT_END}|{_SENTENCE_GOES_ON})[^{_AFTER_PATH}]"
_PATH = rf"(?::[0-9]{{1,5}})?(?:[/?#](?:{_IN_PATH})*+)?"
_MAILBOX = rf"(?:[{_LETTER}][{_LETTER}%+=&~.'’-]{{0,63}}+|[^\W{_ASCII}]{{1,64}}+(?=@{_LABEL}\.\w))"
_ENDING = (
    rf"(?:(?:com|org|net|edu|gov|info|io)(?:\.[a-z]{{2}})?(?![{_LETTER}])|[a-z]{{2,6}}(?=/\w))"
)
# None of these is a common word, which could follow a full stop that lacks its space.
_FILE_TYPES = (
    "avi|bak|bmp|bz2|cfg|conf|cpp|css|csv|dll|docx?|epub|exe|gif|gz|html?|ini|ipynb|iso|java|jpe?g"
    "|js|jsonl?|md|mkv|mov|mp[34g]|od[pst]|pdf|php|png|pptx?|py|rar|rb|rs|rtf|sh|sql|svg|tar|tex"
    "|tgz|tiff?|tmp|toml|tsv|txt|wav|webp|xlsx?|xml|xz|ya?ml|zip"
)
_NAME = rf"(?:(?!_)[{_LETTER}]){{1,63}}+"
_ADDRESS = rf"""(?x)
    (?<![{_LETTER}]) (?:
        [a-zA-Z][{_ASCII}+]{{0,31}}+ :// (?:[\w.%:+~-]{{1,128}}+@)? {_HOST}? {_PATH}
        | (?:mailto:|@)? {_MAILBOX} @ {_HOST}
        | (?:www|WWW)\. {_HOST} {_PATH}
        | (?:[{_LETTER}][{_LETTER}-]{{0,62}}+\.){{1,6}} {_ENDING} {_PATH}
        | (?:{_NAME}[-._]){{0,8}} {_NAME} \. (?:{_FILE_TYPES}|{_FILE_TYPES.upper()}) (?![{_LETTER}])
        | {_NAME} (?:_{_NAME}){{1,12}}+  # snake_case
        | (?<![&#@]) [#@] (?![0-9]++(?![{_LETTER}])) [{_LETTER}]{{2,99}}+  # a hashtag or a handle
        | [A-Zg] (?:\+\+|\#) (?![{_LETTER}+])  # a programming language, or a musical note
    )
    | -[LR][RSC]B-
"""
_TRAILING = ".,;:!?'’*"
_OPENING = {")": "(", "]": "[", "}": "{"}


def find_addresses(clusters: Clusters) -> Spans:
    hints = [match.start() for match in _HINT.finditer(clusters.text)]
    if not hints:
        return NO_SPANS
    chunks = Spans.tiling(where(clusters.spaced), clusters.size)
    chunk_starts = clusters.starts[chunks.starts]
    hinted = sorted(set((np.searchsorted(chunk_starts, hints, "right") - 1).tolist()))
    starts, ends = chunk_starts[hinted].tolist(), clusters.ends[chunks.ends[hinted] - 1].tolist()
    found = [
        span
        for start, end in zip(starts, ends, strict=True)
        for span in _addresses_in(clusters.text[start:end], start)
    ]
    return clusters.covering(found)


def is_address(form: str) -> bool:
    return bool(_HINT.search(form) and re.fullmatch(_ADDRESS, form))


def _addresses_in(chunk: str, offset: int) -> Iterator[tuple[int, int]]:
    for match in re.finditer(_ADDRESS, chunk):  # compiled on first use, to spare start-up
        yield offset + match.start(), offset + match.start() + _own_length(match[0])


def _own_length(address: str) -> int:
    """Without the punctuation that follows it, and the brackets that it did not open."""
    surplus = {end: address.count(end) - address.count(start) for end, start in _OPENING.items()}
    length = len(address)
    while (last := address[length - 1]) in _TRAILING or surplus.get(last, 0) > 0:
        if last in surplus:
            surplus[last] -= 1
        length -= 1
    return length
