"""The addresses of the server, and running it."""

import gc
import ipaddress
import json
import logging
import socket
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from bilstm_parser.document.document import Document
from bilstm_parser.errors import BparseError, ConfigError
from bilstm_parser.parallel.workers import executor
from bilstm_parser.server import page
from bilstm_parser.server.batching import Batcher
from bilstm_parser.server.gate import LARGE_BYTES, Gate, with_single_slashes
from bilstm_parser.server.offers import Offer, Offers
from bilstm_parser.server.tasks import task_for, writer_for
from bilstm_parser.writers.conllu import ConlluWriter

_METHODS = ["GET", "POST"]
_DOWNLOAD_HEADERS = {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": 'attachment; filename="parsed.conllu"',
}
_GC_THRESHOLD = 700  # Python's own. Under the command's, closed connections would pile up
log = logging.getLogger(__name__)


class Service:
    def __init__(self, offers: Offers, batcher: Batcher) -> None:
        self._offers, self._batcher = offers, batcher

    async def models(self, request: Request, parameters: dict[str, str]) -> Response:
        models = {offer.name: offer.components for offer in self._offers.all}
        return JSONResponse({"models": models, "default_model": self._offers.default.name})

    async def process(self, request: Request, parameters: dict[str, str]) -> Response:
        offer, writer = self._offers.find(parameters.get("model", "")), writer_for(parameters)
        reply = {"model": offer.name, "acknowledgements": offer.acknowledgements, "result": ""}
        # The result is escaped a part at a time, since all at once would hold up other requests.
        chunks = [_json(reply).removesuffix(b'"}')]
        async for document in self._documents(request, offer, parameters):
            chunks.append(_json(writer.write(document).decode())[1:-1])
        return _response([*chunks, b'"}\n'], {"Content-Type": "application/json"})

    async def page(self, request: Request, parameters: dict[str, str]) -> Response:
        offer, text, status = self._offers.default, parameters.get("data", ""), 200
        try:
            offer = self._offers.find(parameters.get("model", ""))
            result = page.Result(offer, text)
            if "data" in parameters:
                async for document in self._pasted(request, offer, text):
                    result.add(document)
            shown = result.html() if "data" in parameters else ""
        except BparseError as error:
            shown, status = page.problem(str(error)), 400
        return HTMLResponse(page.html(self._offers.all, offer, text, shown), status, page.HEADERS)

    async def download(self, request: Request, parameters: dict[str, str]) -> Response:
        offer, writer = self._offers.find(parameters.get("model", "")), ConlluWriter()
        documents = self._pasted(request, offer, parameters.get("data", ""))
        conllu = [writer.write(document) async for document in documents]
        return _response(conllu, _DOWNLOAD_HEADERS)

    def _pasted(self, request: Request, offer: Offer, text: str) -> AsyncIterator[Document]:
        """A browser sends each line end of a form as CRLF."""
        parameters = dict.fromkeys(["tokenizer", *offer.components], "")
        return self._documents(request, offer, {**parameters, "data": text.replace("\r\n", "\n")})

    async def _documents(
        self, request: Request, offer: Offer, parameters: dict[str, str]
    ) -> AsyncIterator[Document]:
        if "data" not in parameters:
            raise ConfigError("the parameter data is missing; put the text in it")
        data = parameters["data"]
        async for document in self._batcher.documents(task_for(offer, parameters), data):
            if len(data) > LARGE_BYTES and await request.is_disconnected():
                raise ClientDisconnect
            yield document


def application(
    service: Service, gate: Gate, hosts: Sequence[str], origins: Sequence[str]
) -> ASGIApp:
    handlers = {
        "/process": service.process,
        "/models": service.models,
        "/": service.page,
        "/download": service.download,
    }
    routes = [Route(path, gate.before(own), methods=_METHODS) for path, own in handlers.items()]
    middleware = [Middleware(TrustedHostMiddleware, hosts, www_redirect=False)]
    if origins:
        middleware.append(Middleware(CORSMiddleware, origins, allow_methods=_METHODS))
    return with_single_slashes(Starlette(routes=routes, middleware=middleware))


def serve(
    models: Sequence[str], host: str, port: int, jobs: int, most_bytes: int, origins: Sequence[str]
) -> None:
    """Until SIGTERM or Ctrl-C, and then until the requests under way are answered."""
    offers = Offers(models)
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes what it refuses
    workers = ThreadPoolExecutor(1) if jobs == 1 else executor(jobs, None)
    with _listening(host, port) as listener, workers as pool:
        address, port = listener.getsockname()[:2]
        name = f"[{address}]" if ":" in address else address
        # Any site can point its own name at the loopback address, and so reach it from a browser.
        hosts = ["localhost", "127.0.0.1", "[::1]", name, host]
        if not ipaddress.ip_address(address).is_loopback:
            hosts = ["*"]
            log.warning("other machines can reach this server, and it asks for no password")
        service = Service(offers, Batcher(pool, jobs))
        app = application(service, Gate(most_bytes, jobs), hosts, origins)
        config = uvicorn.Config(
            app,
            http="h11",  # it bounds the size of the address and the headers
            ws="none",
            lifespan="off",
            proxy_headers=False,
            access_log=False,  # an address may hold text
            log_level="error",
        )
        log.info(f"serving {', '.join(own.name for own in offers.all)} at http://{name}:{port}")
        gc.set_threshold(_GC_THRESHOLD)
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ConfigError(
            f"cannot listen on {host}, port {port}: {error.strerror}; "
            "choose another --host or --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each reply waits 40 ms
    return listener


def _response(chunks: list[bytes], headers: dict[str, str]) -> Response:
    """A large one goes out chunk by chunk, since a whole one would be copied several times."""
    size = sum(map(len, chunks))
    if size <= LARGE_BYTES:
        return Response(b"".join(chunks), headers=headers)

    async def emptied() -> AsyncIterator[bytes]:
        while chunks:
            yield chunks.pop(0)

    return StreamingResponse(emptied(), headers={**headers, "Content-Length": str(size)})


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()
