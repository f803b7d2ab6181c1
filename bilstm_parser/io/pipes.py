"""Noticing when the writer of a pipe waits for an answer."""

import io
import os
import select
import stat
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
        started = time.perf_counter()
        try:
            dry = _stays_dry(self._stream.fileno())
        except (OSError, ValueError):  # data in memory; or on Windows, a pipe that has ended
            return False
        self._bytes += size
        self._waited += time.perf_counter() - started
        pauses = dry or self._waited > _TRICKLE_SECONDS
        if pauses or self._bytes > _TRICKLE_BYTES:
            self._bytes, self._waited = 0, 0.0
        return pauses


def _stays_dry(descriptor: int) -> bool:
    if sys.platform == "win32":  # where `select` takes only sockets
        import _winapi
        import msvcrt

        mode = os.fstat(descriptor).st_mode  # not `seekable`, which pipes there claim to be
        if not stat.S_ISFIFO(mode):
            return stat.S_ISCHR(mode)  # a console
        handle, deadline = msvcrt.get_osfhandle(descriptor), time.perf_counter() + _PAUSE_SECONDS
        while not _winapi.PeekNamedPipe(handle)[0]:
            if time.perf_counter() > deadline:
                return True
            time.sleep(_PAUSE_SECONDS / 10)
        return False
    return not select.select([descriptor], [], [], _PAUSE_SECONDS)[0]
