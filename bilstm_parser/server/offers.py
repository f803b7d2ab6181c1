"""The models that a server offers, and the names that they answer to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.server.loaded_models import MODELS
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.catalogue import locate, packaged_cards, packaged_files

COMPONENTS = ("tokenizer", "tagger", "parser")
_DEFAULT_LANGUAGE = "en"
# UDPipe also takes the codes of ISO 639-2.
_LONGER_CODES = {
    "cs": "ces cze", "da": "dan", "de": "deu ger", "en": "eng", "es": "spa", "fi": "fin",
    "fr": "fra fre", "id": "ind", "it": "ita", "ja": "jpn", "ko": "kor", "nl": "nld dut",
    "pt": "por", "ro": "ron rum", "ru": "rus", "sv": "swe", "tr": "tur", "uk": "ukr", "vi": "vie",
    "zh": "zho chi",
}  # fmt: skip


@dataclass(frozen=True)
class Offer:
    name: str
    path: str
    card: Card
    components: tuple[str, ...] = COMPONENTS

    @property
    def languages(self) -> list[str]:
        code = self.card.language.lower()
        # A fine-tuned model keeps the code of its language, but not the name.
        name = self.card.name or packaged_cards().get(code, {}).get("name", "")
        names = [code, name.lower().replace(" ", "_")]
        return [*filter(None, names), *_LONGER_CODES.get(code, "").split()]

    @property
    def acknowledgements(self) -> list[str]:
        licence = [f"Licence of the model: {self.card.licence}"] if self.card.licence else []
        return [*self.card.data, *licence]


class Offers:
    """A request only chooses among these, so it never names a file."""

    def __init__(self, names: Sequence[str]) -> None:
        """Named models are loaded now, so that a faulty one stops the start."""
        self.all = list(map(_named, dict.fromkeys(map(locate, names)))) or _packaged()
        self._by_name: dict[str, Offer] = {}
        for offer in self.all:
            if self._by_name.setdefault(offer.name.lower(), offer) is not offer:
                raise ConfigError(f"two models would be called {quote(offer.name)}; rename a file")
        self._by_language = {name: own for own in reversed(self.all) for name in own.languages}
        self.default = self.all[0] if names else self._by_language[_DEFAULT_LANGUAGE]

    def find(self, name: str) -> Offer:
        """UDPipe's names begin with their language, as in english-ewt-ud-2.17-251125."""
        if not name:
            return self.default
        key = name.lower()
        offer = self._by_name.get(key) or self._by_language.get(key.partition("-")[0])
        if offer is None:
            names = ", ".join(own.name for own in self.all)
            raise ConfigError(f"the model {quote(name)} does not exist; choose from {names}")
        return offer


def _packaged() -> list[Offer]:
    cards = {code: Card.of(card, code) for code, card in packaged_cards().items()}
    return [Offer(card.name.lower(), packaged_files()[code], card) for code, card in cards.items()]


def _named(path: str) -> Offer:
    model = MODELS.get(path)
    is_packaged = path in packaged_files().values()
    name = model.card.name.lower() if is_packaged else Path(path).name.removesuffix(".model")
    has = {"tokenizer": model.tokenizer is not None, "tagger": model.can_tag, "parser": True}
    return Offer(name, path, model.card, tuple(part for part in COMPONENTS if has[part]))
