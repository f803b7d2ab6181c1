"""The DyNet face of each parser: its loss on a batch. Importing this package imports DyNet."""

import pkgutil
from typing import Any

from bilstm_parser.models.learner import Learner
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights


def build_learner(network: Network[Any], weights: Weights) -> Learner[Any]:
    config = network.config
    kind = pkgutil.resolve_name(f"{__package__}.{config.class_name(config.learner_class)}")
    return kind(network, weights)
