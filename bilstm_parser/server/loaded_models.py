"""The models that this process has loaded, with one bound on all their caches.

A model keeps about 2 kB for each word that it has seen, up to a bound of its own. Twenty of those
bounds would come to gigabytes.
"""

import gc
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bilstm_parser.stored.model import Model, build_network

_MOST_WORDS = 150_000


class LoadedModels:
    def __init__(self, most_words: int = _MOST_WORDS) -> None:
        self._most_words = most_words
        self._models: dict[str, Model] = {}
        self._seen: dict[str, set[int]] = defaultdict(set)  # the hashes of each model's words

    def get(self, path: str) -> Model:
        """Hold it only for one batch, or its caches are never freed."""
        if path not in self._models:
            self._models[path] = Model.load(path)
        return self._models[path]

    def has_seen(self, path: str, forms: Iterable[str]) -> None:
        self._seen[path].update(map(hash, forms))
        if sum(map(len, self._seen.values())) > self._most_words:
            for own in self._seen:
                self._models[own] = _with_empty_caches(self._models[own])
            self._seen.clear()
            gc.collect()  # a cache of methods is a cycle


def _with_empty_caches(model: Model) -> Model:
    return replace(model, network=build_network(model.config, model.vocabulary))


MODELS = LoadedModels()
