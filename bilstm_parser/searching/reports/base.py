"""What a report offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from bilstm_parser.searching.graph import Graph
from bilstm_parser.searching.matcher import Table, rows_of
from bilstm_parser.searching.query import META

_MATCHES_AT_ONCE = 2_000  # each may repeat a long sentence


class Report(ABC):
    needs_places = False  # whether it reads `Graph.places`, which takes time to fill

    @abstractmethod
    def write(self, graph: Graph, matches: Table) -> Iterable[bytes]: ...

    def finish(self) -> bytes:
        return b""


def batches(matches: Table) -> Iterator[Table]:
    for start in range(0, len(matches[META]), _MATCHES_AT_ONCE):
        yield rows_of(matches, slice(start, start + _MATCHES_AT_ONCE))
