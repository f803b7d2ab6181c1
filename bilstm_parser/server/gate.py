"""What a request passes before any work is done: limits on its size and on the queue."""

import asyncio
import logging
import re
import traceback
from collections.abc import Awaitable, Callable

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bilstm_parser.errors import BparseError, DataError
from bilstm_parser.server.forms import read_parameters

LARGE_BYTES = 100_000
SMALL_PLACES, LARGE_PLACES = 512, 32  # for requests that are at work or waiting
UPLOAD_SECONDS = 60  # of silence
Handler = Callable[[Request, dict[str, str]], Awaitable[Response]]
log = logging.getLogger(__name__)


class Gate:
    """Large requests have places of their own, so that they never take those of small ones."""

    def __init__(self, most_bytes: int, jobs: int) -> None:
        self._most_bytes = most_bytes
        self._free = {False: SMALL_PLACES, True: LARGE_PLACES}  # by whether a request is large
        self._large_turns = asyncio.Semaphore(2 * jobs)  # a reply is many times its request

    def before(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                return await self._admitted(request, handler)
            except BparseError as error:
                return _plain(str(error), 400)
            except ClientDisconnect:
                return _plain("the request was abandoned", 400)
            except Exception as error:
                # Without its message, which might quote the text.
                frames = "".join(traceback.format_tb(error.__traceback__))
                log.error(f"a request failed with {type(error).__name__}:\n{frames}")
                return _plain("the server failed; its log says where", 500)

        return endpoint

    async def _admitted(self, request: Request, handler: Handler) -> Response:
        size = int(request.headers.get("content-length", 0))
        self._check_size(size)
        is_large = size > LARGE_BYTES or "transfer-encoding" in request.headers
        if not self._free[is_large]:
            return _plain("the server is busy; try again soon", 503, {"Retry-After": "1"})
        self._free[is_large] -= 1
        try:
            kind = request.headers.get("content-type", "")
            form = request.scope["query_string"], kind, await self._body(request)
            if len(form[-1]) <= LARGE_BYTES:
                return await handler(request, read_parameters(*form))
            async with self._large_turns:
                return await handler(request, await asyncio.to_thread(read_parameters, *form))
        finally:
            self._free[is_large] += 1

    async def _body(self, request: Request) -> bytes:
        body, loop = bytearray(), asyncio.get_running_loop()
        try:
            async with asyncio.timeout(UPLOAD_SECONDS) as timeout:
                async for chunk in request.stream():
                    body += chunk
                    self._check_size(len(body))
                    timeout.reschedule(loop.time() + UPLOAD_SECONDS)
        except TimeoutError:
            raise DataError(f"no more of the request came for {UPLOAD_SECONDS} seconds") from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._most_bytes:
            raise DataError(
                f"the request is past the limit of {self._most_bytes:,} bytes; send the text in "
                "parts, or start the server with a higher --max-request"
            )


def with_single_slashes(app: ASGIApp) -> ASGIApp:
    """A client adds /process to an address that may end in a slash."""

    async def tidied(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "path": re.sub("//+", "/", scope["path"])}, receive, send)

    return tidied


def _plain(message: str, status: int, headers: dict[str, str] | None = None) -> Response:
    headers = {"X-Content-Type-Options": "nosniff", **(headers or {})}
    return PlainTextResponse(f"{message}\n", status, headers)
