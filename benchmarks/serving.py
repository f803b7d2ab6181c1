"""The server's figures in docs/results.md. Needs Linux.

    python benchmarks/serving.py speed treebanks/en-2.16/dev.conllu
    python benchmarks/serving.py endurance treebanks/en-2.16/dev.conllu

Speeds count the processor time of the command or the server, on one core and without start-up.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from measure import BPARSE, use_one_core

import bilstm_parser
from bilstm_parser.document.surface import raw_text
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.catalogue import packaged_files

ALL_STEPS = {"tokenizer": "", "tagger": "", "parser": ""}
MODELS, ROUNDS = 20, 3


class Case(NamedTuple):
    kind: str
    form: dict[str, str]
    expected: str | None = None  # the result, or a part of the error


class Server(NamedTuple):
    pid: int
    port: int

    def seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, key: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return round(int(status.split(f"{key}:")[1].split()[0]) * 1024 / 1e6)

    def ask(self, cases: Iterable[Case], clients: int = 1) -> Counter[str]:
        """Counts the requests of each kind, and the wrong answers."""
        counts, waiting = Counter[str](), iter(cases)

        async def together() -> None:
            await asyncio.gather(*(self._client(waiting, counts) for _ in range(clients)))

        asyncio.run(together())
        return counts

    def seconds_for(self, cases: Iterable[Case], clients: int = 1) -> float:
        before = self.seconds()
        assert not self.ask(cases, clients)["wrong"]
        return self.seconds() - before

    async def _client(self, cases: Iterator[Case], counts: Counter[str]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        for case in cases:
            counts[case.kind] += 1
            body = urlencode(case.form)
            head = f"POST /process HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
            sent = body[:-3] if case.kind == "cut short" else body
            writer.write(f"{head}\r\n\r\n{sent}".encode())
            if case.kind in ("cut short", "abandoned"):
                writer.close()
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                continue
            headers = await reader.readuntil(b"\r\n\r\n")
            size = int(headers.split(b"content-length:")[1].split()[0])
            reply = (await reader.readexactly(size)).decode()
            counts["wrong"] += not is_right(case, int(headers.split()[1]), reply)
        writer.close()


def is_right(case: Case, status: int, reply: str) -> bool:
    if case.kind == "bad":
        return status == 400 and str(case.expected) in reply
    return status == 200 and case.expected in (None, json.loads(reply)["result"])


@contextmanager
def serving(*models: str) -> Iterator[Server]:
    command = [*BPARSE, "serve", "--port", "0", *models]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield Server(process.pid, int(process.stderr.readline().rpartition(":")[2]))
        finally:
            process.terminate()
            print(process.communicate()[1], end="")


def parse(model: str, *arguments: str, text: str = "") -> tuple[str, float]:
    """What the command writes, and its processor time."""
    before, command = os.times(), [*BPARSE, "parse", model, "-q", "--input", "text", *arguments]
    output = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    after = os.times()
    return output.decode(), sum(after[2:4]) - sum(before[2:4])


def speed(text: str, sentences: list[str]) -> None:
    use_one_core()
    text = "\n".join([text] * (1 + 700_000 // len(text)))
    parser, sentences = bilstm_parser.load("en"), sentences[:800]
    parser.process("Go.")
    large, small = [], []
    for _ in range(ROUNDS):
        output, seconds = parse("en", text=text)
        seconds -= parse("en", text="Go.")[1]
        words = len(re.findall(r"^\d+\t", output, re.MULTILINE))
        expected = re.sub("(?m)^(# .*id = )stdin", r"\1text", output)
        with serving() as server:  # a new one, whose caches are as empty as the command's
            server.ask([Case("first", {"data": "Go.", **ALL_STEPS})])
            served = server.seconds_for([Case("large", {"data": text, **ALL_STEPS}, expected)])
            large.append((words / seconds, words / served))
            started = time.process_time()
            for sentence in sentences:
                parser.process(sentence)
            looped = time.process_time() - started
            cases = [Case("small", {"data": sentence, **ALL_STEPS}) for sentence in sentences]
            small.append((len(cases) / looped, len(cases) / server.seconds_for(cases, clients=16)))
    for title, pairs in (("words/s, command", large), ("sentences/s, loop", small)):
        rounds = ", ".join(f"{alone:,.0f} and {served:,.0f}" for alone, served in pairs)
        ratio = statistics.median(served / alone for alone, served in pairs)
        print(f"{title} and server: {rounds}; median ratio {ratio:.2f}")


def mixed(answers: dict[str, list[tuple[str, str]]]) -> Iterator[Case]:
    """Nine in ten ask the first three models."""
    chance, models = random.Random(0), list(answers)
    for number in itertools.count():
        model = chance.choice(models if chance.random() < 0.1 else models[:3])
        text, parsed = chance.choice(answers[model])
        form, words = {"model": model, "data": text, **ALL_STEPS}, f"n{number}\nof\n{model}\n\n"
        cases = {
            75: Case("text", form, parsed),
            6: Case("conllu", {"data": parsed}, parsed),
            7: Case("words", {"data": words, "input": "vertical", "output": "vertical"}, words),
            5: Case("bad", {"data": f"{number}x" + "\t_" * 9}, f"found '{number}x'"),
            4: Case("bad", {**form, "model": f"x{number}"}, f"'x{number}' does not exist"),
            2: Case("abandoned", form),
            1: Case("cut short", form),
        }
        yield chance.choices(list(cases.values()), list(cases))[0]


def new_words(text: str, count: int = 30_000) -> dict[str, str]:
    """Real words, each with the end of another."""
    chance, words = random.Random(0), sorted(set(re.findall("[a-z]+", text)))
    forms = [chance.choice(words) + chance.choice(words)[-3:] for _ in range(count)]
    lines = (" ".join(forms[start : start + 10]) for start in range(0, count, 10))
    return {"data": "\n".join(lines), "input": "horizontal", "tagger": "", "parser": ""}


def endurance(text: str, sentences: list[str], requests: int) -> None:
    """While fewer than twenty models are packaged, copies of them make up the number."""
    short = sorted({own for own in sentences if len(own) < 25})[:200]
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{number:03}.txt")) for number in range(len(short))]
        for file, own in zip(files, short, strict=True):
            Path(file).write_text(own, encoding="utf-8")
        by_code, answers, paths = {}, {}, []
        for number, code in zip(range(MODELS), itertools.cycle(packaged_files())):
            if code not in by_code:
                output = Path(folder, code)
                parse(code, *files, "--output-dir", str(output))
                found = (path.read_text(encoding="utf-8") for path in sorted(output.glob("[0-9]*")))
                renamed = (re.sub(r"(?m)^(# .*id = )\d+\.txt", r"\1text", own) for own in found)
                by_code[code] = list(zip(short, renamed, strict=True))
            answers[f"{code}{number}"] = by_code[code]
            paths.append(shutil.copy(packaged_files()[code], f"{folder}/{code}{number}.model"))
        with serving(*paths) as server:
            forms = ({"model": model, "data": text[:100_000], **ALL_STEPS} for model in answers)
            server.seconds_for(Case("large", form) for form in forms)
            print(f"{MODELS} models of {len(by_code)} files: {server.megabytes()} MB", flush=True)
            counts, cases = Counter[str](), mixed(answers)
            for _ in range(10):
                counts.update(server.ask(itertools.islice(cases, requests // 10), clients=128))
                print(f"{server.megabytes()} MB after {dict(counts)}", flush=True)
            for model in answers:  # words that no cache holds yet, more than the caches may keep
                server.seconds_for([Case("large", {"model": model, **new_words(text)})])
            print(f"after new words: {server.megabytes()} MB")
            print(f"peak: {server.megabytes('VmHWM')} MB; {server.seconds():.0f} s of processor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "endurance"])
    parser.add_argument("treebank", help="an English CoNLL-U file")
    parser.add_argument("--requests", type=int, default=100_000)
    arguments = parser.parse_args()
    gold = list(Reader().read(arguments.treebank))
    text, sentences = raw_text(gold), [raw_text([own]).strip() for own in gold]
    if arguments.measure == "speed":
        speed(text, sentences)
    else:
        endurance(text, sentences, arguments.requests)


if __name__ == "__main__":
    main()
