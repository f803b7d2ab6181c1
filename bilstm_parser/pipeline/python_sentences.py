"""The sentences of `Parser.parse`: into the pipeline, and its results into new token lists."""

import copy
from collections.abc import Iterable, Mapping

from conllu import Metadata, Token, TokenList
from conllu.parser import parse_dict_value

from bilstm_parser import limits
from bilstm_parser.document.probabilities import SENTENCE_KEY, WORD_KEYS, misc_values
from bilstm_parser.document.sentence import (
    BLANK,
    DEPREL,
    DEPS,
    FEATS,
    HEAD,
    LEMMA,
    MISC,
    NO_SPACE,
    UPOS,
    XPOS,
    Sentence,
    column_named,
)
from bilstm_parser.errors import DataError, quote
from bilstm_parser.readers.conllu import TOO_MANY_WORDS
from bilstm_parser.readers.token_lists import by_name, cell
from bilstm_parser.writers.token_lists import field_value

# In place of a value that the pipeline may drop but never reads. The caller's may be any object.
_GIVEN = "given"
_BLANK_COLUMNS = f"\t{BLANK}" * 8 + "\t"  # between ID and MISC


class PythonSentence:
    """A copy of what the caller gave, in `tokens`, which receives the results."""

    def __init__(self, given: object, number: int, allows_spaces: bool) -> None:
        self._source = f"<sentence {number}>"
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise DataError(f"expected a list of words or a conllu.TokenList, not {quote(given)}")
        words = list(given)
        self.is_strings = all(isinstance(word, str) for word in words)
        tokens = [self._token(word, place, allows_spaces) for place, word in enumerate(words, 1)]
        metadata = given.metadata if isinstance(given, TokenList) else {}
        self.tokens = TokenList(tokens, Metadata(metadata))
        # Multiword tokens and empty nodes have tuples for ids.
        self._words = [token for token in tokens if not isinstance(token["id"], tuple)]

    def to_parse(self, with_morphology: bool = False) -> Sentence:
        words, source = self._words, self._source
        if len(words) > limits.SENTENCE_WORDS:
            raise DataError(f"{source}: {TOO_MANY_WORDS}")
        if [word["id"] for word in words] != list(range(1, len(words) + 1)):
            raise DataError(f"{source}: the words must have the ids 1, 2, 3, ...; renumber them")
        sentence = Sentence.from_forms([self._form(word) for word in words], source, 1)
        for column in (UPOS, HEAD, DEPREL):
            sentence.set_column(column, (cell(word, column, source) for word in words))
        for column in (LEMMA, XPOS, FEATS) if with_morphology else ():  # plain parsing reads none
            sentence.set_column(column, (cell(word, column, source) for word in words))
        sentence.set_column(DEPS, [_GIVEN] * len(words))
        sentence.set_column(MISC, map(_misc_cell, words))
        for token in self.tokens:
            match token["id"]:
                case (int(first), "-", int(last)) if 0 < first <= last <= len(words):
                    sentence.lines.append(f"{first}-{last}{_BLANK_COLUMNS}{_misc_cell(token)}")
        if SENTENCE_KEY in self.tokens.metadata:
            sentence.lines.insert(0, f"# {SENTENCE_KEY} = {_GIVEN}")
            sentence.word_lines = [line + 1 for line in sentence.word_lines]
        return sentence

    def take_results(self, parsed: Sentence, columns: Iterable[str]) -> None:
        for name in columns:
            for token, value in zip(self._words, parsed.column(column_named(name)), strict=True):
                token[name] = field_value(name, value)
        for token, word in zip(self._words, parsed.words, strict=True):
            token.update(head=int(word[HEAD]), deprel=word[DEPREL])
            if word[UPOS] != BLANK:
                token["upos"] = word[UPOS]
            if word[DEPS] != _GIVEN:
                token["deps"] = field_value("deps", word[DEPS])
            if word[MISC] != _misc_cell(token):
                others = {key: own for key, own in _misc(token).items() if key not in WORD_KEYS}
                token["misc"] = others | misc_values(word[MISC]) or None
        if any(word[DEPS] != _GIVEN for word in parsed.words):
            self.tokens[:] = [token for token in self.tokens if not _is_empty_node(token)]
        if (mean := parsed.comment(SENTENCE_KEY)) is None:
            self.tokens.metadata.pop(SENTENCE_KEY, None)
        elif mean != _GIVEN:
            self.tokens.metadata[SENTENCE_KEY] = mean

    def _token(self, word: object, place: int, allows_spaces: bool) -> Token:
        if isinstance(word, str) and " " in word.strip(" ") and not allows_spaces:
            raise DataError(
                f"{self._source}: {quote(word)} holds a space, as no word that this model learned "
                "from does. Give raw text to Parser.process, or each sentence as a list of words. "
                'If it really is one word, give it as {"form": ...}'
            )
        given = copy.deepcopy(dict(word)) if isinstance(word, Mapping) else {"form": word}
        token = Token(by_name(given, self._source))
        if token["id"] is None:
            token["id"] = place
        return token

    def _form(self, word: Token) -> str:
        form = word["form"]
        if not isinstance(form, str) or not form.strip(" ") or not set("\t\r\n").isdisjoint(form):
            raise DataError(
                f"{self._source}: a word must be text without tabs or line breaks, "
                f"not {quote(form)}"
            )
        return form


def _is_empty_node(token: Token) -> bool:
    return isinstance(token["id"], tuple) and "." in token["id"]


def _misc(token: Token) -> dict[str, object]:
    misc = token["misc"]
    misc = parse_dict_value(misc) if isinstance(misc, str) else misc
    return dict(misc) if isinstance(misc, Mapping) else {}


def _misc_cell(token: Token) -> str:
    """What the pipeline needs to know of MISC."""
    if not token["misc"]:
        return BLANK
    misc = _misc(token)
    items = [NO_SPACE] if misc.get("SpaceAfter") == "No" else []
    return "|".join([*items, *(f"{key}={_GIVEN}" for key in WORD_KEYS if key in misc)]) or BLANK
