"""A grid file: which parsers to train, on which treebanks and with which seeds."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bilstm_parser import limits
from bilstm_parser.config import Config, architectures, resolve
from bilstm_parser.config.presets import (
    FOR,
    Settings,
    packaged,
    read_mapping,
    read_settings,
    require_intended,
)
from bilstm_parser.config.rules import ValueRule, checked, flag, names, one_of, some_of, whole
from bilstm_parser.errors import ConfigError, FileError, quote, suggest
from bilstm_parser.experiments import jobs
from bilstm_parser.runtime.network import check_beam
from bilstm_parser.scoring.scorer import METRICS

FIGURES = ("features", "ablation", "length", "errors")
_NAME = re.compile(r"\w[-+.~±\w]{0,79}")  # safe in a path, and free of wildcards
_KEYS = "title", "treebanks", "architectures", "overrides", "seeds", "words", "longest", "report"
_COUNT = whole(1, 10**12)


@dataclass(frozen=True)
class Variant:
    """A row of the grid: an architecture with its own settings."""

    name: str
    settings: Settings
    vectors: bool
    beam: int

    def config(self, seed: int) -> Config:
        """Without a tokenizer, unless the row asks for one: the runs are scored on gold tokens."""
        return resolve(overrides={"tokenizer": False} | self.settings | {"seed": seed})


@dataclass(frozen=True)
class Grid:
    name: str
    title: str
    treebanks: Sequence[str]
    variants: Sequence[Variant]
    seeds: Sequence[int]
    words: int | None  # of the training set
    longest: int | None  # longer sentences are left out
    report: dict[str, Any]
    # What narrowing leaves alone: all rows, and a key that changes when an edit changes the runs.
    rows: Sequence[Variant] = ()
    source: str = ""
    overrides: Settings = field(default_factory=dict)  # those of the command line

    def narrowed(
        self,
        treebanks: Sequence[str] = (),
        only: Sequence[str] = (),
        seeds: int | None = None,
        words: int | None = None,
        overrides: Settings | None = None,
    ) -> "Grid":
        known = [variant.name for variant in self.variants]
        for pattern in only:
            if not any(fnmatchcase(name, pattern) for name in known):
                hint = suggest(pattern, known)
                raise ConfigError(f"--only {quote(pattern)} names no row; {hint}")
        if seeds and seeds > len(self.seeds):
            raise ConfigError(f"--seeds is {seeds}, but the grid lists {len(self.seeds)}; add more")
        given, chosen = _expanded(overrides or {}, Path()), []
        for variant in self.variants:
            if any(fnmatchcase(variant.name, pattern) for pattern in only or "*"):
                with _within(f"--set for the row {variant.name}"):
                    own = variant.settings | {"vectors": variant.vectors, "beam": variant.beam}
                    chosen.append(_variant(variant.name, own | given))
        return replace(
            self,
            treebanks=[*dict.fromkeys(_name(t.rstrip("/")) for t in treebanks)] or self.treebanks,
            variants=chosen,
            seeds=self.seeds[:seeds],
            words=words or self.words,
            overrides={key: value for key, value in given.items() if key != FOR},
        )


def read_grid(path: str) -> Grid:
    """`path` may also name a packaged grid."""
    grids = {file.stem: os.fspath(file) for file in (packaged() / "grids").glob("*.yaml")}
    if path != "-" and not os.path.exists(path):
        if path not in grids:
            raise ConfigError(f"{path} is no file and no packaged grid; {suggest(path, grids)}")
        path = grids[path]
    source = read_mapping(path)
    with _within(path):
        _require_known(source, _KEYS)
        folder = Path(path).parent
        with _within("overrides"):
            shared = _expanded(_mapping(source.get("overrides")), folder)
        variants = []
        for name, own in _rows(source.get("architectures")).items():
            with _within(name):
                variants.append(_variant(name, shared | _expanded(own, folder)))
        grid = Grid(
            name=re.sub(r"[^-\w]", "_", "grid" if path == "-" else Path(path).stem),
            title=str(source.get("title") or Path(path).stem),
            treebanks=_distinct(source, "treebanks", _name),
            variants=variants,
            seeds=_distinct({"seeds": [1]} | source, "seeds", whole(0, 2**32 - 1)),
            words=_value(source, "words", _COUNT, None),
            longest=_value(source, "longest", _COUNT, None),
            report=_report(source.get("report"), variants),
        )
    runs = jobs.key([*map(vars, variants)], grid.treebanks, grid.seeds, grid.words, grid.longest)
    return replace(grid, rows=variants, source=runs)


def _rows(listed: object) -> dict[str, Settings]:
    """From a list of architectures, or from names with the settings of each."""
    if isinstance(listed, list) and not any(isinstance(item, dict) for item in listed):
        return {name: {} for name in _distinct({"architectures": listed}, "architectures", _name)}
    if not listed or not isinstance(listed, dict):
        raise ConfigError(
            "list the architectures, as in [tbmin, gbmin], or give each its settings, as in "
            "{tbmin: {}, gbmin: {epochs: 5}}"
        )
    rows = {}
    for name, settings in listed.items():
        with _within(_name(name)):
            rows[_name(name)] = _mapping(settings)
    return rows


def _variant(name: str, settings: Settings) -> Variant:
    if "arch" not in settings and name not in architectures():
        raise ConfigError(
            f"this is no architecture; {suggest(name, architectures())} "
            "(a row with a name of its own needs the setting 'arch')"
        )
    if name in architectures() and settings.get("arch", name) != name:
        raise ConfigError(f"its arch is {quote(settings['arch'])}; give the row another name")
    own = {key: value for key, value in settings.items() if key not in ("vectors", "beam", FOR)}
    variant = Variant(
        name,
        {"arch": name} | own,
        _value(settings, "vectors", flag, False),
        _value(settings, "beam", whole(1, limits.BEAM), 1),
    )
    if FOR in settings:
        require_intended("its config", settings[FOR], str(variant.settings["arch"]))
    check_beam(variant.config(1), variant.beam)
    return variant


def _expanded(settings: Mapping[str, object], folder: Path) -> Settings:
    """With what the overlay or file under `config` sets. A file is found beside the grid."""
    own = dict(settings)
    if "config" in own:
        name = str(own.pop("config"))
        own = read_settings(folder / name if (folder / name).is_file() else name) | own
    if "seed" in own:
        raise ConfigError("a grid's seeds are those under 'seeds'; drop the setting 'seed'")
    return own


def _report(wishes: object, variants: Sequence[Variant]) -> dict[str, Any]:
    with _within("report"):
        wishes = _mapping(wishes)
        _require_known(wishes, ("data", "metrics", "punctuation", "compare", "figures", "impact"))
        rows = [variant.name for variant in variants]
        impact = names(rows.__contains__, "rows of the grid", fewest=0)
        metrics, figures = some_of(METRICS, fewest=1), some_of(FIGURES, fewest=0)
        return {
            "data": _value(wishes, "data", one_of("dev", "test"), "test"),
            "metrics": list(_value(wishes, "metrics", metrics, ["las_full"])),
            "punctuation": _value(wishes, "punctuation", flag, True),
            "compare": _pairs(wishes.get("compare"), variants),
            "figures": list(_value(wishes, "figures", figures, ["length"])),
            "impact": list(_value(wishes, "impact", impact, [])),
        }


def _pairs(listed: object, variants: Sequence[Variant]) -> list[list[str]]:
    """By default, as in the paper: the two rows of each family, or the only two there are."""
    known = [variant.name for variant in variants]
    if listed is None:
        families: dict[str, list[str]] = {}
        for variant in variants:
            families.setdefault(variant.config(1).parser, []).append(variant.name)
        return [known] if len(known) == 2 else [f for f in families.values() if len(f) == 2]
    pairs: list[Any] = listed if isinstance(listed, list) else [listed]
    for pair in pairs:
        if not isinstance(pair, list) or len(pair) != 2 or pair[0] == pair[1]:
            raise ConfigError("compare lists pairs of rows, as in 'compare: [[tbmin, tbext]]'")
        for name in map(str, pair):
            if name not in known:
                raise ConfigError(f"compare names no row: {quote(name)}; {suggest(name, known)}")
    return [list(map(str, pair)) for pair in pairs]


def _name(value: object) -> str:
    if isinstance(value, bool):  # as Norwegian's code, no, is in YAML
        raise ConfigError(f"YAML read a name as {str(value).lower()}; put it in quotes")
    if not isinstance(value, str | int) or not _NAME.fullmatch(str(value)):
        raise ConfigError(
            f"{quote(value)} cannot be a name; use up to 80 letters, digits and _ - + . ~ ±"
        )
    return str(value)


def _mapping(value: object) -> Settings:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise ConfigError(f"expected 'key: value' pairs, found {quote(value)}")
    return {str(key): item for key, item in value.items()}


def _distinct(source: Mapping[str, object], key: str, rule: ValueRule) -> list[Any]:
    items = source.get(key)
    if not items or not isinstance(items, list):
        example = {"seeds": "1, 2, 3", "treebanks": "en_ewt, ko_gsd"}.get(key, "tbmin, gbmin")
        raise ConfigError(f"list the {key}, as in '{key}: [{example}]'")
    values = [checked(f"one of the {key}", item, rule) for item in items]
    if len(set(values)) < len(values):
        raise ConfigError(f"{key} lists something twice; keep one")
    return values


def _value(source: Mapping[str, object], key: str, rule: ValueRule, default: object) -> Any:
    return checked(key, source[key], rule) if key in source else default


def _require_known(source: Mapping[str, object], keys: Sequence[str]) -> None:
    for key in source:
        if key not in keys:
            raise ConfigError(f"unknown key {quote(key)}; {suggest(key, keys)}")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except (ConfigError, FileError) as error:
        raise ConfigError(f"{place}: {error}") from None
