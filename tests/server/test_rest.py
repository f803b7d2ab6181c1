"""UDPipe's API and its clients. The truth is what `bparse parse` writes."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from urllib.parse import urlencode

import conllu
import pytest
from udapi.core.document import Document
from udapi.core.root import Root
from udapi.tool.udpipeonline import UDPipeOnline

from bilstm_parser.stored.catalogue import packaged_cards

from support import bparse

TEXT = "Zoë doesn't like the café.  Dogs chase cats.\n\nThey run fast.\n"
WORDS = "Dogs chase cats .\nThey run fast .\n"


@cache
def command(text, form):
    output = bparse("parse", "en", "--input", form, stdin=text).stdout
    return output.replace("id = stdin", "id = text")


def cells(text, *columns):
    rows = [line.split("\t") for line in text.split("\n") if line[:1].isdigit()]
    return [[row[column] for column in columns] for row in rows]


def test_udapi_gets_the_trees_of_the_command(server):
    client = UDPipeOnline("english-ewt-ud-2.17-251125", server=server.url)
    assert client.server == f"http://127.0.0.1:{server.port}"  # its default is a public host

    def found(trees):
        nodes = (node for tree in trees for node in tree.descendants)
        return [(node.form, node.lemma, node.upos, node.parent.ord, node.deprel) for node in nodes]

    def expected(text):
        words = (word for own in conllu.parse(text) for word in own if isinstance(word["id"], int))
        keys = "form", "lemma", "upos", "head", "deprel"
        return [tuple(word[key] for key in keys) for word in words]

    assert "english" in client.list_models()
    root = Root()
    root.text = TEXT
    trees = client.tokenize_tag_parse_tree(root, resegment=True)
    assert found(trees) == expected(command(TEXT, "text"))
    assert client.segment_text("Dogs bark. Cats don't.") == ["Dogs bark.", "Cats don't."]
    document = Document()
    for line in WORDS.splitlines():
        tree = document.create_bundle().create_tree()
        for form in line.split():
            tree.create_child(form=form)
        client.tag_parse_tree(tree)
    assert found(document.trees) == expected(command(WORDS, "tokens"))
    client.process_document(document, tokenize=False)
    assert found(document.trees) == expected(command(WORDS, "tokens"))
    # As UDPipe's own client sends it: in multipart form, and with an input that does not apply.
    parameters = {"data": TEXT, "input": "conllu", "tokenizer": "", "tagger": "", "parser": ""}
    result = client.perform_request(parameters)
    assert cells(result, *range(9)) == cells(command(TEXT, "text"), *range(9))


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_curl_recipes_of_the_reference(server, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    steps = ["-F", "tokenizer=", "-F", "tagger=", "-F", "parser="]
    for recipe in (
        ["--data", f"tokenizer=&tagger=&parser=&data={TEXT}".encode()],
        ["-F", "data=@in.txt", *steps],
        ["-F", "data=@in.txt", "-F", "model=english", *steps],
    ):
        curl = ["curl", "--noproxy", "*", *recipe, f"{server.url}/process"]
        reply = subprocess.run(curl, cwd=tmp_path, capture_output=True, check=True).stdout
        assert json.loads(reply)["result"] == command(TEXT, "text")


def test_get_with_bare_parameters_and_a_double_slash(server):
    status, _, text = server.send(f"//process?tokenizer&tagger&parser&{urlencode({'data': TEXT})}")
    reply = json.loads(text)
    assert (status, list(reply)) == (200, ["model", "acknowledgements", "result"])
    assert reply["result"] == command(TEXT, "text")
    assert packaged_cards()["en"]["data"][0] in reply["acknowledgements"]


def test_names_of_models(server):
    listed = json.loads(server.send("/models", "")[2])
    assert listed["default_model"] == "english"
    assert list(listed["models"]) == [card["name"].lower() for card in packaged_cards().values()]
    assert listed["models"]["german"] == ["tokenizer", "tagger", "parser"]
    for name in ("de", "German", "deu", "ger", "german-gsd", "german-hdt-ud-2.17-251125"):
        assert server.reply(data="", model=name)["model"] == "german"
    assert cells(server.parsed("Er geht zum Arzt.", model="de"), 1)[2:5] == [
        ["zum"], ["zu"], ["dem"],
    ]  # fmt: skip


def test_each_step_sets_only_its_own_columns(server):
    whole = command(TEXT, "text")
    tokens = server.result(TEXT, tokenizer="")
    assert cells(tokens, 0, 1, 9) == cells(whole, 0, 1, 9)
    assert {cell for row in cells(tokens, *range(2, 9)) for cell in row} == {"_"}
    tagged, parsed = server.result(tokens, tagger=""), server.result(tokens, parser="")
    assert cells(tagged, 2, 3, 4) == cells(whole, 2, 3, 4)
    assert cells(tagged, 6, 7) == cells(tokens, 6, 7)
    assert cells(parsed, 6, 7) == cells(whole, 6, 7)
    assert cells(parsed, 2, 3, 4, 5) == cells(tokens, 2, 3, 4, 5)
    assert server.result(whole.replace("\tNOUN\t", "\tX\t"), tagger="", parser="") == whole
    assert server.result("\ufeff" + whole.replace("\n", "\r\n").rstrip()) == whole


def test_options_of_the_tokenizer(server):
    text = " I don't\tknow.  Go on\nnow\n"
    result = server.result(text, tokenizer="presegmented;ranges;normalized_spaces")
    assert [own.metadata["text"] for own in conllu.parse(result)] == ["I don't know. Go on", "now"]
    assert "Spaces" not in result
    assert cells(result, 1, 9)[:2] == [["I", "TokenRange=1:2"], ["don't", "TokenRange=3:8"]]
    assert "SpaceAfter=No" in result


def test_words_in_rows_and_in_a_column(server):
    steps = {"tagger": "", "parser": ""}
    assert server.result(WORDS, input="horizontal", **steps) == command(WORDS, "tokens")
    column = "Dogs\tNOUN\r\nchase\ncats\n.\n\n\nThey\nrun\nfast\n."
    assert server.result(column, input="vertical", **steps) == command(WORDS, "tokens")
    assert server.result("10\xa0000 m", input="horizontal", output="vertical") == "10 000\nm\n\n"
    assert server.result("10 000\nm", input="vertical", output="horizontal") == "10\xa0000 m\n"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("horizontal", "I do n't .\nGo !\n"),
        ("horizontal=paragraphs", "I do n't .\n\nGo !\n"),
        ("vertical", "I\ndo\nn't\n.\n\nGo\n!\n\n"),
        ("plaintext", "\tI  don't.\r\n\r\nGo!"),
        ("plaintext=normalized_spaces", "I don't.\n\nGo!\n"),
    ],
)
def test_outputs(server, output, expected):
    text = "\tI  don't.\r\n\r\nGo!"
    assert server.result(text, tokenizer="", output=output) == expected
    assert server.result(server.result(text, tokenizer=""), output=output) == expected
    for empty in ("", " \n"):
        assert server.parsed(empty, "normalized_spaces", output=output) == ""


def test_shared_batches_cross_no_answers_and_no_faults(server):
    texts = [f"Room {number} isn't free. " * (number % 3) for number in range(12)]
    forms = [{"data": text, "tokenizer": "", "parser": ""} for text in texts]
    forms += [{"data": text, "input": "horizontal", "parser": ""} for text in texts]
    forms += [{"data": server.result(text, tokenizer=""), "parser": ""} for text in texts]
    forms[28:28] = [{"data": data, "parser": ""} for data in ("1\tbad\n", "# only a comment\n")]
    forms[30:30] = [{"data": "# global.columns = ID FORM\n1\tGo\n", "parser": ""}]

    def answer(form):
        return server.send("/process", urlencode(form))[::2]

    alone = list(map(answer, forms))
    assert [status for status, _ in alone].count(400) == 1
    with ThreadPoolExecutor(len(forms)) as pool:
        assert list(pool.map(answer, forms)) == alone


def test_raw_text_without_a_tokenizer_names_no_option_of_the_command(server):
    status, _, message = server.send("/process", urlencode({"data": TEXT, "parser": ""}))
    assert status == 400 and "parameter tokenizer" in str(message) and "--" not in str(message)
