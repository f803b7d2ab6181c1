"""The Python API. It prints nothing: messages go to the `bilstm_parser` logger."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, TypedDict, Unpack, overload

from conllu import TokenList

from bilstm_parser.config.rules import checked, whole
from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.integrations.spacy import load_spacy
from bilstm_parser.io.files import PathLike, check_readable
from bilstm_parser.notebook import ParsedSentence, ParsedSentences
from bilstm_parser.pipeline.evaluation import evaluate_model
from bilstm_parser.pipeline.lexicon import with_lexicon
from bilstm_parser.pipeline.options import Options, chosen_columns
from bilstm_parser.pipeline.parsing import text_documents
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.python_sentences import PythonSentence
from bilstm_parser.python_texts import Texts
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scores import Scores, evaluate_output
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.inflections import read_inflections
from bilstm_parser.treebank.gold import Source, listed
from bilstm_parser.writers.base import Headings
from bilstm_parser.writers.token_lists import token_lists
from bilstm_parser.writers.word_table import word_lists

__all__ = ["Parser", "Scores", "evaluate", "load", "load_spacy", "search", "train"]


class _ParseOptions(TypedDict, total=False):
    tags: str
    beam: int
    precision: str
    confidence: bool
    keep_arcs: bool
    keep_deps: bool
    fill: bool
    predict: str | Iterable[str] | None
    ud_rules: bool
    enhanced: bool
    lexicon: PathLike | None


class _TextOptions(TypedDict, total=False):
    input: str
    ranges: bool
    beam: int
    precision: str
    confidence: bool
    ud_rules: bool
    enhanced: bool
    lexicon: PathLike | None


class Parser:
    """A trained parser, from `load` or `train`. Several threads may use one at the same time."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._allows_spaces = model.vocabulary.words_hold_spaces
        self._with_lexicon: tuple[object, Model] = None, model  # the latest, by its file's state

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
        self, sentences: TokenList | Sequence[str], **options: Unpack[_ParseOptions]
    ) -> TokenList: ...

    @overload
    def parse(
        self, sentences: Iterable[TokenList | Sequence[str]], **options: Unpack[_ParseOptions]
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
        keep_deps: bool = False,
        fill: bool = False,
        predict: str | Iterable[str] | None = None,
        ud_rules: bool = True,
        enhanced: bool = False,
        lexicon: PathLike | None = None,
    ) -> TokenList | list[TokenList]:
        """Parse one sentence, or many, which is far faster than one call for each.

        A sentence is a list of words or a `conllu.TokenList`. The results are new token lists
        with `head`, `deprel` and any predicted `upos`. The options are those of `bparse parse`.
        """
        if isinstance(sentences, str | bytes | os.PathLike | Mapping) or not isinstance(
            sentences, Iterable
        ):
            raise DataError(f"expected words, as in ['Dogs', 'bark'], not {quote(sentences)}")
        items = sentences if isinstance(sentences, TokenList) else list(sentences)
        single = isinstance(items, TokenList) or any(
            isinstance(item, str | Mapping) for item in items
        )
        given = [
            PythonSentence(item, number, self._allows_spaces)
            for number, item in enumerate([items] if single else items, 1)
        ]
        has_strings = any(sentence.is_strings for sentence in given)
        model = self._model_with(lexicon)
        columns = chosen_columns(model, predict, by_default=has_strings or fill)
        options = Options(
            tags,
            _whole(beam),
            precision,
            confidence,
            keep_arcs or fill,
            keep_deps,
            ud_rules=ud_rules,
            predict=columns,
            enhanced=enhanced,
            fill=fill,
        )
        pipeline = Pipeline(model, options)
        parsed = pipeline.annotated(sentence.to_parse(enhanced or fill) for sentence in given)
        for sentence, result in zip(given, parsed, strict=True):
            # Tokens may bring a lemma of their own, which stays unless it is asked for.
            sentence.take_results(result, columns if predict or fill or sentence.is_strings else ())
        results = ParsedSentences.of(sentence.tokens for sentence in given)
        return results[0] if single else results

    def process(self, text: str, **options: Unpack[_TextOptions]) -> list[TokenList]:
        """The sentences of a raw text, with every column that the model learned.

        The options are `input` (`text`, `paragraphs` or `sentences`), `ranges`, `beam`,
        `precision`, `confidence`, `ud_rules`, `enhanced` and `lexicon`, as in `bparse parse`.
        """
        if not isinstance(text, str):
            raise DataError(
                f"expected a text as a str, not {quote(text)}; "
                "give many texts to Parser.pipe or Parser.table"
            )
        pipeline, given = self._for_text(**options)
        sentences, headings = ParsedSentences(), Headings()
        for document in text_documents(pipeline, text, given):
            sentences += token_lists(document, headings, ParsedSentence)
        return sentences

    def pipe(
        self, texts: Iterable[str | None], **options: Unpack[_TextOptions]
    ) -> Iterator[list[TokenList]]:
        """Lazily yield the sentences of each text, far faster than a call of `process` for each.

        None and NaN are empty texts. The options are those of `process`.
        """
        return Texts(texts, *self._for_text(**options)).sentences()

    def table(
        self, texts: Iterable[str | None], **options: Unpack[_TextOptions]
    ) -> dict[str, list[Any]]:
        """The columns of `bparse parse --tsv`, for `pandas.DataFrame` or `polars.DataFrame`.

        `doc` numbers the texts from 1. It takes what `pipe` takes.
        """
        options["ranges"] = False  # the table has them in columns of their own
        return word_lists(Texts(texts, *self._for_text(**options)).documents())

    def _for_text(
        self,
        input: str = "text",
        ranges: bool = False,
        beam: int = 1,
        precision: str = "auto",
        confidence: bool = False,
        ud_rules: bool = True,
        enhanced: bool = False,
        lexicon: PathLike | None = None,
    ) -> tuple[Pipeline, InputOptions]:
        model = self._model_with(lexicon)
        options = Options(
            "auto",
            _whole(beam),
            precision,
            confidence,
            ud_rules=ud_rules,
            predict=model.columns,
            enhanced=enhanced,
        )
        return Pipeline(model, options), InputOptions(input, ranges=ranges)

    def _model_with(self, lexicon: PathLike | None) -> Model:
        if lexicon is None:
            return self._model
        if not isinstance(lexicon, str | os.PathLike):
            raise ConfigError(f"lexicon must be the path of a table, not {quote(lexicon)}")
        check_readable(lexicon)
        status = os.stat(lexicon)
        state = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
        latest, model = self._with_lexicon
        if state != latest:
            model = with_lexicon(self._model, read_inflections(lexicon))
            self._with_lexicon = state, model
        return model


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
    silver: PathLike | Sequence[PathLike] = (),
    related: PathLike | Sequence[PathLike] = (),
    text: PathLike | Sequence[PathLike] = (),
    lexicon: PathLike | Sequence[PathLike] = (),
    card: PathLike | None = None,
    log: PathLike | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int = 1,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    **settings: object,
) -> Parser:
    """Train a parser as `bparse train` does, and return that of the best epoch.

    `train` and `dev` are each a file, a treebank's folder, several of those, or
    `conllu.TokenList`s. `config` is one or more YAML files, or a mapping. Any other keyword is a
    configuration key, such as `epochs=10`. Without `model`, no model or checkpoint is written.
    With several `jobs`, the network learns in so many processes, and a seed no longer fixes it.
    """
    from bilstm_parser.training.data import Further  # late: parsing needs none of this
    from bilstm_parser.training.monitor import Monitor
    from bilstm_parser.training.setup import set_up_and_train

    if isinstance(config, Mapping):
        settings, config = {**config, **settings}, None
    trained = set_up_and_train(
        train,
        dev,
        arch=arch,
        config_files=[] if config is None else listed(config),
        settings={key: _whole(value) for key, value in settings.items()},
        vectors=vectors,
        init=init._model if isinstance(init, Parser) else init,
        model=model,
        resume=resume,
        force=force,
        reader=Reader(encoding, skip_invalid),
        monitor=Monitor(log),
        further=Further(*map(listed, (silver, related, text, lexicon))),
        card=card,
        jobs=checked("jobs", jobs, whole(1, 1024)),
    )
    return Parser(trained)


