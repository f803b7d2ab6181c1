"""The files that decide an encoder's features. None of them is code or a pickle."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from bilstm_parser.errors import ModelError

CONFIG = "config.json"
TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
SENTENCEPIECE = (
    "spiece.model",
    "spm.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "tokenizer.model",
)
VOCABULARIES = ("tokenizer.json", "vocab.json", "vocab.txt", *SENTENCEPIECE)
_BESIDE_VOCABULARIES = (
    "merges.txt",
    "bpe.codes",
    "dict.txt",
    "entity_vocab.json",
    "word_shape.json",
    "word_pronunciation.json",
)
SMALL_FILES = (CONFIG, *TOKENIZER_SETTINGS, *_BESIDE_VOCABULARIES, *VOCABULARIES)
WEIGHTS, WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"
_SHARD = re.compile(r"[\w.-]+\.safetensors")


class EncoderFiles:
    def __init__(self, folder: Path, revision: str = "") -> None:
        self.folder = folder
        self.revision = revision  # the commit on the hub; empty for a user's own folder
        self._digests: dict[str, str] = {}

    def has(self, name: str) -> bool:
        return (self.folder / name).is_file()

    def settings(self, name: str) -> dict[str, Any]:
        """The content of a JSON file. Empty if there is no such file."""
        try:
            return dict(json.loads((self.folder / name).read_bytes())) if self.has(name) else {}
        except (ValueError, TypeError) as error:
            raise ModelError(f"{self.folder / name} is damaged ({error}); copy it again") from None

    def weight_names(self) -> list[str]:
        """Those that transformers loads: the one file, or else the shards that the index lists."""
        if self.has(WEIGHTS) or not self.has(WEIGHTS_INDEX):
            return [WEIGHTS]
        listed = self.settings(WEIGHTS_INDEX).get("weight_map")
        shards = sorted(set(map(str, listed.values()))) if isinstance(listed, dict) else []
        if not shards or not all(map(_SHARD.fullmatch, shards)):
            raise ModelError(
                f"{self.folder / WEIGHTS_INDEX} must list only safetensors files; copy it again"
            )
        return shards

    def lacking(self) -> list[str]:
        """Of the configuration and the weights."""
        return [name for name in (CONFIG, *self.weight_names()) if not self.has(name)]

    def needs_bpe_codes(self) -> bool:
        """These tokenisers do, even beside a tokenizer.json."""
        settings = self.settings(CONFIG) | self.settings("tokenizer_config.json")
        return settings.get("tokenizer_class") in ("PhobertTokenizer", "BertweetTokenizer")

    @cached_property
    def digests(self) -> dict[str, str]:
        names = filter(self.has, [*SMALL_FILES, *self.weight_names()])
        return {name: self._digest(name) for name in sorted(names)}

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.digests).encode()).hexdigest()

    def weights_checksum(self, names: Iterable[str] | None = None) -> str:
        """Format 3 recorded only this, of every `model*.safetensors`."""
        digests = map(self._digest, sorted(names or self.weight_names()))
        return hashlib.sha256(b"".join(map(bytes.fromhex, digests))).hexdigest()

    def _digest(self, name: str) -> str:
        if name not in self._digests:
            with open(self.folder / name, "rb") as stream:
                self._digests[name] = hashlib.file_digest(stream, "sha256").hexdigest()
        return self._digests[name]
