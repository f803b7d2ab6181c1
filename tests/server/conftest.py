"""Real servers, each on a free port of the loopback address."""

import json
import re
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from support import BPARSE


class Server:
    def __init__(self, process):
        self.process = process
        line = process.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)$", line)
        assert found, line
        self.url, self.port = found[0], int(found[1])

    def connection(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, path, body=None, headers=()):
        with closing(self.connection()) as connection:
            connection.request("GET" if body is None else "POST", path, body, dict(headers))
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read().decode()

    def reply(self, **parameters):
        status, _, text = self.send("/process", urlencode(parameters))
        assert status == 200, text
        return json.loads(text)

    def result(self, data, **parameters):
        return self.reply(data=data, **parameters)["result"]

    def parsed(self, text, tokenizer="", **parameters):
        return self.result(text, tokenizer=tokenizer, tagger="", parser="", **parameters)


@contextmanager
def _serving(*arguments):
    command = [*BPARSE, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
            process.terminate()
            assert process.communicate(timeout=60)[1] == ""  # no text and no traceback is logged
        finally:
            process.kill()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="package")
def server():
    with _serving("--max-request", 1) as running:
        yield running
