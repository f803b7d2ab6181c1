"""Finding a grid's treebanks, and the copy of each that its runs read."""

import glob
import hashlib
import itertools
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bilstm_parser import limits
from bilstm_parser.document.sentence import BLANK, HEAD, UPOS, Sentence, to_bytes
from bilstm_parser.errors import DataError, FileError, counted, quote, suggest
from bilstm_parser.experiments.grid import Grid
from bilstm_parser.io.output import make_folder, write_file
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.training.data import check_tree
from bilstm_parser.training.dev_split import hold_out
from bilstm_parser.treebank.gold import read_into
from bilstm_parser.treebank.part_files import part_files

PARTS = ("train", "dev", "test")
UNTAGGED = "no UPOS in the training set"  # a remark
_HOLD_OUT_SEED = 1  # not a run's own: all runs must share one dev set

Files = dict[str, list[Path]]  # by part


@dataclass(frozen=True)
class Treebank:
    texts: dict[str, bytes]  # by part
    words: int  # of the training set
    checksum: str
    remarks: list[str]  # what a reader of the scores must know

    @classmethod
    def read(cls, files: Files, reader: Reader, grid: Grid) -> "Treebank":
        """Refuses what a run of the grid would refuse, perhaps only after hours of training."""
        configs = [variant.config(grid.seeds[0]) for variant in grid.variants]
        strictest = min(configs, key=lambda config: config.takes_partial_trees)
        ablated = any(config.ablated for config in configs)
        treebanks = read_into(list, files.values(), reader, partial(check_tree, strictest))
        parts, remarks, longest = {}, [], grid.longest or limits.SENTENCE_WORDS
        for part, read in zip(files, treebanks, strict=True):
            parts[part] = [sentence for sentence in read if 0 < len(sentence) <= longest]
            if not parts[part]:
                raise DataError(f"{files[part][0]}: no sentence is left; raise the grid's longest")
            if all(set(sentence.column(HEAD)) == {BLANK} for sentence in parts[part]):
                raise DataError(f"{files[part][0]}: no word has a HEAD; give a parsed file")
        if too_long := sum(len(sentence) > longest for read in treebanks for sentence in read):
            remarks.append(f"without {counted(too_long, 'sentence')} of over {longest:,} words")
        if "dev" not in parts:
            parts["train"], parts["dev"] = map(list, hold_out(parts["train"], _HOLD_OUT_SEED))
            remarks.append("dev set held out")
        if grid.words:
            parts["train"] = _first(parts["train"], grid.words)
        if all(set(sentence.column(UPOS)) == {BLANK} for sentence in parts["train"]):
            remarks.append(UNTAGGED)
        for sentence in parts["dev"] + parts["test"] if ablated else ():
            if len(sentence) > (most := limits.ABLATED_SENTENCE_WORDS):
                cause = f"an ablated model takes at most {most} words"
                raise sentence.fault(0, f"{cause}; put 'longest: {most}' in the grid")
        texts = {part: to_bytes(parts[part]) for part in PARTS}
        checksum = hashlib.sha256(b"\0".join(texts.values())).hexdigest()
        return cls(texts, sum(map(len, parts["train"])), checksum, remarks)

    def store(self, folder: Path) -> None:
        make_folder(folder)
        for part, text in self.texts.items():
            path = folder / f"{part}.conllu"
            if not path.exists() or path.read_bytes() != text:
                write_file(path, text)


def find(data: Path, name: str) -> Files:
    """In a folder of that name, or by the code that begins a UD file's name, as in en_ewt."""
    if not data.is_dir():
        raise FileError(f"--data {data} is no folder; name the one that holds the treebanks")
    code = f"{glob.escape(name)}-ud-"
    own = [data / name, data] if data.resolve().name == name else [data / name]
    places = [*itertools.product(own, ("", "*-ud-")), (data, code), (data, f"*/{code}")]
    for folder, prefix in places:
        files = {part: found for part in PARTS if (found := part_files(folder, prefix, part))}
        if files:
            _check(name, files)
            return files
    known = {path.name.partition("-ud-")[0] for path in part_files(data, "*/*-ud-", "train")}
    known |= {path.parent.name for path in part_files(data, "*/", "train")}
    hint = f"; {suggest(name, known)}" if 0 < len(known) < 30 else ""
    raise FileError(
        f"{data} has no treebank {quote(name)}: looked for {name}/train.conllu and "
        f"*/{name}-ud-train.conllu. Name yours with --treebank{hint}"
    )


def _check(name: str, files: Files) -> None:
    paths = list(itertools.chain(*files.values()))
    owners = {(path.parent, path.name.rpartition("-ud-")[0]) for path in paths}
    if len(owners) > 1:
        first, second = (folder / code for folder, code in sorted(owners)[:2])
        raise FileError(f"{quote(name)} could be {first} or {second}; keep one under that name")
    for part in ("train", "test"):
        if part not in files:
            raise FileError(
                f"{paths[0].parent} has no {part} file for {quote(name)}; add one, or divide the "
                "data with `bparse split`"
            )


def _first(sentences: list[Sentence], words: int) -> list[Sentence]:
    """Up to the sentence that completes this many words."""
    before = itertools.accumulate(map(len, sentences), initial=0)
    return [s for s, count in zip(sentences, before, strict=False) if count < words]
