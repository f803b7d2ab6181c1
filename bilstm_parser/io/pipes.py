"""Noticing when the writer of a pipe waits for an answer."""

import io
import select
import sys
import time

_PAUSE_SECONDS = 0.005
_TRICKLE_SECONDS, _TRICKLE_BYTES = 0.1, 1 << 18  # so long a wait for so little


class PipeWatch:
    """Tells when a pipe has run dry, or only trickles. A busy writer's short gaps do not count."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self._bytes, self._waited = 0, 0.0

    def pauses_after(self, size: int) -> bool:
        started = time.monotonic()
        try:
            dry = not select.select([self._stream], [], [], _PAUSE_SECONDS)[0]
        except (OSError, ValueError):  # data in memory; or Windows, which cannot watch a pipe
            return sys.platform == "win32" and not self._stream.seekable()
        self._bytes += size
        self._waited += time.monotonic() - started
        pauses = dry or self._waited > _TRICKLE_SECONDS
        if pauses or self._bytes > _TRICKLE_BYTES:
            self._bytes, self._waited = 0, 0.0
        return pauses
