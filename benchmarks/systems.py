"""The parsers that are compared, and the commands that train and run them."""

from dataclasses import dataclass
from pathlib import Path

from measure import BPARSE

PEERS = "udpipe", "spacy"


@dataclass(frozen=True)
class System:
    """A row of the table: a model, and one way to run it."""

    model: str  # a peer, or ARCH, or ARCH+surface
    tags: str = "gold"  # of the input; one of inputs.KINDS
    precision: str | None = "int8"  # None where there is no choice
    headline: bool = False  # the others run in fewer rounds
    options: tuple[str, ...] = ()

    @property
    def is_peer(self) -> bool:
        return self.model in PEERS


SYSTEMS = {
    "biaffine": System("biaffine", "none", headline=True),
    "udpipe": System("udpipe", precision=None, headline=True),
    "biaffine-confidence": System("biaffine", "none", headline=True, options=("--confidence",)),
    "biaffine-tokens": System("biaffine", "tokens", headline=True, options=("--input", "tokens")),
    "biaffine-all": System("biaffine", "none", headline=True, options=("--predict", "all")),
    "gbmin": System("gbmin", headline=True),
    "tbmin": System("tbmin", headline=True),
    "spacy": System("spacy", "none", precision=None),
    "gbsibl": System("gbsibl"),
    "biaffine-float32": System("biaffine", "none", "float32"),
    "gbmin-float32": System("gbmin", precision="float32"),
    "gbmin-untagged": System("gbmin", "none"),
    "tbext": System("tbext"),
    "arc-hybrid": System("arc-hybrid"),
    "stack-lstm": System("stack-lstm", precision=None),
    "chen-manning": System("chen-manning", precision=None),
}
ON_REQUEST = {name: System(name) for name in ("gbmin+surface", "gbsibl+surface")}


@dataclass(frozen=True)
class Commands:
    peers: Path | None  # their virtual environment
    work: Path
    trained: Path | None  # a folder of fully trained models

    def is_trained(self, model: str) -> bool:
        return bool(self.trained and (self.trained / f"{model}.model").exists())

    def path(self, model: str) -> Path:
        folder = self.trained if self.trained and self.is_trained(model) else self.work
        return folder / f"{model}.model"

    def peer(self, name: str) -> list[object]:
        assert self.peers
        return [self.peers / "bin" / "python", Path(__file__).parent / "peers" / f"run_{name}.py"]

    def parse(self, system: System, source: Path) -> list[object]:
        files = self.path(system.model), source
        if system.is_peer:
            return [*self.peer(system.model), "parse", *files]
        options = "--precision", system.precision or "auto", *system.options
        return [*BPARSE, "parse", *files, *options, "--quiet"]

    def train(self, model: str, source: Path, dev: Path, target: Path) -> list[object]:
        """One pass over the data."""
        if model in PEERS:
            return [*self.peer(model), "train", source, target]
        arch, _, surface = model.partition("+")
        setup = ["--arch", arch, *["--config", "surface-features"] * bool(surface)]
        files = "--train", source, "--dev", dev, "--model", target
        return [*BPARSE, "train", *setup, *files, "--epochs", 1, "--force", "--quiet"]
