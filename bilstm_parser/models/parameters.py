"""Named weights as DyNet parameters, and the optimiser that moves them."""

import ctypes
import math
import multiprocessing
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.config import Config
from bilstm_parser.models.backend import Expression, columns, constant, dy, is_out_of_memory, values
from bilstm_parser.models.losses import finite_values
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.inputs.input import Kind
from bilstm_parser.runtime.weights import Specs, Weights

_EXPORT_ROWS = 256  # values leave DyNet as Python floats, which should stay in the cache
_UPDATES_PER_DECAY = 8  # it touches every row of every table, unlike an update
_FEWEST_DECAY_UPDATES = 40  # or a tiny treebank would lose weights faster than it learns them
_ADAGRAD_EPSILON = 1e-6
_RATE_AFTER_RELATED = 0.35  # of learning_rate
_ADAM_BETA1 = 0.9
_SHARED_ADAM_BETA1 = 0.7  # late gradients act as further momentum (Mitliagkas et al. 2016)


class Parameters:
    def __init__(self, specs: Specs, weights: Weights) -> None:
        self.specs = specs
        self.collection = dy.ParameterCollection()
        self._fixed = {name: array for name, array in weights.items() if name not in specs}
        self._parameters: dict[str, Expression] = {}
        self._looked_up: list[Expression] = []
        for name, spec in specs.items():
            if spec.sparse:
                parameter = self.collection.add_lookup_parameters(spec.shape, init=0)
                parameter.init_from_array(weights[name])
            else:
                parameter = self.collection.add_parameters(spec.shape[::-1], init=0)
                parameter.set_value(weights[name].T)
            self._parameters[name] = parameter

    def __getitem__(self, name: str) -> Expression:
        return self._parameters[name]

    def __contains__(self, name: str) -> bool:
        return name in self._parameters or name in self._fixed

    def new_graph(self) -> None:
        self._looked_up.clear()
        dy.renew_cg()

    def look_up(self, name: str, ids: Ints) -> Expression:
        """A column for each id."""
        if name in self._fixed:
            return constant(self._fixed[name][ids])
        rows = dy.lookup_batch(self[name], ids.tolist())
        self._looked_up.append(dy.reshape(rows, (self.specs[name].shape[1], len(ids))))
        return self._looked_up[-1]

    def embed(self, batch: Batch) -> Expression:
        """The twin of `runtime.network.embed`."""
        parts: list[Expression] = []
        for name, ids in batch.inputs.items():
            if batch.kinds[name] is Kind.VECTOR:
                parts.append(constant(ids))
            elif batch.kinds[name] is Kind.ADDED_ROWS:
                distinct, places = np.unique(ids.reshape(-1), return_inverse=True)
                rows, slots = self.look_up(name, distinct), places.reshape(ids.shape).T
                parts[-1] = dy.esum([parts[-1], *(columns(rows, slot) for slot in slots)])
            elif name in self:
                parts.append(self.look_up(name, ids))
        return dy.concatenate(parts)

    def dense(self, name: str, inputs: Expression) -> Expression:
        return dy.affine_transform([self[f"{name}.bias"], self[f"{name}.matrix"], inputs])

    def squared_norm(self) -> Expression:
        """Of all matrices, and of the embedding rows that this graph looked up."""
        matrices = [self[name] for name, spec in self.specs.items() if not spec.sparse]
        return dy.esum([dy.squared_norm(part) for part in matrices + self._looked_up])

    def scale(self, factor: float) -> None:
        for parameter in self._parameters.values():
            parameter.scale(factor)

    def give_all_rows_a_gradient(self) -> None:
        """A gradient of zero. DyNet keeps the rows that have one in a hash set, and sums their
        norms in its order. That order changes whenever the set grows, which it then never does.
        """
        self.new_graph()
        tables = {name: spec.shape[0] for name, spec in self.specs.items() if spec.sparse}
        sums = [dy.sum_elems(self.look_up(name, np.arange(rows))) for name, rows in tables.items()]
        if sums:
            (dy.esum(sums) * 0).backward()

    def set_updated(self, updated: bool) -> None:
        for parameter in self._parameters.values():
            parameter.set_updated(updated)

    def export(self, only_for: Batch | None = None) -> dict[str, Floats]:
        """Starts a new graph. Embedding rows that `only_for` does not use are left at zero."""
        weights, used = dict(self._fixed), only_for.inputs if only_for else {}
        for name, spec in self.specs.items():
            self.new_graph()
            if name in used:
                weights[name] = np.zeros(spec.shape, np.float32)
                weights[name][used[name]] = finite_values(self.look_up(name, used[name]))
                continue
            if spec.sparse:
                ids = np.arange(spec.shape[0])
                pieces = np.split(ids, ids[_EXPORT_ROWS::_EXPORT_ROWS])
                weights[name] = np.concatenate([values(self.look_up(name, p)) for p in pieces])
            else:
                weights[name] = values(self[name]).reshape(spec.shape)
            if not np.isfinite(weights[name]).all():
                raise FloatingPointError("the weights are not finite")
        return weights


