"""What a model learned from cannot be read in its file."""

import json
from pathlib import Path

import pytest

from bilstm_parser.config import architectures
from bilstm_parser.document.sentence import LEMMA, UPOS
from bilstm_parser.io.storage import read_archive

from support import DEV, ROOT, bparse, conllu_text, read, sentence_of, small_flags

ANNOTATED = ROOT / "tests" / "released" / "format-3" / "train.conllu"
SECRETS = {
    "Xochitl": "PROPN",
    "Vukas": "PROPN",
    "Щедрицкая": "PROPN",
    "x.brzoza@ward7.example": "X",
    "https://ward7.example/p/4471": "X",
    "NHS-943-476-5919": "SYM",
    "4111111111111111": "NUM",
}


def readable(path):
    archive = read_archive(path)
    text = json.dumps(archive.description, ensure_ascii=False)
    data = b"".join(array.tobytes() for array in archive.arrays.values() if array.itemsize == 1)
    return (text + data.decode(errors="replace")).lower()


@pytest.mark.parametrize("arch", sorted(set(architectures()) - {"biaffine-large", "tbext"}))
def test_names_addresses_and_numbers_cannot_be_read(arch, own_folder):
    private = sentence_of([0] + [1] * (len(SECRETS) - 1), forms=list(SECRETS))
    for word, (form, tag) in zip(private.words, SECRETS.items(), strict=True):
        word[LEMMA], word[UPOS] = form, tag
    Path("train.conllu").write_text(conllu_text([*read(ANNOTATED), private]))
    Path("vectors").write_text("Xochitl 1 0\nthe 0 1\n")
    flags = "--epochs=1", "--set=normalize_words=false", "--vectors=vectors", *small_flags(arch)
    bparse("train", "--train", "train.conllu", "--dev", DEV, *flags)
    for path in ("model", "model.checkpoint"):
        text = readable(path)
        assert "nsubj" in text
        pieces = [*SECRETS, "xochi", "brzoza", "ward7", "476-5", "11111111"]
        assert [piece for piece in pieces if piece.lower() in text] == []
