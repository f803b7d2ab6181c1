"""Settings from YAML: a preset, then configuration files, then single overrides."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from bilstm_parser import limits
from bilstm_parser.config.rules import checked, some_of
from bilstm_parser.config.schema import Config, fixed_keys, validate
from bilstm_parser.errors import ConfigError, quote, suggest
from bilstm_parser.io.files import PathLike, input_name, open_input

DEFAULT_ARCH = "biaffine"
FOR = "for"  # the key under which an overlay lists its architectures, the default first

Settings = dict[str, object]


def architectures() -> list[str]:
    return _names(packaged())


def resolve(
    arch: str | None = None,
    files: Iterable[PathLike] = (),
    overrides: Mapping[str, object] | None = None,
    start: Config | None = None,
    resumed: Config | None = None,
) -> Config:
    """Later sources win. A file may also be a bare name from `configs/overlays/`.

    `start`, the settings of a model to fine-tune, takes the place of the preset. So does
    `resumed`, those of a checkpoint, so that a run outlives a change of the presets.
    """
    chosen: Settings = {}
    origins: dict[str, str] = {}
    overlays: dict[str, Sequence[str]] = {}  # the architectures that each is for
    for path in files:
        name, settings = input_name(path), read_settings(path, with_preset=not resumed)
        if FOR in settings:
            overlays[name] = _intended(name, settings.pop(FOR))
        chosen |= settings
        origins |= dict.fromkeys(settings, name)
    for key, value in (overrides or {}).items():
        chosen[key] = value
        origins.pop(key, None)
    for key in "transformer", "imitate":
        if isinstance(folder := chosen.get(key), str | os.PathLike) and os.path.isdir(folder):
            chosen[key] = os.path.abspath(folder)  # it must be found wherever the model is used
    stored = start or resumed
    named = chosen.pop("arch", arch or (stored.arch if stored else _default_arch(overlays)))
    arch = arch or str(named)
    if start and arch != start.arch:
        raise ConfigError(f"the model of --init is {start.arch}, not {quote(arch)}; drop --arch")
    preset = _preset(arch)
    if named != arch:
        where = origins.get("arch", "a setting")
        raise ConfigError(f"{where} is for {quote(named)}, but --arch is {arch}; drop one of them")
    for name, intended in overlays.items():
        require_intended(name, intended, arch)
    for key in chosen:
        if key not in preset and (having := [a for a in architectures() if key in _preset(a)]):
            where = f"{origins[key]}: " if key in origins else ""
            raise ConfigError(f"{where}'{key}' does not apply to {arch}; {_choose(having)}")
    if resumed and resumed.arch == arch:
        return _changed(resumed.to_dict(), chosen, origins)
    if start is None:
        return _changed(preset, chosen, origins)
    config = _changed(_for_fine_tuning(start, validate(preset)), chosen, origins)
    for key in fixed_keys(type(start)):
        if getattr(config, key) != getattr(start, key):
            raise ConfigError(
                f"{key} is {start.to_dict()[key]} in the model of --init, and cannot change; "
                "drop that setting, or train without --init"
            )
    return config


def _changed(base: Settings, chosen: Settings, origins: Mapping[str, str]) -> Config:
    """A setting without effect is refused only if the user turns it on or changes it."""
    config = validate(base | chosen, origins)
    overlays = _names(packaged() / "overlays")
    packaged_origins = [*overlays, *(input_name(overlay_file(name)) for name in overlays)]
    for key, need in config.idle_settings():
        is_own = key in chosen and origins.get(key) not in packaged_origins
        if is_own and getattr(config, key) and getattr(config, key) != base[key]:
            where = f"{origins[key]}: " if key in origins else ""
            raise ConfigError(f"{where}'{key}' does nothing without {need}; drop it, or set that")
    return config


def require_intended(overlay: str, listed: object, arch: str) -> None:
    """`listed` is what the overlay has under `for`."""
    if arch not in (intended := _intended(overlay, listed)):
        raise ConfigError(f"{overlay} is not for {arch}; {_choose(intended)}")


def _intended(overlay: str, listed: object) -> Sequence[str]:
    return checked(f"{overlay}: {FOR}", listed, some_of(architectures(), fewest=1))


def _default_arch(overlays: Mapping[str, Sequence[str]]) -> str:
    """The first architecture that all the overlays are for."""
    first, *others = [*overlays.values()] or [[DEFAULT_ARCH]]
    return next((arch for arch in first if all(arch in other for other in others)), first[0])


def _choose(archs: Sequence[str]) -> str:
    return f"drop it, or give --arch {' or '.join(archs)}"


def _preset(arch: str) -> Settings:
    if arch not in architectures():
        raise ConfigError(f"unknown architecture {quote(arch)}; {suggest(arch, architectures())}")
    return read_settings(packaged() / f"{arch}.yaml")


def _for_fine_tuning(start: Config, preset: Config) -> Settings:
    """So that fine-tuning forgets less. Doing it again does not lower the rate further."""
    settings = start.to_dict() | {"weight_decay": 0, "related_epochs": 0}
    if start.imitate:
        settings["imitate"] = ""  # or fine-tuning a student would need its transformer
    if start.optimizer == preset.optimizer:
        settings["learning_rate"] = min(start.learning_rate, preset.learning_rate / 4)
    return settings


def read_value(text: str) -> object:
    """The VALUE of `--set KEY=VALUE`."""
    return _load_yaml(text, "--set")


@cache
def packaged() -> Path:
    from importlib import resources

    return Path(str(resources.files("bilstm_parser.configs")))


def _names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def read_mapping(path: PathLike) -> Settings:
    name = input_name(path)
    with open_input(path) as stream:
        mapping = _load_yaml(stream.read(limits.CONFIG_BYTES + 1), name)
    if mapping is not None and not isinstance(mapping, dict):
        raise ConfigError(f"{name}: a configuration is a list of 'key: value' lines")
    return mapping or {}


def overlay_file(name: str) -> Path:
    return packaged() / "overlays" / f"{name}.yaml"


def read_settings(path: PathLike, with_preset: bool = True) -> Settings:
    """Of a file or a named overlay, with the preset that it extends, or only that one's `arch`."""
    overlays = packaged() / "overlays"
    if not os.path.isfile(path) and os.fspath(path) in _names(overlays):
        path = overlay_file(os.fspath(path))
    name, settings = input_name(path), read_mapping(path)
    if "extends" not in settings:
        return settings
    base = settings.pop("extends")
    bases = [*architectures(), *(f"shared/{stem}" for stem in _names(packaged() / "shared"))]
    if base not in bases:
        raise ConfigError(f"{name}: extends names no preset: {quote(base)}; {suggest(base, bases)}")
    preset = read_settings(packaged() / f"{base}.yaml")
    return {key: preset[key] for key in preset if with_preset or key == "arch"} | settings


def _load_yaml(document: str | bytes, name: str) -> object:
    from bilstm_parser.config.yaml_text import load_yaml  # late: parsing needs no YAML

    return load_yaml(document, name)