class Optimizer:
    def __init__(self, parameters: Parameters, config: Config) -> None:
        self.config = config
        self._parameters = parameters
        self._decay = 0.0  # for each update
        self._updates = ctypes.c_int64()
        self._lock: AbstractContextManager[Any] = nullcontext()
        self._rate = config.learning_rate
        self._warms_up = False
        self._trainer = self._new_trainer(_ADAM_BETA1)

    def _new_trainer(self, adam_beta1: float) -> Any:
        config, collection = self.config, self._parameters.collection
        if config.optimizer == "adagrad":
            trainer = dy.AdagradTrainer(collection, eps=_ADAGRAD_EPSILON)
        elif config.optimizer == "adam":
            trainer = dy.AdamTrainer(collection, beta_1=adam_beta1, beta_2=config.adam_beta2)
        else:
            trainer = dy.SimpleSGDTrainer(collection)
        trainer.set_clip_threshold(config.clip_norm)
        return trainer

    def share(self) -> None:
        """Before any update, so that forks act as one optimiser. See `SHARE_WEIGHTS`."""
        self._trainer = self._new_trainer(_SHARED_ADAM_BETA1)
        self._trainer.update()  # without a gradient, this only allocates the moments
        self.forget_moments()  # DyNet's own bias correction would count one process's updates
        context = multiprocessing.get_context("fork")
        # Two updates at once could leave a weight with a first moment but no second one.
        self._updates, self._lock = context.RawValue(ctypes.c_int64), context.Lock()

    def start_epoch(self, finished_epochs: int, updates: int, seed: int, done: int = 0) -> None:
        """`updates` is their number in each epoch, and this one has had `done` of them."""
        config = self.config
        rate = config.learning_rate
        if 0 < config.related_epochs <= finished_epochs:  # the schedule starts again, more gently
            rate, finished_epochs = (
                rate * _RATE_AFTER_RELATED,
                finished_epochs - config.related_epochs,
            )
        rate /= 1 + config.learning_rate_decay * finished_epochs
        if config.halving_updates:
            rate *= 0.5 ** ((finished_epochs * updates + done) / config.halving_updates)
        self._trainer.learning_rate = self._rate = rate
        spread = max(updates, _FEWEST_DECAY_UPDATES)
        self._decay = config.weight_decay * rate / config.learning_rate / spread
        dy.reset_random_seed(seed)

    def forget_moments(self) -> None:
        """Put Adam in the state of a resumed run, since DyNet cannot save its moments."""
        self._updates.value = 0
        if self.config.optimizer != "adam":
            return
        if not self._warms_up:
            self._parameters.give_all_rows_a_gradient()
            self._trainer.update()
            # DyNet's bias correction cannot restart: empty updates wear it off, and ours follows.
            self._trainer.set_clip_threshold(0)
            self._parameters.set_updated(False)
            for _ in range(round(20 / (1 - max(self.config.adam_beta2, 0.9)))):
                self._trainer.update()
            self._parameters.set_updated(True)
            self._trainer.set_clip_threshold(self.config.clip_norm)
            self._warms_up = True
        self._trainer.restart()

    def update(self) -> None:
        with self._lock:
            self._update()

    def _update(self) -> None:
        if self._warms_up:
            correction = math.sqrt(1 - self.config.adam_beta2 ** (self._updates.value + 1))
            self._trainer.learning_rate = self._rate * correction
        try:
            self._trainer.update()
        except RuntimeError as error:  # "Magnitude of gradient is bad"
            if is_out_of_memory(error):
                raise
            raise FloatingPointError("the gradient is not finite") from error
        self._updates.value += 1
        if self._decay and self._updates.value % _UPDATES_PER_DECAY == 0:
            self._parameters.scale(math.exp(-self._decay * _UPDATES_PER_DECAY))
