"""Bad requests, the limits, and stopping."""

import json
import select
import shutil
import socket
from contextlib import ExitStack, closing
from urllib.parse import urlencode

import pytest

from bilstm_parser.server.gate import LARGE_PLACES
from bilstm_parser.stored.catalogue import packaged_files

from support import bparse

MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="data"\r\n\r\n'


@pytest.mark.parametrize(
    ("body", "headers", "message"),
    [
        ("tokenizer=", {}, "the parameter data is missing"),
        ("data=a&model=old_french-profiterole", {}, "does not exist; choose from"),
        (urlencode({"data": "a", "model": packaged_files()["en"]}), {}, "does not exist"),
        ("data=a&input=text", {}, "input is 'text'"),
        ("data=a&output=matxin", {}, "output is 'matxin'"),
        ("data=%23%0Asecret+words", {}, "data, line 2: expected 10"),
        ("data=a%0A%00&tokenizer", {}, "data, line 2: the line holds NUL"),
        pytest.param("input=vertical&data=a%0A%0A" + "a%0A" * 2001, {}, "line 3: the", id="long"),
        ("data=caf%E9&tokenizer", {}, "not valid UTF-8"),
        (PART + b"caf\xe9\r\n--b--\r\n", MULTIPART, "not valid UTF-8"),
        (PART + b"cut short", MULTIPART, "malformed"),
        ("secret words", MULTIPART, "malformed"),
        ("{}", {"Content-Type": "application/json"}, "cannot read a body of type"),
        ("data=", {"Host": "other.example"}, "Invalid host"),
        ("", {"Content-Length": "1000001"}, "past the limit of 1,000,000 bytes"),  # never sent
        (iter([b"a" * 1_000_001]), {}, "past the limit of 1,000,000 bytes"),  # in chunks
    ],
)
def test_errors_are_plain_text(server, body, headers, message):
    status, found, text = server.send("/process", body, headers)
    assert (status, found.get_content_type()) == (400, "text/plain")
    assert message in text


def test_no_cors_header_unless_asked(server):
    _, headers, _ = server.send("/models", headers={"Origin": "http://localhost:3000"})
    assert "Access-Control-Allow-Origin" not in headers


def begun(server, size):
    """A request that the server has admitted, and whose body it awaits."""
    connection = server.connection()
    connection.request("POST", "/process", b"", {"Content-Length": size, "Expect": "100-continue"})
    assert connection.sock.recv(100).startswith(b"HTTP/1.1 100 ")
    return closing(connection)


def test_the_queue_is_bounded_and_abandoned_requests_leave_it(server):
    large = "data=" + "%0A" * 40_000
    with ExitStack() as stack:
        for _ in range(LARGE_PLACES):
            stack.enter_context(begun(server, len(large)))
        assert server.send("/process", "", {"Content-Length": len(large)})[0] == 503
        assert "Dogs" in server.parsed("Dogs bark.")
    server.send("/models")
    assert server.send("/process", large)[0] == 200


def test_small_requests_pass_a_large_one(server):
    body = urlencode({"data": "Extraordinary circumstances.\n" * 14_000, "input": "horizontal"})
    body += "&parser"
    server.parsed("The model is loaded.")
    with begun(server, len(body)) as large:
        large.send(body.encode())
        for _ in range(2):
            assert "Dogs" in server.parsed("Dogs bark.")
        assert not select.select([large.sock], [], [], 0)[0]
        sentences = json.load(large.getresponse())["result"].split("\n\n")[:-1]
    assert [own.split("\n")[0] for own in sentences] == [
        f"# sent_id = {number}" for number in range(1, 14_001)
    ]


def test_workers_serve_a_file_and_sigterm_finishes_the_work(server, serving, tmp_path):
    path, origin = (
        shutil.copy(packaged_files()["en"], tmp_path / "mine.model"),
        "http://localhost:1",
    )
    body = b"tokenizer&tagger&parser&model=english&data=Dogs bark."
    with serving(path, "--jobs", 2, "--allow-origin", origin) as own:
        _, headers, text = own.send("/models", headers={"Origin": origin})
        assert headers["Access-Control-Allow-Origin"] == origin
        assert list(json.loads(text)["models"]) == ["mine"]
        with begun(own, len(body)) as connection:
            own.process.terminate()
            connection.send(body)
            assert json.load(connection.getresponse())["result"] == server.parsed("Dogs bark.")
        assert own.process.wait(60) == 143


def test_a_port_in_use_and_a_missing_model():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = bparse("serve", "--port", taken.getsockname()[1], status=2)
    assert "choose another --host or --port" in result.stderr
    assert "there is no model file" in bparse("serve", "absent.model", status=1).stderr
