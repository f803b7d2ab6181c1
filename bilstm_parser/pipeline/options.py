"""How a model is run: the options that the command line and the API share."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from bilstm_parser.config import PARTIAL_TREE_PARSERS, Config
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.runtime.network import check_beam
from bilstm_parser.stored.model import Model

TAG_MODES = ("auto", "given", "predicted")
FURTHER_COLUMNS = ("lemma", "xpos", "feats")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    tags: str = "auto"
    beam: int = 1
    precision: str = "auto"
    confidence: bool = False
    keep_arcs: bool = False
    keep_deps: bool = False
    clear_deps: bool = False  # even where no tree is replaced
    only_tags: bool = False  # for `bparse tag`: the tree stays as it is
    predict: tuple[str, ...] = ()  # the further columns to write, of `Model.columns`
    ud_rules: bool = True  # those that the model took on, if any
    enhanced: bool = False
    fill: bool = False  # with `keep_arcs`: of the further columns too, only _ is replaced

    def check(self, model: Model) -> None:
        config = model.config
        if self.tags not in TAG_MODES:
            raise ConfigError(f"tags is {quote(self.tags)}; choose from {', '.join(TAG_MODES)}")
        check_beam(config, self.beam)
        for part in model.network.inputs:
            part.check()
        if self.keep_deps and self.clear_deps:
            raise ConfigError("give either --keep-deps or --clear-deps")
        if self.keep_deps and self.enhanced:
            raise ConfigError("give either --keep-deps or --enhanced, which replaces DEPS")
        if self.fill and self.tags == "predicted":
            raise ConfigError("give either --fill or --tags predicted, which replaces UPOS")
        if self.confidence:
            check_confidence(config)
        if self.keep_arcs and not config.takes_partial_trees:
            raise ConfigError(f"this {config.arch} model cannot keep arcs; {PARTIAL_TREE_PARSERS}")


def chosen_columns(
    model: Model, named: str | Iterable[str] | None, by_default: bool = False
) -> tuple[str, ...]:
    """From `--predict`: all, or names with commas between them. None means that it is not given."""
    if named is None:
        return model.columns if by_default else ()
    listed = named.lower().replace(",", " ").split() if isinstance(named, str) else named
    names = list(listed) if isinstance(listed, Iterable) else [listed]
    for name in names:
        if name not in ("all", *FURTHER_COLUMNS):
            raise ConfigError(
                f"cannot predict {quote(name)}; choose all, or from {', '.join(FURTHER_COLUMNS)}"
            )
    missing = [name for name in FURTHER_COLUMNS if name in names and name not in model.columns]
    if "all" in names and not model.columns:
        missing = list(FURTHER_COLUMNS)
    if missing:
        log.warning(f"this model has not learned {', '.join(missing)}, so that stays as it is")
    return tuple(name for name in model.columns if name in names or "all" in names)


def check_confidence(config: Config) -> None:
    if not config.gives_confidence:
        raise ConfigError(
            f"{config.arch} cannot give a confidence, as it has no probabilities of arcs; "
            "use a biaffine model"
        )
