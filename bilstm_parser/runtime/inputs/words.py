"""A word's own embedding, and those of the character n-grams that spell it."""

from bilstm_parser.arrays import Ints
from bilstm_parser.config import BiaffineConfig, Config
from bilstm_parser.runtime.inputs.input import Kind, TableInput
from bilstm_parser.runtime.weights import Specs, table
from bilstm_parser.vocabulary.punctuation import plain_form, plain_word
from bilstm_parser.vocabulary.spelling import gram_hashes
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN, Vocabulary


class _FormInput(TableInput):
    def _word_id(self, form: str) -> int:
        return int(self.vocabulary.word_ids([form], self.config)[0])

    def _familiar(self, form: str) -> str:
        """A form that the model lacks is read plainly: `ﬂew` as `flew`, and `«` as a known `"`."""
        if form.isascii() and form.isalpha():
            return form
        word = plain_word(form)
        plain = plain_form(word)
        if plain == form or self._word_id(form) != UNKNOWN:
            return form
        return plain if self._word_id(plain) != UNKNOWN else word


class Words(_FormInput):
    name = "words"

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.width = config.word_dim
        self.dropout, self.singleton_dropout = config.word_dropout, config.singleton_dropout

    def look_up(self, values: list[str]) -> Ints:
        return self.vocabulary.word_ids(map(self._familiar, values), self.config)

    def specs(self) -> Specs:
        return {self.name: table(RESERVED + len(self.vocabulary.words), self.width)}


class Grams(_FormInput):
    name = "grams"
    kind = Kind.ADDED_ROWS
    config: BiaffineConfig

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.dropout = config.word_dropout

    @classmethod
    def applies(cls, config: Config, vocabulary: Vocabulary) -> bool:
        return config.reads_spelling

    def look_up(self, values: list[str]) -> Ints:
        return self.vocabulary.gram_ids(gram_hashes(list(map(self._familiar, values)), self.config))

    def specs(self) -> Specs:
        return {self.name: table(RESERVED + len(self.vocabulary.grams), self.config.word_dim)}