def evaluate(
    gold: Source,
    predicted: Source | Parser,
    *,
    punctuation: bool = True,
    input: str = "conllu",
    tags: str = "predicted",
    beam: int = 1,
    precision: str = "auto",
    ud_rules: bool = True,
    encoding: str = "utf-8",
) -> Scores:
    """Score predicted sentences, or a parser's output, as `bparse eval` does.

    `input`, `tags`, `beam`, `precision` and `ud_rules` apply only when `predicted` is a parser.
    With `input="text"`, it starts from the raw text of `gold`.
    """
    reader = Reader(encoding)
    if not isinstance(predicted, Parser):
        return evaluate_output(gold, predicted, reader, punctuation).scores
    options = Options(tags, _whole(beam), precision, ud_rules=ud_rules)
    return evaluate_model(predicted._model, options, gold, reader, punctuation, input).scores


def search(
    query: str,
    source: Source,
    *,
    enhanced: bool = False,
    jobs: int = 1,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
) -> dict[str, list[Any]]:
    """The columns of `bparse search --tsv`, for `pandas.DataFrame` or `polars.DataFrame`.

    `source` is a CoNLL-U file, a folder, several of those, or `conllu.TokenList`s.
    """
    from bilstm_parser.searching.lists import match_lists  # late: parsing needs none of this

    given = InputOptions("conllu", encoding, skip_invalid)
    return match_lists(query, listed(source), given, enhanced, _whole(jobs))


def _whole(value: Any) -> Any:
    """A NumPy integer as Python's. What is no integer is left for its own check to refuse."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
