"""The Python API. It prints nothing: messages go to the `bilstm_parser` logger."""

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from conllu import Metadata, Token, TokenList
from conllu.parser import parse_dict_value

from bilstm_parser import limits
from bilstm_parser.errors import DataError, quote
from bilstm_parser.io.files import PathLike
from bilstm_parser.pipeline.model import Model
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.scoring.scorer import Scores, align, score
from bilstm_parser.treebank.confidence import SENTENCE_KEY, misc_values
from bilstm_parser.treebank.gold import Source, listed, read_source
from bilstm_parser.treebank.reader import TOO_MANY_WORDS, Reader
from bilstm_parser.treebank.sentence import BLANK, COLUMNS, DEPREL, HEAD, MISC, UPOS, Sentence

__all__ = ["Parser", "Scores", "evaluate", "load", "train"]


class Parser:
    """A trained parser, from `load` or `train`. Several threads may use one at the same time."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __repr__(self) -> str:
        return f"<bilstm_parser.Parser {self._model.config.arch}>"

    @property
    def config(self) -> dict[str, Any]:
        """A copy of the settings that it was trained with."""
        return self._model.config.to_dict()

    def save(self, path: PathLike) -> None:
        """Write the model file, whole or not at all."""
        self._model.save(path)

    @overload
    def parse(  # type: ignore[overload-overlap]
        self,
        sentences: TokenList | Sequence[str],
        *,
        tags: str = ...,
        beam: int = ...,
        precision: str = ...,
        confidence: bool = ...,
        keep_arcs: bool = ...,
    ) -> TokenList: ...

    @overload
    def parse(
        self,
        sentences: Iterable[TokenList | Sequence[str]],
        *,
        tags: str = ...,
        beam: int = ...,
        precision: str = ...,
        confidence: bool = ...,
        keep_arcs: bool = ...,
    ) -> list[TokenList]: ...

    def parse(
        self,
        sentences: Iterable[Any],
        *,
        tags: str = "auto",
        beam: int = 1,
        precision: str = "auto",
        confidence: bool = False,
        keep_arcs: bool = False,
    ) -> TokenList | list[TokenList]:
        """Parse one sentence, or many, which is far faster than one call for each.

        A sentence is a list of words or a `conllu.TokenList`. The results are new token lists
        with `head`, `deprel` and any predicted `upos`. The options are those of `bparse parse`.
        """
        if isinstance(sentences, str | bytes | os.PathLike) or not isinstance(sentences, Iterable):
            raise DataError(f"expected words, as in ['Dogs', 'bark'], not {quote(sentences)}")
        items = sentences if isinstance(sentences, TokenList) else list(sentences)
        single = isinstance(items, TokenList) or any(
            isinstance(item, str | Mapping) for item in items
        )
        results = [_token_list(item) for item in ([items] if single else items)]
        pipeline = Pipeline(self._model, Options(tags, beam, precision, confidence, keep_arcs))
        unparsed = (_sentence(tokens, number) for number, tokens in enumerate(results, 1))
        for sentence, tokens in zip(pipeline.annotated(unparsed), results, strict=True):
            _copy_results(sentence, tokens)
        return results[0] if single else results


def load(path: PathLike) -> Parser:
    """Open a model file, or a packaged model such as `en`. Nothing in it is run as code."""
    return Parser(Model.load(path))


def train(
    train: Source,
    dev: Source | None = None,
    *,
    arch: str | None = None,
    model: PathLike | None = None,
    config: PathLike | Sequence[PathLike] | Mapping[str, object] | None = None,
    vectors: PathLike | None = None,
    init: PathLike | Parser | None = None,
    log: PathLike | None = None,
    resume: bool = False,
    force: bool = False,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    **settings: object,
) -> Parser:
    """Train a parser as `bparse train` does, and return that of the best epoch.

    `train` and `dev` are each a path, several paths, or `conllu.TokenList`s. `config` is one or
    more YAML files, or a mapping. Any other keyword is a configuration key, such as `epochs=10`.
    Without `model`, no model or checkpoint is written.
    """
    from bilstm_parser.training.monitor import Monitor  # late: parsing needs none of this
    from bilstm_parser.training.setup import set_up_and_train

    if isinstance(config, Mapping):
        settings, config = {**config, **settings}, None
    trained = set_up_and_train(
        train,
        dev,
        arch=arch,
        config_files=[] if config is None else listed(config),
        settings=settings,
        vectors=vectors,
        init=init._model if isinstance(init, Parser) else init,
        model=model,
        resume=resume,
        force=force,
        reader=Reader(encoding, skip_invalid),
        monitor=Monitor(log),
    )
    return Parser(trained)


def evaluate(
    gold: Source,
    predicted: Source | Parser,
    *,
    punctuation: bool = True,
    tags: str = "predicted",
    beam: int = 1,
    precision: str = "auto",
    encoding: str = "utf-8",
) -> Scores:
    """Score predicted sentences, or a parser's output, as `bparse eval` does.

    `tags`, `beam` and `precision` apply only when `predicted` is a parser.
    """
    reader = Reader(encoding)
    if not isinstance(predicted, Parser):
        return score(align(read_source(gold, reader), read_source(predicted, reader)), punctuation)
    pipeline = Pipeline(predicted._model, Options(tags, beam, precision))
    return score(pipeline.predictions(read_source(gold, reader)), punctuation)


def _copy_results(sentence: Sentence, tokens: TokenList) -> None:
    for token, word in zip(_words(tokens), sentence.words, strict=True):
        token.update(head=int(word[HEAD]), deprel=word[DEPREL])
        if word[UPOS] != BLANK:
            token["upos"] = word[UPOS]
        if word[MISC] != BLANK:
            misc = token["misc"]
            misc = parse_dict_value(misc) if isinstance(misc, str) else misc
            token["misc"] = {
                **(misc if isinstance(misc, Mapping) else {}),
                **misc_values(word[MISC]),
            }
    if (mean := sentence.comment(SENTENCE_KEY)) is not None:
        tokens.metadata[SENTENCE_KEY] = mean


def _token_list(sentence: object) -> TokenList:
    if isinstance(sentence, str | Mapping) or not isinstance(sentence, Iterable):
        raise DataError(f"expected a list of words or a conllu.TokenList, not {quote(sentence)}")
    blank = dict.fromkeys(column.lower() for column in COLUMNS)
    tokens = [
        Token(
            blank
            | {"id": number}
            | (copy.deepcopy(dict(word)) if isinstance(word, Mapping) else {"form": word})
        )
        for number, word in enumerate(sentence, 1)
    ]
    return TokenList(tokens, Metadata(getattr(sentence, "metadata", {})))


def _words(tokens: TokenList) -> list[Token]:
    """Without multiword tokens and empty nodes, whose ids are tuples."""
    return [token for token in tokens if not isinstance(token.get("id"), tuple)]


def _sentence(tokens: TokenList, number: int) -> Sentence:
    words, name = _words(tokens), f"<sentence {number}>"
    if len(words) > limits.SENTENCE_WORDS:
        raise DataError(f"{name}: {TOO_MANY_WORDS}")
    if [word["id"] for word in words] != list(range(1, len(words) + 1)):
        raise DataError(f"{name}: the words must have the ids 1, 2, 3, ...; renumber them")
    forms = [word["form"] for word in words]
    for form in forms:
        if not isinstance(form, str) or not form.strip(" ") or not set("\t\r\n").isdisjoint(form):
            raise DataError(
                f"{name}: a word must be text without tabs or line breaks, not {quote(form)}"
            )
    sentence = Sentence.from_forms(forms, name, 1)
    for column, key in ((UPOS, "upos"), (HEAD, "head"), (DEPREL, "deprel")):
        sentence.set_column(
            column, (BLANK if w.get(key) in (None, "") else str(w[key]) for w in words)
        )
    return sentence
