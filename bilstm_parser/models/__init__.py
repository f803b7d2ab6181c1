"""The DyNet face of each parser: its loss on a batch. Importing this package imports DyNet."""

from typing import Any

from bilstm_parser.models.arc_hybrid import ArcHybridLearner
from bilstm_parser.models.arc_swap import ArcSwapLearner
from bilstm_parser.models.biaffine import BiaffineLearner
from bilstm_parser.models.chen_manning import ChenManningLearner
from bilstm_parser.models.graph import GraphLearner
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.stack_lstm import StackLstmLearner
from bilstm_parser.runtime.network import Network, Weights

_LEARNERS: dict[str, type[Learner[Any]]] = {
    "biaffine": BiaffineLearner,
    "graph": GraphLearner,
    "arc-swap": ArcSwapLearner,
    "arc-hybrid": ArcHybridLearner,
    "stack-lstm": StackLstmLearner,
    "chen-manning": ChenManningLearner,
}


def build_learner(network: Network[Any], weights: Weights) -> Learner[Any]:
    return _LEARNERS[network.config.parser](network, weights)
