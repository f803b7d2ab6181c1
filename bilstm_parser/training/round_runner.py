"""Going through the updates of one round after another, and averaging the weights."""

from typing import NamedTuple

from bilstm_parser.errors import TrainingError
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.stored.model import Model
from bilstm_parser.training.averaging import Average
from bilstm_parser.training.checkpoint import Checkpoint
from bilstm_parser.training.monitor import Monitor, Record
from bilstm_parser.training.rounds import next_epoch, next_round
from bilstm_parser.training.team import Team
from bilstm_parser.training.updates import Updater


class Learned(NamedTuple):
    place: Record
    raw: Weights
    loss: float  # summed
    words: int
    seconds: float


class RoundRunner:
    """A round begins as the last one ends, so a `Team` learns on while that one is scored."""

    def __init__(
        self, updater: Updater | Team, model: Model, saved: Checkpoint | None, monitor: Monitor
    ) -> None:
        self._updater, self._config, self._monitor = updater, model.config, monitor
        self.sentences = updater.sentences
        weights, snapshots = (saved.averaged, saved.snapshots) if saved else (model.weights, 0)
        self.average = Average(weights, model.config.average_epochs, snapshots)
        trained = model.network.specs()
        self._untrained = {name: own for name, own in model.weights.items() if name not in trained}
        self._finished = list(saved.history) if saved else []
        self._begin_round()

    def finish_round(self) -> Learned:
        this, lengths = self._round, self.sentences.lengths
        earlier_words = sum(int(lengths[minibatch].sum()) for minibatch in this.earlier)
        loss, words, all_words = 0.0, 0, int(lengths[self.sentences.of(this.epoch)].sum())
        try:
            for update in self._updates:
                if update.weights is not None:
                    raw = self._untrained | dict(update.weights)
                    self.average.add(raw, len(self._snapshots))
                loss, words = loss + update.loss, words + update.words
                self._monitor.progress(this.epoch, earlier_words + words, all_words, loss / words)
        except FloatingPointError as error:
            kept = "the best model so far is kept" if self._finished else "there is no model yet"
            raise TrainingError(
                f"{error} in epoch {this.epoch}; {kept}. Train again with a lower learning_rate"
            ) from None
        self._finished.append(this.place)
        if next_epoch(self._finished) <= self._config.last_epoch:
            self._begin_round()
        return Learned(this.place, raw, loss, words, update.seconds)

    def _begin_round(self) -> None:
        sentences = self.sentences.of(next_epoch(self._finished))
        self._round = next_round(self._finished, sentences, self.sentences.lengths, self._config)
        self._snapshots = self.average.schedule(len(self._round.minibatches))
        self._updates = self._updater.learn(self._round, self._snapshots)
